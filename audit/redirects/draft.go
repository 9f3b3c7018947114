package redirects

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// A draft is a row of any format, whose addresses are still text.
type draft struct {
	Row
	from, to string
	bare     bool     // paths come without their first slash
	byName   bool     // only :name in the target is filled in, and * or $1 is sent as it stands
	compile  compiler // nil if from is one address
}

// A compiler turns the text in a draft's from into a pattern that has no target yet.
type compiler func(draft) (*pattern, error)

var (
	regexpSign   = regexp.MustCompile(`^\^|\$$|\.[*+]|\\[dw.?/]|\][*+{]|\(\?|\([^()]*\|[^()]*\)`)
	wildcardSign = regexp.MustCompile(`\*|/:[a-zA-Z]`)
	captureSign  = regexp.MustCompile(`\$\{?\d|/:[a-z]|/\*$`)
)

// guessSyntax returns the compiler for text that can only be a pattern, and otherwise nil.
func guessSyntax(text string) compiler {
	isProse := strings.Contains(text, " ") && !isRooted(text) && text[0] != '^'
	switch {
	case !strings.ContainsAny(strings.TrimPrefix(text, "https:"), `^$*+\[(:`), !strings.ContainsAny(text, "/.^"), isProse:
		return nil
	case regexpSign.MatchString(text):
		return sheetRegexp
	case wildcardSign.MatchString(text):
		return wildcard
	}
	return nil
}

func usesCapture(target string) bool {
	return strings.ContainsAny(strings.TrimPrefix(target, "https:"), "$:*") && captureSign.MatchString(target)
}

// hasTarget tells an address, even a mistyped one, from a blank or a remark.
func (d draft) hasTarget() bool {
	return isRooted(d.to) || looksLikeAddress(d.to) && !removal.MatchString(d.to) || usesCapture(d.to) || d.bare && !undecided.MatchString(d.to)
}

// finish reads the draft's addresses.
func (d draft) finish() (Row, error) {
	if d.off || d.passes || d.Removes {
		d.to, d.Removes = "", d.Removes && !d.off && !d.passes
	}
	if d.compile != nil {
		return d.finishPattern()
	}
	d.From, d.To = address(d.from, d.bare), address(d.to, d.bare)
	switch {
	case d.From.IsZero() && !d.off:
		return Row{}, unusable("old", d.from)
	case d.To.IsZero() && looksLikeAddress(d.to):
		return Row{}, unusable("new", d.to)
	}
	return d.Row, nil
}

func (d draft) finishPattern() (Row, error) {
	if d.off || !d.Removes && !d.passes && !d.hasTarget() {
		return Row{off: true}, nil
	}
	p, err := d.compile(d)
	if err == nil && d.to != "" {
		err = p.setTarget(d)
	}
	if err != nil {
		return Row{}, fmt.Errorf("the pattern %.100q cannot be applied (%w): correct it, or put the rule on staging and leave it out of the map", d.from, err)
	}
	p.source, d.pattern = d.from, p
	if d.Removes && p.matchesPath("/any-page") && p.matchesPath("/other/7.html") { // a catch-all only says how unknown addresses answer
		d.Removes, d.passes = false, true
	}
	return d.Row, nil
}

var errNoCapture = errors.New("the target uses a part that the old address does not capture")

func unusable(which, cell string) error {
	return fmt.Errorf("the %s address %.100q is not usable: write one full URL, or one path that starts with /", which, cell)
}
