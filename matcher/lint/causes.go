package lint

import (
	"slices"

	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// causes gathers problems, joining those that have one cause.
type causes struct {
	groups lists.Groups[string, []Problem]
}

func (c *causes) add(cause string, p Problem) {
	same := c.groups.At(cause, nil)
	*same = append(*same, p)
}

// problems returns one problem for each cause. A few lines that each have
// their own correction stay apart, so that every correction is shown.
func (c *causes) problems() []Problem {
	const few = 3
	var all []Problem
	for _, same := range c.groups.Values {
		repeated := len(same) > 1 && same[0].Message == same[1].Message
		uncorrected := slices.ContainsFunc(same, func(p Problem) bool { return p.Corrected == "" })
		if len(same) <= few && !uncorrected && !repeated {
			all = append(all, same...)
		} else {
			all = append(all, joined(same))
		}
	}
	return all
}

func joined(same []Problem) Problem {
	first := same[0]
	var others []int
	for _, other := range same[1:] {
		first.Lines = append(append(first.Lines, other.Line), other.Lines...)
		if other.Line != first.Line {
			others = append(others, other.Line)
		}
	}
	slices.Sort(others)
	if others != nil {
		first.Message += " The same goes for " + words.Lines(slices.Compact(others)) + "."
	}
	return first
}
