package exposure

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/robotsfile"
	"robotaudit/audit/site"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/words"
)

// A preferenceIndex is every wish that a site states, and the pages that each covers.
type preferenceIndex struct {
	*site.Site
	*declarations
	groups      []*pageGroup
	pages, read int
}

// A pageGroup is pages that have the same verdicts and wishes. A million pages make only a few.
type pageGroup struct {
	ruling *access.Ruling
	stated []preference
	pages  int
}

// A groupKey is what the pages of a cohort share.
type groupKey struct {
	ruling *access.Ruling
	traits *site.Traits           // nil for a page that was not read
	paths  [signalKindCount]int16 // for each topic, the first of its wishes that matches, or -1
}

func newPreferenceIndex(s *site.Site) *preferenceIndex {
	v := &preferenceIndex{Site: s, declarations: declarationsOf(s)}
	known := map[groupKey]*pageGroup{}
	for page := range s.Pages() {
		if !s.Owns(page) {
			continue
		}
		like := v.keyOf(page)
		if known[like] == nil {
			known[like] = &pageGroup{ruling: like.ruling, stated: v.preferencesFor(like)}
			v.groups = append(v.groups, known[like])
		}
		known[like].pages++
		v.pages++
		if like.traits != nil {
			v.read++
		}
	}
	return v
}

func (v *preferenceIndex) keyOf(page *site.URL) groupKey {
	like, target := groupKey{ruling: page.Ruling}, page.Address.Target()
	if page.OK() {
		like.traits = page.Answer.Traits
	}
	for kind := range signalKindCount {
		like.paths[kind] = -1
		for i := range v.byPath[kind] {
			if v.byPath[kind][i].pattern.Matches(target) {
				like.paths[kind] = int16(i)
				break
			}
		}
	}
	return like
}

func (v *preferenceIndex) preferencesFor(like groupKey) (stated []preference) {
	if like.traits != nil {
		stated = preferencesOn(like.traits)
	}
	for kind := range signalKindCount {
		overridden := kind == mining && slices.ContainsFunc(stated, func(w preference) bool { return w.kind == mining })
		if i := like.paths[kind]; i >= 0 && !overridden {
			stated = append(stated, v.byPath[kind][i].preference)
		}
	}
	return stated
}

func (c *pageGroup) says(t signalKind, answer Answer) bool {
	return slices.ContainsFunc(c.stated, func(w preference) bool { return w.kind == t && w.answer == answer })
}

func pagesIn(groups []*pageGroup) (pages int) {
	for _, c := range groups {
		pages += c.pages
	}
	return pages
}

// preferences has a row for each answer that a topic is given, or one for its having none.
func (v *preferenceIndex) preferences() (rows []Preference) {
	for kind := range signalKindCount {
		question := kind.question()
		var answers []Preference
		for _, answer := range []Answer{No, Yes} {
			if detail := v.detail(kind, answer); detail != "" {
				answers = append(answers, Preference{Answer: answer, Detail: detail})
			}
		}
		if answers == nil && !question.optional || v.unsaid[kind].Answer == NotChecked {
			answers = append(answers, v.silence(kind))
		}
		for _, row := range answers {
			row.ID, row.Signal, row.Use = question.id, question.signal, question.use
			rows = append(rows, row)
		}
	}
	return rows
}

// detail says where a topic is given an answer and for how much of the site, or returns "" if nowhere.
func (v *preferenceIndex) detail(t signalKind, answer Answer) string {
	var sentences []string
	groups := slices.DeleteFunc(slices.Clone(v.groups), func(c *pageGroup) bool { return !c.says(t, answer) })
	if len(groups) > 0 {
		var stated []preference
		for _, c := range groups {
			stated = append(stated, c.stated...)
		}
		sentences = append(sentences, fmt.Sprintf("For %s, in %s.", v.share(t, pagesIn(groups)), sourcesOf(stated, t, answer)))
	} else if sources := sourcesOf(v.reachable(t), t, answer); sources != "" {
		sentences = append(sentences, "In "+sources+", for none of the pages found.")
	}
	if sources := sourcesOf(v.general, t, answer); sources != "" {
		sentences = append(sentences, "In "+sources+".")
	}
	if remark := t.question().remark; sentences != nil && remark != "" {
		sentences = append(sentences, remark)
	}
	return strings.Join(sentences, " ")
}

// reachable returns a topic's wishes for paths, less those that an earlier one leaves no URL to.
func (v *preferenceIndex) reachable(t signalKind) (wishes []preference) {
	for i, stated := range v.byPath[t] {
		if !slices.ContainsFunc(v.byPath[t][:i], func(earlier pathPreference) bool { return compare.Covers(earlier.pattern, stated.pattern) }) {
			wishes = append(wishes, stated.preference)
		}
	}
	return wishes
}

// sourcesOf lists where some of the wishes give a topic one answer.
func sourcesOf(stated []preference, t signalKind, answer Answer) string {
	var sources []string
	seen := map[string]bool{}
	for _, w := range stated {
		if w.kind == t && w.answer == answer && !seen[w.source] {
			sources, seen[w.source] = append(sources, w.source), true
		}
	}
	return words.List(sources)
}

// share gives some pages as part of those that a topic could be stated for.
func (v *preferenceIndex) share(t signalKind, pages int) string {
	whole, which := v.pages, " found"
	if t.question().place == onPages {
		whole, which = v.read, " read"
	}
	if pages == whole {
		return "every page" + which
	}
	return words.Number(pages) + " of the " + words.Count(whole, "page") + which
}

// silence tells a topic that is not stated from one that could not be seen.
func (v *preferenceIndex) silence(t signalKind) Preference {
	switch place := t.question().place; {
	case v.unsaid[t].Answer != "":
		return v.unsaid[t]
	case place == inRobots && (!v.Home.Known() || robotsfile.Forbidden(v.Home.Robots)):
		return Preference{Answer: NotChecked, Detail: "robots.txt could not be read."}
	case place == onPages && v.read == 0:
		return Preference{Answer: NotChecked, Detail: "No page was read."}
	case place == onPages:
		return Preference{Answer: NotStated, Detail: "Not on " + words.Agree(v.read, "the ", "any of the ") + words.Count(v.read, "page") + " read."}
	}
	return Preference{Answer: NotStated}
}
