package job

import (
	"context"
	"errors"
	"strings"

	"robotaudit/audit"
	"robotaudit/matcher/finding"
	"robotaudit/store"
)

// An Answer is the overall result of some work. Of two, the greater is the worse.
type Answer int

// The answers. The fleet stores their numbers.
const (
	AllClear     Answer = 0 // nothing to act on
	ActionNeeded Answer = 1
	Unknown      Answer = 3 // it could not be found out
)

// AnswerOf returns an audit's answer. failOn is 0 when no finding calls for action.
func AnswerOf(result *audit.Result, failOn finding.Severity) Answer {
	switch {
	case result.Inconclusive:
		return Unknown
	case failOn != 0 && result.Worst() >= failOn:
		return ActionNeeded
	}
	return AllClear
}

// IsInputError reports whether an error is about what the user gave, and not trouble on the way.
func IsInputError(err error) bool {
	_, marked := errors.AsType[audit.InputError](err)
	return marked || errors.Is(err, store.ErrNotOurs) || errors.Is(err, store.ErrNewer)
}

// Explain gives an error on one line, for people.
func Explain(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	return strings.Join(strings.Fields(err.Error()), " ")
}
