package redirects

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/sheet"
	"robotaudit/matcher/lists"
)

// A role is what a column says of its row, besides the two addresses.
type role int

const (
	note role = iota
	action
	enabledFlag
	disabledFlag
	regexpFlag
	matching
	caseFlag
	condition
)

var (
	actionHeading = regexp.MustCompile(`^((redirect(ion)?|http|action|response|header) ?)?(type|code|status( ?code)?)$|^(action|state)$`)
	leadingCode   = regexp.MustCompile(`^(0|[2-5]\d\d)([.,]0+)?($|[^\d.,])`)

	// What people write for a page that is to have no successor.
	removal = regexp.MustCompile(`(?i)^(404|410|451|deleted?|removed?|gone|retired?)([.,]0+|\W+(404|410|gone|not found|page|deleted?|removed?))?[.)!]?$`)
)

// findRoles goes by the headings. With none, a column says what rows do unless it holds numbers that are no status.
func (l layout) findRoles(head []sheet.Row) []role {
	if l.headings.Filled() >= 2 {
		return lists.Map(names(l.headings), roleOf)
	}
	roles := make([]role, sheet.Width(head))
	for column := max(l.from, l.to) + 1; column < len(roles); column++ {
		if !slices.ContainsFunc(head, func(row sheet.Row) bool {
			return sheet.IsNumber(row.Cell(column)) && !leadingCode.MatchString(row.Cell(column))
		}) {
			roles[column] = action
		}
	}
	return roles
}

func roleOf(name string) role {
	switch strings.TrimPrefix(name, "is ") {
	case "enabled", "active", "published", "live", "aktiv":
		return enabledFlag
	case "disabled", "inactive":
		return disabledFlag
	case "regex", "regexp", "regular expression":
		return regexpFlag
	case "matching", "match type", "format":
		return matching
	case "ignore", "ignore case", "case insensitive":
		return caseFlag
	case "condition", "conditions":
		return condition
	}
	if actionHeading.MatchString(name) {
		return action
	}
	return note
}

// describe reads the columns that say what a row does.
func (l layout) describe(d *draft, cells sheet.Row) {
	var actions []string
	for column, role := range l.roles {
		if role == note || cells.Cell(column) == "" {
			continue
		}
		switch cell := plainValue(cells.Cell(column)); role {
		case action:
			actions = append(actions, cell)
		case enabledFlag:
			d.off = d.off || !isYes(cell)
		case disabledFlag:
			d.off = d.off || isYes(cell)
		case condition:
			d.off = d.off || cell != "none" && !undecided.MatchString(cell)
		case caseFlag:
			d.anyCase = cell == "case" || isYes(cell)
		case regexpFlag:
			if isYes(cell) || cell == "regex" {
				d.compile = l.regexp
			}
		case matching:
			d.compile = l.compilerFor(cell)
		}
	}
	d.act(actions)
}

// plainValue returns a word in lower case, and a number without the format that a spreadsheet gave it.
func plainValue(cell string) string {
	if number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return strings.ToLower(cell)
}

func isYes(cell string) bool {
	return slices.Contains([]string{"1", "true", "yes", "y", "x", "on", "enabled", "active", "wahr", "ja", "vrai", "oui"}, cell)
}

// act applies a row's statuses and words. A redirect's status wins over another, which may be what the old page answers today.
func (d *draft) act(actions []string) {
	status := -1
	for _, cell := range actions {
		switch cell {
		case "disabled", "inactive", "trashed", "unpublished", "draft", "off", "nothing", "random", "do not redirect", "no redirect", "skip":
			d.off = true
		case "pass", "pass-through", "passthrough", "pass through", "rewrite", "proxy":
			d.passes = true
		case "no": // as Magento's grid shows a 0
			d.passes = d.passes || d.bare
		case "error":
			d.Removes = true
		}
		if code, isCode := statusOf(cell); isCode && status/100 != 3 {
			status = code
		}
		d.Temporary = d.Temporary || strings.HasPrefix(cell, "temp") && !strings.HasPrefix(cell, "templ")
		d.Removes = d.Removes || !d.hasTarget() && removal.MatchString(cell)
	}
	if status >= 0 && !d.Removes {
		d.setStatus(status)
	}
}

// statusOf reads "301" and "410 Gone".
func statusOf(cell string) (code int, found bool) {
	if len(cell) > 3 && leadingCode.MatchString(cell) {
		cell = leadingCode.FindStringSubmatch(cell)[1]
	}
	code, err := strconv.Atoi(cell)
	return code, err == nil && (code == 0 || 200 <= code && code < 600)
}

// compilerFor returns the compiler for a way of matching, or nil for an exact match.
func (l layout) compilerFor(way string) compiler {
	quoted := func(before, after string) compiler {
		return func(d draft) (*pattern, error) {
			site, text := cutSite(d.from)
			p := pattern{site: site}
			if l.trims {
				p.form, text, d.anyCase = trimmedPath, strings.Trim(text, "/"), false
			}
			return p.compile(before+regexp.QuoteMeta(text)+after, d.anyCase)
		}
	}
	switch way {
	case "regex", "regexp", "regular expression":
		return l.regexp
	case "contains":
		return quoted("", "")
	case "start", "starts with", "prefix":
		return quoted("^/?", "")
	case "end", "ends with":
		return quoted("", "$")
	}
	return nil
}
