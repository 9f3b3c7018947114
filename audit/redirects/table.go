package redirects

import (
	"hash/maphash"
	"iter"
	"strings"

	"robotaudit/audit/weburl"
)

// A table finds the row of one file that a server would stop at. It knows rows by their positions in the file.
type table struct {
	oldSite, newSite weburl.Origin
	rows             []Row
	patterns         patternIndex

	// Literal rows are chained by a hash of their [fold], which takes a fifth of the memory that a map of lists would.
	seed     maphash.Seed
	last     map[uint32]int32 // of each chain, counted from 1
	previous []int32          // for each row, likewise
}

func newTable(oldSite, newSite weburl.Origin, rows []Row) *table {
	return &table{
		oldSite: oldSite, newSite: newSite, rows: rows, patterns: patternIndex{},
		seed: maphash.MakeSeed(), last: make(map[uint32]int32, len(rows)), previous: make([]int32, len(rows)),
	}
}

func (t *table) hash(folded string) uint32 { return uint32(maphash.String(t.seed, folded)) }

func (t *table) addLiteral(position int) {
	hash := t.hash(fold(t.rows[position].From))
	t.previous[position], t.last[hash] = t.last[hash], int32(position+1)
}

// alike yields the literal rows that have an address's [fold], the last first.
func (t *table) alike(address weburl.URL) iter.Seq[int] {
	return func(yield func(int) bool) {
		folded := fold(address)
		for n := t.last[t.hash(folded)]; n > 0; n = t.previous[n-1] {
			if from := t.rows[n-1].From; (from == address || fold(from) == folded) && !yield(int(n-1)) {
				return
			}
		}
	}
}

// first returns the earliest row that applies to an address.
func (t *table) first(address weburl.URL) (Row, bool) {
	literal, found := t.literal(address)
	if !found && address.Query() != "" {
		literal, found = t.literal(withoutQuery(address))
	}
	if len(t.patterns) > 0 {
		request := newRequest(address, t.oldSite)
		for _, position := range t.patterns.candidates(&request) {
			if found && literal < position {
				break
			}
			row := t.rows[position]
			if to, matches := row.pattern.apply(&request, t.newSite); matches && (row.mayLoop || !row.pattern.keeps(address, to)) {
				row.From, row.To = address, to
				return row, true
			}
		}
	}
	if !found {
		return Row{}, false
	}
	return t.rows[literal], true
}

func (t *table) literal(address weburl.URL) (earliest int, found bool) {
	for position := range t.alike(address) {
		if row := &t.rows[position]; row.From == address || row.From.Origin().Site() == address.Origin().Site() &&
			spell(row.From, row.anySlash, row.anyCase) == spell(address, row.anySlash, row.anyCase) {
			earliest, found = position, true
		}
	}
	return earliest, found
}

// fold is the same for addresses that differ only by site, trailing slash or letter case.
func fold(address weburl.URL) string { return spell(address, true, true) }

// spell returns an address's path and query, without the differences that are to be ignored.
func spell(address weburl.URL, anySlash, anyCase bool) string {
	text, path := address.Target(), address.Path()
	if trimmed, hasSlash := strings.CutSuffix(path, "/"); anySlash && hasSlash {
		text = trimmed + text[len(path):]
	}
	if anyCase {
		text = strings.ToLower(decodeLetters(text))
	}
	return text
}
