package audit

import "fmt"

// An InputError is about what the user gave, so trying again would not help.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

// BadInput marks an error as an [InputError]. It keeps nil as nil.
func BadInput(err error) error {
	if err == nil {
		return nil
	}
	return InputError{err}
}

// BadInputf returns an [InputError] as [fmt.Errorf] words it.
func BadInputf(format string, arguments ...any) error {
	return InputError{fmt.Errorf(format, arguments...)}
}
