// Package redirects reads a planned redirect map as people make them: a CSV
// file or a workbook with a column of old addresses and a column of new ones.
package redirects

import (
	"slices"

	"robotaudit/audit/weburl"
)

// A Row plans one redirect. A bare path is on [weburl.NoOrigin] until [NewMap] places it.
type Row struct {
	Place     string     // such as "row 7"
	From, To  weburl.URL // To is zero if the row gives no target
	Temporary bool
}

// A Map says where old addresses are to lead. The zero Map is empty.
type Map struct {
	Rows      []Row      // the first for each address, among those that redirect
	Conflicts []Conflict // the later rows that disagree with those
	Unmoved   []Row      // an address that is its own target
	Blank     []Row      // an address with no target

	index map[key]int
}

// A Conflict is two rows that send one address to different places.
type Conflict struct{ First, Later Row }

// A key is the same for the http, https, www and bare forms of an address,
// since maps mix those up and servers apply a rule to them all.
type key struct{ site, target string }

func keyOf(address weburl.URL) key { return key{address.Origin().Site(), address.Target()} }

// Same reports whether two addresses have the same key in a map.
func Same(a, b weburl.URL) bool { return keyOf(a) == keyOf(b) }

// NewMap puts the rows' bare paths on the old and the new site, and sorts the rows.
func NewMap(rows []Row, oldSite, newSite weburl.Origin) Map {
	m := Map{index: map[key]int{}}
	firstFor := map[key]Row{}
	for _, row := range rows {
		row.From, row.To = row.From.WithDefaultOrigin(oldSite), row.To.WithDefaultOrigin(newSite)
		if row.To.IsZero() {
			m.Blank = append(m.Blank, row)
			continue
		}
		switch first, met := firstFor[keyOf(row.From)]; {
		case met && !Same(first.To, row.To):
			m.Conflicts = append(m.Conflicts, Conflict{first, row})
		case met:
		case Same(row.From, row.To):
			firstFor[keyOf(row.From)] = row
			m.Unmoved = append(m.Unmoved, row)
		default:
			firstFor[keyOf(row.From)] = row
			m.index[keyOf(row.From)] = len(m.Rows)
			m.Rows = append(m.Rows, row)
		}
	}
	return m
}

// Find returns the row for an address. As on most servers, a row for a path
// also catches that path with a query, unless another row names the query.
func (m *Map) Find(address weburl.URL) (Row, bool) {
	if i, found := m.index[keyOf(address)]; found {
		return m.Rows[i], true
	}
	site := address.Origin().Site()
	if i, found := m.index[key{site, address.Path()}]; found {
		to := m.Rows[i].To
		return m.Rows[i], to.Origin().Site() != site || to.Path() != address.Path()
	}
	return Row{}, false
}

// Path returns the rows that an address passes through, and whether they go on for ever.
func (m *Map) Path(address weburl.URL) (rows []Row, loops bool) {
	const longest = 32 // so that one very long chain does not cost its length squared
	for row, found := m.Find(address); found && len(rows) < longest; row, found = m.Find(row.To) {
		if slices.ContainsFunc(rows, func(earlier Row) bool { return earlier.From == row.From }) {
			return rows, true
		}
		rows = append(rows, row)
	}
	return rows, false
}
