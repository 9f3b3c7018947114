package redirects

import (
	"regexp/syntax"
	"slices"
	"strings"

	"robotaudit/matcher/lists"
)

// A filter is the text that an expression cannot match without. Looking for
// that rules out most addresses many times faster than the expression does.
type filter struct {
	all     []string   // in lower case
	choices [][]filter // one of each must pass
}

func newFilter(tree *syntax.Regexp) filter {
	var f filter
	f.require(tree)
	slices.Reverse(f.all) // patterns tend to start alike
	return f
}

func (f *filter) require(tree *syntax.Regexp) {
	switch tree.Op {
	case syntax.OpLiteral:
		if text := strings.ToLower(string(tree.Rune)); text != "/" {
			f.all = append(f.all, text)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			f.require(part)
		}
	case syntax.OpAlternate:
		f.choices = append(f.choices, lists.Map(tree.Sub, newFilter))
	}
}

func (f *filter) passes(lower string) bool {
	for _, text := range f.all {
		if !strings.Contains(lower, text) {
			return false
		}
	}
	for _, choice := range f.choices {
		if !slices.ContainsFunc(choice, func(option filter) bool { return option.passes(lower) }) {
			return false
		}
	}
	return true
}
