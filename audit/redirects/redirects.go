// Package redirects reads a planned redirect map as people deliver them: a
// sheet made by hand or by a plugin, a _redirects file or a vercel.json.
// It also applies the rules that a built folder brings for its host.
package redirects

import (
	"fmt"
	"strconv"

	"robotaudit/audit/weburl"
	"robotaudit/matcher/words"
)

// A Row is the plan for one address, or for those that a pattern matches.
// A bare path is on [weburl.NoOrigin] until [NewMap] places it.
type Row struct {
	From, To  weburl.URL // To is zero unless it redirects; both are for a pattern, until it is found
	Temporary bool
	Removes   bool // it plans a removal
	Shadowed  bool // it applies only if the site has no page at From

	off      bool // switched off or conditional, so the server goes on to later rows
	passes   bool // the server stops at it, and does not redirect
	forced   bool // it applies even at its own target
	mayLoop  bool // it applies even if that leads to the same address, as the host serves the www and bare forms alike
	anySlash bool // it applies with or without a trailing slash
	anyCase  bool
	number   int32
	place    *placing
	pattern  *pattern
}

// A placing is the words on either side of a row's number.
type placing struct{ before, after string }

// Place says where a row is in its file, such as "row 7".
func (r Row) Place() string { return r.place.of(int(r.number)) }

func (p *placing) of(number int) string { return p.before + " " + strconv.Itoa(number) + p.after }

// put gives a row that was just read its place, or names that in the error of reading it.
func (p *placing) put(row *Row, number int, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", p.of(number), err)
	}
	row.place, row.number = p, int32(number)
	return nil
}

// setStatus records what a row does, going by the HTTP status that it answers with.
func (r *Row) setStatus(code int) {
	switch code {
	case 301, 308:
	case 302, 303, 307:
		r.Temporary = true
	case 404, 410, 451:
		r.Removes = true
	default:
		r.passes = true
	}
}

// Same reports whether two addresses differ at most as http, https, www and
// bare forms do, since maps mix those up and servers apply a rule to them all.
func Same(a, b weburl.URL) bool {
	return a.Target() == b.Target() && a.Origin().Site() == b.Origin().Site()
}

// Account says how the rows were understood, so that columns read the wrong way round are noticed.
func Account(rows []Row) string {
	var redirects, patterns, removals, disabled, blank int
	first := ""
	for _, row := range rows {
		from, to := row.From.Shown(), row.To.Shown()
		switch {
		case row.off || row.passes:
			disabled++
		case row.Removes:
			removals++
		case row.pattern != nil:
			patterns++
			from, to = row.pattern.source, row.pattern.target
		case row.To.IsZero():
			blank++
		default:
			redirects++
		}
		if first == "" && to != "" {
			first = fmt.Sprintf(" The first sends %.100s to %.100s.", words.Plain(from), words.Plain(to))
		}
	}
	var counts []string
	for _, kind := range []struct {
		count int
		noun  string
	}{{redirects, "redirect"}, {patterns, "pattern"}, {removals, "removal"}, {disabled, "disabled row"}, {blank, "blank target"}} {
		if kind.count > 0 {
			counts = append(counts, words.Count(kind.count, kind.noun))
		}
	}
	return fmt.Sprintf("Read %s: %s.%s", words.Count(len(rows), "row"), words.Series(counts), first)
}
