package redirects

import (
	"iter"
	"slices"
	"strings"

	"robotaudit/audit/weburl"
)

// A Map says where old addresses are to lead. The zero Map is empty.
type Map struct {
	Rows      []*Row     // the literal rows that redirect, the first for each address
	Conflicts []Conflict // the later rows of a file that disagree with its first for an address
	Unmoved   []*Row     // an address that is its own target
	Blank     []*Row     // an address with no target
	Disabled  []*Row     // literal rows that are switched off, conditional or no redirect

	tables []*table // one for each file
}

// A Conflict is two rows that plan different things for one address. Either may be a removal.
type Conflict struct{ First, Later Row }

// NewMap takes over the files' rows, puts their bare paths on the old and the new site, and sorts them.
// Of several files, an earlier one wins, and that is no conflict.
func NewMap(oldSite, newSite weburl.Origin, files ...[]Row) Map {
	var m Map
	for _, rows := range files {
		t := newTable(oldSite, newSite, rows)
		placed := map[weburl.URL]weburl.URL{} // so that rows with one target share its text
		for position := range rows {
			switch row := &rows[position]; {
			case row.pattern != nil:
				t.patterns.add(row.pattern, position)
			case !row.From.IsZero():
				if _, met := placed[row.To]; !met {
					placed[row.To] = row.To.WithDefaultOrigin(newSite)
				}
				row.From, row.To = row.From.WithDefaultOrigin(oldSite), placed[row.To]
				if m.sort(row, t) {
					t.addLiteral(position)
				}
			}
		}
		m.tables = append(m.tables, t)
	}
	return m
}

// sort puts a literal row in its list, and reports whether it is the one that decides its address.
func (m *Map) sort(row *Row, t *table) (decides bool) {
	if _, taken := m.decide(row.From); taken {
		return false
	}
	first, met := t.first(row.From)
	met = met && (first.pattern != nil || strings.EqualFold(first.From.Query(), row.From.Query()))
	switch {
	case row.off, met && (first.passes || row.passes):
		m.Disabled = append(m.Disabled, row)
		return false
	case row.To.IsZero() && !row.Removes && !row.passes:
		m.Blank = append(m.Blank, row)
		return false
	case met:
		if first.pattern == nil && Same(first.From, row.From) && !Same(first.To, row.To) {
			m.Conflicts = append(m.Conflicts, Conflict{first, *row})
		}
		return false
	case row.passes:
		m.Disabled = append(m.Disabled, row)
	case row.Removes:
	case Same(row.From, row.To):
		m.Unmoved = append(m.Unmoved, row)
	default:
		m.Rows = append(m.Rows, row)
	}
	return true
}

// IsEmpty reports whether the map has neither a literal row nor a pattern.
func (m *Map) IsEmpty() bool {
	for range m.Addresses() {
		return false
	}
	return !slices.ContainsFunc(m.tables, func(t *table) bool { return len(t.patterns) > 0 })
}

// Addresses yields the old address of every literal row, whatever it plans. One may come twice.
func (m *Map) Addresses() iter.Seq[weburl.URL] {
	return func(yield func(weburl.URL) bool) {
		for _, t := range m.tables {
			for _, row := range t.rows {
				if !row.From.IsZero() && !yield(row.From) {
					return
				}
			}
		}
	}
}

// Find returns the row that redirects or removes an address. For a pattern,
// From is the address and To is filled in. As on most servers, a row for a path
// also catches that path with a query, unless another row names the query.
func (m *Map) Find(address weburl.URL) (Row, bool) {
	if row, decided := m.decide(address); decided && row.moves(address) {
		return row, true
	}
	return Row{}, false
}

// decide returns the row of the earliest file that has a plan for an address, even a plan to stay.
func (m *Map) decide(address weburl.URL) (Row, bool) {
	for _, t := range m.tables {
		if row, found := t.first(address); found && !row.passes {
			return row, true
		}
	}
	return Row{}, false
}

// moves reports whether a row that applies to an address redirects or removes it.
func (r Row) moves(address weburl.URL) bool {
	switch {
	case r.Removes, r.mayLoop:
		return true
	case r.passes, Same(r.From, r.To):
		return false
	case r.From.Query() != address.Query():
		return !Same(withoutQuery(r.To), withoutQuery(address))
	}
	return r.forced || !Same(r.To, address)
}

// Near returns a row that Find misses only by a trailing slash or by letter case.
func (m *Map) Near(address weburl.URL) (Row, bool) {
	if _, decided := m.decide(address); decided {
		return Row{}, false
	}
	for _, spelling := range m.respell(address) {
		if row, found := m.Find(spelling); found && !Same(row.To, address) {
			return row, true
		}
	}
	return Row{}, false
}

// respell returns an address as the literal rows spell it, and as a pattern might.
func (m *Map) respell(address weburl.URL) (spellings []weburl.URL) {
	for _, t := range m.tables {
		for _, position := range slices.Concat(slices.Sorted(t.alike(address)), slices.Sorted(t.alike(withoutQuery(address)))) {
			spellings = append(spellings, t.rows[position].From.On(address.Origin()))
		}
	}
	lower := withPath(address, strings.ToLower(address.Path()))
	spellings = append(spellings, otherSlash(address))
	if lower != address {
		spellings = append(spellings, lower, otherSlash(lower))
	}
	return spellings
}

// Path returns the redirects that an address passes through, and whether they go on for ever.
func (m *Map) Path(address weburl.URL) (rows []Row, loops bool) {
	const longest = 32 // so that one very long chain does not cost its length squared
	for row, found := m.Find(address); found && !row.Removes; row, found = m.Find(row.To) {
		if slices.ContainsFunc(rows, func(earlier Row) bool { return earlier.From == row.From }) {
			return rows, true
		}
		if len(rows) == longest { // a pattern that feeds itself never repeats an address
			return rows, row.pattern != nil && !row.Shadowed
		}
		rows = append(rows, row)
	}
	return rows, false
}
