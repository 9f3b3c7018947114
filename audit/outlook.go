package audit

import (
	"slices"

	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/matcher/words"
)

// An Outlook says how many pages can be indexed, out of those that matter or, where little says which those are, of all.
type Outlook struct {
	All, Indexable impact.Count
	Impaired       int     // of those that can be indexed
	Obstacles      []Share // what stops the rest, the largest first, and last the pages that were not checked
}

// A Share is some pages, and what is true of them.
type Share struct {
	impact.Count
	Predicate string // such as "are blocked by robots.txt"
}

// Outlook names at most some obstacles, and counts the others as one.
func (r *Result) Outlook(most int) Outlook {
	o, unchecked := r.outlookOfFound(), r.Indexability[site.Unchecked]
	if r.Impact.Informed {
		o, unchecked = r.outlookOfWanted(), r.Impact.Unchecked
	}
	if len(o.Obstacles) > most+1 {
		others := Share{Predicate: "have other causes"}
		for _, obstacle := range o.Obstacles[most:] {
			others.Count = others.Plus(obstacle.Count)
		}
		o.Obstacles = append(o.Obstacles[:most], others)
	}
	if unchecked.Pages > 0 {
		o.Obstacles = append(o.Obstacles, Share{unchecked, words.Agree(unchecked.Pages, "was", "were") + " not checked"})
	}
	return o
}

func (r *Result) outlookOfWanted() Outlook {
	o := Outlook{All: r.Impact.Wanted, Indexable: r.Impact.Arrived}
	for _, loss := range r.Impact.Losses {
		stopped, predicate := loss.Count, loss.Predicate(loss.Count.Pages)
		if loss.Reason == impact.Impaired {
			stopped = r.countUnseen(loss.Pages)
			predicate = words.Agree(stopped.Pages, "shows", "show") + " no content while a script or API call is blocked or missing"
			o.Impaired = loss.Count.Pages - stopped.Pages
			o.Indexable = o.Indexable.Plus(impact.Count{Pages: o.Impaired, Clicks: loss.Count.Clicks - stopped.Clicks})
		}
		if stopped.Pages > 0 {
			o.Obstacles = append(o.Obstacles, Share{stopped, predicate})
		}
	}
	return o
}

// countUnseen counts the pages that answered, and have not been seen with their content.
func (r *Result) countUnseen(pages []*site.URL) (unseen impact.Count) {
	for _, page := range pages {
		if page.OK() && r.Site.Indexability(page) == site.Unchecked {
			unseen.Add(page)
		}
	}
	return unseen
}

func (r *Result) outlookOfFound() Outlook {
	o := Outlook{Indexable: r.Indexability[site.Indexable]}
	for state := range site.States {
		count := r.Indexability[state]
		o.All = o.All.Plus(count)
		if count.Pages > 0 && state != site.Indexable && state != site.Unchecked {
			o.Obstacles = append(o.Obstacles, Share{count, statePredicate(state, count.Pages)})
		}
	}
	slices.SortStableFunc(o.Obstacles, func(a, b Share) int { return b.Pages - a.Pages })
	return o
}

func statePredicate(state site.Indexability, pages int) string {
	switch state {
	case site.Failing:
		return words.Agree(pages, "fails", "fail")
	case site.NotFound:
		return words.Agree(pages, "is", "are") + " not found"
	}
	return map[site.Indexability]impact.Cause{
		site.Blocked: {Reason: impact.Blocked}, site.Redirected: {Via: impact.ByRedirect}, site.Noindex: {Reason: impact.Noindex},
		site.Canonicalized: {Via: impact.ByCanonical}, site.Empty: {Reason: impact.Empty},
	}[state].Predicate(pages)
}
