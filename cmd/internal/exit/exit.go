// Package exit carries a command's exit code up to main in its error.
package exit

import "errors"

// The exit codes, which users script against.
const (
	OK       = 0 // ran; nothing to act on
	No       = 1 // ran; the answer is no
	BadInput = 2 // wrong usage or unusable input
	Unknown  = 3 // could not find out
)

type coded struct {
	code  int
	cause error // nil when the output has said it all
}

func (c coded) Error() string {
	if c.cause == nil {
		return ""
	}
	return c.cause.Error()
}

func (c coded) Unwrap() error { return c.cause }

// Silently returns an error that ends the command with a code and no message,
// or nil for [OK].
func Silently(code int) error {
	if code == OK {
		return nil
	}
	return coded{code: code}
}

// Failed marks an error as trouble that was not the user's doing. It keeps nil as nil.
func Failed(err error) error {
	if err == nil {
		return nil
	}
	return coded{Unknown, err}
}

// Code returns the exit code for an error. One that is not marked is about
// the command's input, as those of flags and arguments are.
func Code(err error) int {
	if err == nil {
		return OK
	}
	if marked, ok := errors.AsType[coded](err); ok {
		return marked.code
	}
	return BadInput
}
