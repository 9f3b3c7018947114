package redirects

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/weburl"
)

// A line of a _redirects file, with one space between its fields: from, query, to, status, "!" and conditions.
var netlifyRule = regexp.MustCompile(`^((?:/|https?://)\S*)((?: [^\s/=]+=\S*)*)` +
	`(?: ((?:/|https?://|:)\S*))?(?: (\d{3})(!)?)?((?: [^\s/=]+=\S+)*)$`)

// What makes the start of a line two cells of a CSV file.
var cellBreak = regexp.MustCompile(`^\S*[,;|](\s|/|https?:)`)

type netlifyLine struct {
	number                                     int
	text                                       string
	from, query, to, status, force, conditions string // empty if the line is no rule
}

// netlifyLines yields the lines that are neither blank nor comments.
func netlifyLines(text string) iter.Seq[netlifyLine] {
	return func(yield func(netlifyLine) bool) {
		number := 0
		for text := range strings.Lines(text) {
			number++
			fields := strings.Fields(text)
			if i := slices.IndexFunc(fields, func(field string) bool { return field[0] == '#' }); i >= 0 {
				fields = fields[:i]
			}
			line := netlifyLine{number: number, text: strings.TrimSpace(text)}
			if m := netlifyRule.FindStringSubmatch(strings.Join(fields, " ")); m != nil && m[3]+m[4] != "" {
				line.from, line.query, line.to, line.status, line.force, line.conditions = m[1], m[2], m[3], m[4], m[5], m[6]
			}
			if len(fields) > 0 && !yield(line) {
				return
			}
		}
	}
}

// isNetlify reports whether most lines are rules, and they are not just a sheet with tabs between its cells.
func isNetlify(text string) bool {
	rules, others, unlikeSheet := 0, 0, false
	for line := range netlifyLines(text) {
		hasTab := strings.Contains(line.text, "\t")
		switch {
		case line.from != "" && !cellBreak.MatchString(line.text):
			rules++
			unlikeSheet = unlikeSheet || !hasTab || line.query+line.force+line.conditions != "" ||
				line.to != "" && strings.HasPrefix(line.text, line.from+"\t\t") ||
				line.status != "" && strings.Contains(line.text, " "+line.status)
		case hasTab && rules == 0: // headings
			return false
		default:
			others++
		}
	}
	return unlikeSheet && rules >= others
}

// readNetlify reads a _redirects file as Netlify does. Cloudflare's has the same syntax.
func readNetlify(text string) (rows []Row, err error) {
	place := &placing{before: "line"}
	for line := range netlifyLines(text) {
		row, err := line.read()
		if err := place.put(&row, line.number, err); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func (l netlifyLine) read() (Row, error) {
	status, err := strconv.Atoi(cmp.Or(l.status, "301"))
	if err != nil || l.from == "" {
		return Row{}, fmt.Errorf("%.100q is not a rule of a _redirects file: write it like /old /new 301", l.text)
	}
	d := draft{from: l.from, to: l.to, byName: true, Row: Row{
		Shadowed: l.force == "", forced: l.force != "", anySlash: true,
		off: l.conditions != "" || strings.Contains(l.from, "?"), // neither host matches a query written that way
	}}
	d.setStatus(status)
	parameters := strings.Fields(l.query)
	if len(parameters) > 0 {
		d.from += "?" + strings.Join(parameters, "&")
	}
	if wildcardSign.MatchString(d.from) || strings.Contains(l.query, "=:") || len(parameters) > 1 { // those match in any order
		d.compile = wildcard
	}
	row, err := d.finish()
	// "/en/* /en/404.html 404" gives a section its not-found page, and removes nothing.
	if page := address(l.to, false); status == 404 && row.pattern != nil && page.Origin() == weburl.NoOrigin && row.pattern.matchesPath(page.Path()) {
		row.Removes, row.passes = false, true
	}
	return row, err
}
