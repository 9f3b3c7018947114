package web

import (
	"robotaudit/matcher/words"
)

// A fault is something typed that cannot be used.
type fault struct{ Field, Message string }

// faults are shown beside their fields, in a page that keeps what was typed.
type faults []fault

func (f *faults) note(field string, err error) {
	if err != nil {
		*f = append(*f, fault{field, words.Sentence(err.Error())})
	}
}

// At returns a field's first fault, with no Message if it has none.
func (f faults) At(field string) fault {
	for _, found := range f {
		if found.Field == field {
			return found
		}
	}
	return fault{Field: field}
}
