package migrate

import (
	"slices"

	"robotaudit/audit/migrate/successor"
	"robotaudit/audit/redirects"
	"robotaudit/audit/site"
)

// suggest looks for the new address of each page that is missing, or that leads to another.
func (j *judge) suggest() {
	if !slices.ContainsFunc(j.Rows, (*Row).needsAddress) {
		return
	}
	finder := successor.NewFinder(j.oldPages, j.newPages)
	for _, row := range j.Rows {
		if !row.needsAddress() {
			continue
		}
		// No redirect helps a page that is in place, or whose target is right and has a fault of its own.
		match := finder.Find(j.oldPageOf(row))
		if match.Address.IsZero() || redirects.Same(match.Address, row.URL) || row.Outcome == Missing && match.Address == row.Target() {
			continue
		}
		row.successor = &Successor{match, titleOf(j.launch.served[match.Address])}
		if match.Sure {
			j.Sure = append(j.Sure, row)
		} else {
			j.Doubtful = append(j.Doubtful, row)
		}
	}
}

func (r *Row) needsAddress() bool {
	return (r.Outcome == Missing || r.Outcome == BadRedirect) && r.finding != idCanonical
}

func (j *judge) oldPageOf(row *Row) successor.Page {
	if old := j.Old.page(row.URL); old != nil {
		return successor.Page{Address: old.was.Address, Name: old.was.Name}
	}
	return successor.Page{Address: row.URL}
}

func (j *judge) oldPages(yield func(successor.Page) bool) {
	for _, row := range j.Rows {
		if (row.counts || row.needsAddress()) && !yield(j.oldPageOf(row)) {
			return
		}
	}
}

func (j *judge) newPages(yield func(successor.Page) bool) {
	for page := range j.launch.Pages() {
		isCandidate := j.launch.Indexability(page) == site.Indexable && j.launch.Owns(page) && !page.IsView()
		if isCandidate && !yield(successor.Page{Address: page.Address, Name: j.template.NameOf(page)}) {
			return
		}
	}
}
