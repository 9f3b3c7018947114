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

// A survey is every wish that a site states, and the pages that each covers.
type survey struct {
	*site.Site
	*declarations
	cohorts     []*cohort
	pages, read int
}

// A cohort is pages that have the same verdicts and wishes. A million pages make only a few.
type cohort struct {
	ruling *access.Ruling
	wishes []wish
	pages  int
}

// A likeness is what the pages of a cohort share.
type likeness struct {
	ruling *access.Ruling
	traits *site.Traits      // nil for a page that was not read
	paths  [topicCount]int16 // for each topic, the first of its wishes that matches, or -1
}

func newSurvey(s *site.Site) *survey {
	v := &survey{Site: s, declarations: declarationsOf(s)}
	known := map[likeness]*cohort{}
	for page := range s.Pages() {
		if !s.Owns(page) {
			continue
		}
		like := v.likenessOf(page)
		if known[like] == nil {
			known[like] = &cohort{ruling: like.ruling, wishes: v.wishesFor(like)}
			v.cohorts = append(v.cohorts, known[like])
		}
		known[like].pages++
		if v.pages++; like.traits != nil {
			v.read++
		}
	}
	return v
}

func (v *survey) likenessOf(page *site.URL) likeness {
	like, target := likeness{ruling: page.Ruling}, page.Address.Target()
	if page.OK() {
		like.traits = page.Answer.Traits
	}
	for topic := range topicCount {
		like.paths[topic] = -1
		for i := range v.byPath[topic] {
			if v.byPath[topic][i].pattern.Matches(target) {
				like.paths[topic] = int16(i)
				break
			}
		}
	}
	return like
}

func (v *survey) wishesFor(like likeness) (wishes []wish) {
	if like.traits != nil {
		wishes = wishesOn(like.traits)
	}
	for topic := range topicCount {
		overridden := topic == mining && slices.ContainsFunc(wishes, func(w wish) bool { return w.topic == mining })
		if i := like.paths[topic]; i >= 0 && !overridden {
			wishes = append(wishes, v.byPath[topic][i].wish)
		}
	}
	return wishes
}

func (c *cohort) says(t topic, answer Answer) bool {
	return slices.ContainsFunc(c.wishes, func(w wish) bool { return w.topic == t && w.answer == answer })
}

// saying returns the cohorts that give a topic one answer.
func (v *survey) saying(t topic, answer Answer) []*cohort {
	return slices.DeleteFunc(slices.Clone(v.cohorts), func(c *cohort) bool { return !c.says(t, answer) })
}

func pagesIn(cohorts []*cohort) (pages int) {
	for _, c := range cohorts {
		pages += c.pages
	}
	return pages
}

// preferences has a row for each answer that a topic is given, or one for its having none.
func (v *survey) preferences() (rows []Preference) {
	for topic := range topicCount {
		question := topic.question()
		var answers []Preference
		for _, answer := range []Answer{No, Yes} {
			if detail := v.detail(topic, answer); detail != "" {
				answers = append(answers, Preference{Answer: answer, Detail: detail})
			}
		}
		if answers == nil && !question.optional || v.unsaid[topic].Answer == NotChecked {
			answers = append(answers, v.silence(topic))
		}
		for _, row := range answers {
			row.ID, row.Signal, row.Use = question.id, question.signal, question.use
			rows = append(rows, row)
		}
	}
	return rows
}

// detail says where a topic is given an answer and for how much of the site, or returns "" if nowhere.
func (v *survey) detail(t topic, answer Answer) string {
	var sentences []string
	if cohorts := v.saying(t, answer); len(cohorts) > 0 {
		var wishes []wish
		for _, c := range cohorts {
			wishes = append(wishes, c.wishes...)
		}
		sentences = append(sentences, fmt.Sprintf("For %s, in %s.", v.share(t, pagesIn(cohorts)), sourcesOf(wishes, t, answer)))
	} else if sources := sourcesOf(v.reachable(t), t, answer); sources != "" {
		sentences = append(sentences, "In "+sources+", for none of the pages found.")
	}
	if sources := sourcesOf(v.general, t, answer); sources != "" {
		sentences = append(sentences, "In "+sources+".")
	}
	if remark := remarkOn(t); sentences != nil && remark != "" {
		sentences = append(sentences, remark)
	}
	return strings.Join(sentences, " ")
}

// reachable returns a topic's wishes for paths, less those that an earlier one leaves no URL to.
func (v *survey) reachable(t topic) (wishes []wish) {
	for i, stated := range v.byPath[t] {
		if !slices.ContainsFunc(v.byPath[t][:i], func(earlier pathWish) bool { return compare.Covers(earlier.pattern, stated.pattern) }) {
			wishes = append(wishes, stated.wish)
		}
	}
	return wishes
}

func remarkOn(t topic) string {
	return map[topic]string{
		licence: "Its terms were not read.",
		guide:   "It neither grants nor denies anything.",
		noAI:    "No large operator is known to read it.",
	}[t]
}

// sourcesOf lists where some of the wishes give a topic one answer.
func sourcesOf(wishes []wish, t topic, answer Answer) string {
	var sources []string
	seen := map[string]bool{}
	for _, w := range wishes {
		if w.topic == t && w.answer == answer && !seen[w.source] {
			sources, seen[w.source] = append(sources, w.source), true
		}
	}
	return words.List(sources)
}

// share gives some pages as part of those that a topic could be stated for.
func (v *survey) share(t topic, pages int) string {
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
func (v *survey) silence(t topic) Preference {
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
