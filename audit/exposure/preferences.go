package exposure

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A preferenceIndex is every preference that a site states, and the pages that each covers.
type preferenceIndex struct {
	*site.Site
	*declarations
	groups      []*pageGroup
	pages, read int
}

// A pageGroup is pages that have the same verdicts and preferences. A million pages make only a few.
type pageGroup struct {
	ruling *access.Ruling
	stated []preference
	pages  int
}

// A groupKey is what the pages of a group share.
type groupKey struct {
	ruling *access.Ruling
	traits *site.Traits           // nil for a page that was not read
	paths  [signalKindCount]int16 // for each kind of signal, the first of its preferences that matches, or -1
}

func newPreferenceIndex(s *site.Site) *preferenceIndex {
	index := &preferenceIndex{Site: s, declarations: declarationsOf(s)}
	known := map[groupKey]*pageGroup{}
	for page := range s.Pages() {
		if !s.Owns(page) {
			continue
		}
		key := index.keyOf(page)
		if known[key] == nil {
			known[key] = &pageGroup{ruling: key.ruling, stated: index.preferencesFor(key)}
			index.groups = append(index.groups, known[key])
		}
		known[key].pages++
		index.pages++
		if key.traits != nil {
			index.read++
		}
	}
	return index
}

func (index *preferenceIndex) keyOf(page *site.URL) groupKey {
	key, target := groupKey{ruling: page.Ruling}, page.Address.Target()
	if page.OK() {
		key.traits = page.Answer.Traits
	}
	for kind := range signalKindCount {
		key.paths[kind] = -1
		for i := range index.byPath[kind] {
			if index.byPath[kind][i].pattern.Matches(target) {
				key.paths[kind] = int16(i)
				break
			}
		}
	}
	return key
}

func (index *preferenceIndex) preferencesFor(key groupKey) (stated []preference) {
	if key.traits != nil {
		stated = preferencesOn(key.traits, index.Catalogue)
	}
	for kind := range signalKindCount {
		overridden := kind == mining && slices.ContainsFunc(stated, func(p preference) bool { return p.kind == mining })
		if i := key.paths[kind]; i >= 0 && !overridden {
			stated = append(stated, index.byPath[kind][i].preference)
		}
	}
	return stated
}

func (g *pageGroup) says(kind signalKind, answer Answer) bool {
	return slices.ContainsFunc(g.stated, func(p preference) bool { return p.kind == kind && p.answer == answer })
}

func pagesIn(groups []*pageGroup) (pages int) {
	for _, g := range groups {
		pages += g.pages
	}
	return pages
}

// preferences has a row for each answer that each signal gives, or one that says why it gives none.
func (index *preferenceIndex) preferences() (rows []Preference) {
	for kind := range signalKindCount {
		question := kind.question()
		var answers []Preference
		for _, answer := range []Answer{No, Yes} {
			if detail := index.detail(kind, answer); detail != "" {
				answers = append(answers, Preference{Answer: answer, Detail: detail})
			}
		}
		if answers == nil && !question.optional || index.unanswered[kind].Answer == NotChecked {
			answers = append(answers, index.noAnswer(kind))
		}
		for _, row := range answers {
			row.ID, row.Signal, row.Use = question.id, question.signal, question.use
			rows = append(rows, row)
		}
	}
	return rows
}

// detail says where a signal gives an answer and for how much of the site, or returns "" if nowhere.
func (index *preferenceIndex) detail(kind signalKind, answer Answer) string {
	var sentences []string
	groups := slices.DeleteFunc(slices.Clone(index.groups), func(g *pageGroup) bool { return !g.says(kind, answer) })
	if len(groups) > 0 {
		var stated []preference
		for _, g := range groups {
			stated = append(stated, g.stated...)
		}
		sentences = append(sentences, fmt.Sprintf("For %s, in %s.", index.share(kind, pagesIn(groups)), sourcesOf(stated, kind, answer)))
	} else if sources := sourcesOf(index.reachable(kind), kind, answer); sources != "" {
		sentences = append(sentences, "In "+sources+", for none of the pages found.")
	}
	if sources := sourcesOf(index.general, kind, answer); sources != "" {
		sentences = append(sentences, "In "+sources+".")
	}
	if remark := kind.question().remark; sentences != nil && remark != "" {
		sentences = append(sentences, remark)
	}
	return strings.Join(sentences, " ")
}

// reachable returns a signal's preferences for paths, except those that an earlier one wholly covers.
func (index *preferenceIndex) reachable(kind signalKind) (preferences []preference) {
	for i, stated := range index.byPath[kind] {
		if !slices.ContainsFunc(index.byPath[kind][:i], func(earlier pathPreference) bool { return compare.Covers(earlier.pattern, stated.pattern) }) {
			preferences = append(preferences, stated.preference)
		}
	}
	return preferences
}

// sourcesOf lists where the preferences of one kind and answer are stated.
func sourcesOf(stated []preference, kind signalKind, answer Answer) string {
	var sources []string
	for _, p := range stated {
		if p.kind == kind && p.answer == answer {
			sources = append(sources, p.source)
		}
	}
	return words.List(lists.Distinct(sources))
}

// share words a count of pages, out of those that the signal could be stated for.
func (index *preferenceIndex) share(kind signalKind, pages int) string {
	whole, which := index.pages, " found"
	if kind.question().place == onPages {
		whole, which = index.read, " read"
	}
	if pages == whole {
		return "every page" + which
	}
	return words.Number(pages) + " of the " + words.Count(whole, "page") + which
}

// noAnswer says whether a signal is not stated or could not be checked.
func (index *preferenceIndex) noAnswer(kind signalKind) Preference {
	switch place := kind.question().place; {
	case index.unanswered[kind].Answer != "":
		return index.unanswered[kind]
	case place == inRobots && (!index.Home.Known() || robotsfile.Forbidden(index.Home.Robots)):
		return Preference{Answer: NotChecked, Detail: "robots.txt could not be read."}
	case place == onPages && index.read == 0:
		return Preference{Answer: NotChecked, Detail: "No page was read."}
	case place == onPages:
		reader := cmp.Or(kind.question().reader, "AI crawlers")
		return Preference{Answer: NotStated, Detail: "Not in force for " + reader + " on " + words.Agree(index.read, "the ", "any of the ") + words.Count(index.read, "page") + " read."}
	}
	return Preference{Answer: NotStated}
}
