package main

import (
	"errors"

	"robotaudit/cmd/internal/job"
)

// The exit codes, which users script against.
const (
	exitOK       = 0 // ran; nothing to act on
	exitNo       = 1 // ran; the answer is no
	exitBadInput = 2 // wrong usage or unusable input
	exitUnknown  = 3 // could not find out
)

// A silentError sets the exit code of a command whose output needs no further message.
type silentError job.Answer

func (silentError) Error() string { return "" }

// answer returns a command's answer as its error.
func answer(a job.Answer) error {
	if a == job.AllClear {
		return nil
	}
	return silentError(a)
}

func exitCode(err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, silentError(job.ActionNeeded)):
		return exitNo
	case job.IsInputError(err):
		return exitBadInput
	}
	return exitUnknown
}
