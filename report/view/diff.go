package view

import (
	"fmt"
	"slices"

	"robotaudit/audit/access"
	"robotaudit/audit/whatif"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A DiffView is what an edit does, in words for a terminal or a page.
type DiffView struct {
	Headline    string
	Engines     string // what it means for search engines, where that is known
	EnginesLose bool
	Changes     []Effect // on every possible URL
	Unaffected  string   // who is outside a new block in the general rules
	Notes       []string // the changes that alter no verdict

	Impact string // "" unless real URLs were counted
	Shifts []Effect
}

// An Effect is URLs whose verdict changes in the same way.
type Effect struct {
	Verdict               access.Verdict // the new one
	URLs                  string
	Audience, Before, Now string
	Examples              []string // of every possible URL
	More                  []Detail
}

// Details returns all that there is to say below the effect's heading.
func (e Effect) Details() []Detail {
	return append([]Detail{{"for", e.Audience}, {"before", e.Before}, {"now", e.Now}}, e.More...)
}

// A Detail is one fact about an effect. With no label, it continues the one before.
type Detail struct{ Label, Text string }

// DiffOf puts an edit into words, with at most the given number of real URLs as examples of each effect.
func DiffOf(edit *whatif.Edit, examples int) DiffView {
	diff := DiffView{Headline: editHeadline(edit)}
	if engines := edit.EnginesBlocked(); engines != nil {
		diff.Engines, diff.EnginesLose = words.List(engines)+" "+words.Agree(len(engines), "loses", "lose")+" access to some URLs.", true
	} else if edit.Outcome == compare.Different && !edit.Partial && len(edit.Only) == 0 {
		diff.Engines = "Nothing is newly blocked for Googlebot or bingbot."
	}
	for _, change := range edit.Changes {
		diff.Changes = append(diff.Changes, changeEffect(edit, change))
		if access.VerdictOf(change.New) == access.Blocked && slices.Contains(change.Agents, matcher.Star) {
			diff.Unaffected = IgnoringStar(edit.Known)
		}
	}
	for _, note := range edit.Notes {
		diff.Notes = append(diff.Notes, noteSentence(note))
	}
	if edit.Impact != nil {
		diff.Impact = impactSentence(edit)
		for _, shift := range edit.Impact.Shifts {
			diff.Shifts = append(diff.Shifts, shiftEffect(edit, shift, examples))
		}
	}
	return diff
}

// IgnoringStar names the crawlers that "every crawler" leaves out.
func IgnoringStar(known agents.Catalogue) string {
	return words.List(agents.Tokens(known.IgnoringStar())) + " ignore the general rules, and obey only a group that names them."
}

func editHeadline(edit *whatif.Edit) string {
	switch {
	case edit.Outcome == compare.Equivalent && len(edit.Notes) > 0:
		return "The files differ, though no verdict changes: " + words.List(lists.Distinct(lists.Map(edit.Notes, noteHeadline))) + "."
	case edit.Outcome == compare.Equivalent && len(edit.Only) > 0:
		return "The files are equivalent for every URL and " + words.List(agents.Tokens(edit.Only)) + "."
	case edit.Outcome == compare.Equivalent:
		return "The files are equivalent for every URL and every crawler."
	case edit.Outcome == compare.Undecided:
		return "Undecided: the rules are too intricate to compare in full, and no difference had been found."
	case edit.Partial:
		return "The files differ. Their rules are too intricate to compare in full, so there may be more changes than these."
	}
	return "The files differ: " + words.Count(len(edit.Changes), "change") + " in what crawlers may fetch."
}

func noteHeadline(note compare.Note) string {
	switch {
	case note.Old == "":
		return note.Field + " added"
	case note.New == "":
		return note.Field + " removed"
	}
	return note.Field + " changed"
}

func newEffect(urls, whom string, before, after matcher.Match) Effect {
	return Effect{Verdict: access.VerdictOf(after), URLs: urls, Audience: whom, Before: decidedBy(before), Now: decidedBy(after)}
}

func changeEffect(edit *whatif.Edit, change compare.Change) Effect {
	effect := newEffect("URLs such as "+change.Example, audience(edit, change.Agents), change.Old, change.New)
	if change.Regrouped {
		crawler, _ := edit.Known.Lookup(change.Agents[0])
		why := regrouping(edit.Old.Select(crawler.Crawler), edit.New.Select(crawler.Crawler), change.Agents)
		effect.More = append(effect.More, Detail{"because", why})
	}
	effect.Examples = []string{change.Example}
	for _, other := range change.Also {
		effect.Examples = append(effect.Examples, other.Example)
	}
	if len(change.Also) > 0 {
		effect.More = append(effect.More, Detail{"also", words.List(effect.Examples[1:])})
	}
	return effect
}

func shiftEffect(edit *whatif.Edit, shift whatif.Shift, examples int) Effect {
	effect := newEffect(realURLs(edit, shift.Count), audience(edit, shift.Agents), shift.Old, shift.New)
	label := "such as"
	for _, entry := range lists.First(shift.Examples, examples) {
		text := entry.URL.Shown()
		if edit.HasClicks {
			text += " (" + words.Count(entry.Clicks, "click") + ")"
		}
		effect.More, label = append(effect.More, Detail{label, text}), ""
	}
	return effect
}

func impactSentence(edit *whatif.Edit) string {
	impact := edit.Impact
	judged := "Of " + words.Count(impact.Judged, "real URL")
	if len(impact.Shifts) == 0 {
		return judged + ", none changes its verdict."
	}
	return judged + ", counting any crawler, the edit newly blocks " + realURLs(edit, impact.Blocked) + " and newly allows " + realURLs(edit, impact.Allowed) + "."
}

func realURLs(edit *whatif.Edit, count whatif.Count) string {
	if count.URLs == 0 {
		return "none"
	}
	return URLsAndClicks(count.URLs, count.Clicks, edit.HasClicks)
}

func regrouping(before, after matcher.Selection, tokens []string) string {
	group := func(selection matcher.Selection) string {
		switch selection.Token {
		case "":
			return "no group"
		case tokens[0]:
			return "a group that names " + words.Agree(len(tokens), "it", "them")
		}
		return "the " + selection.Token + " group"
	}
	return words.Agree(len(tokens), "it now reads ", "they now read ") + group(after) + ", in place of " + group(before)
}

func decidedBy(match matcher.Match) string {
	if match.Rule == nil {
		return "no rule matches"
	}
	return fmt.Sprintf("%s (line %d)", match.Rule, match.Line())
}

// audience names the crawlers of a change, and never leaves out a search engine.
func audience(edit *whatif.Edit, tokens []string) string {
	engines := edit.Engines(tokens)
	names := slices.DeleteFunc(slices.Clone(tokens), func(token string) bool { return slices.Contains(engines, token) })
	return crawlerNames(append(engines, names...))
}

func crawlerNames(tokens []string) string {
	const most = 20
	names := slices.DeleteFunc(slices.Clone(tokens), func(token string) bool { return token == matcher.Star })
	everyone := len(names) < len(tokens)
	if len(names) > most {
		names = append(names[:most-1], words.Number(len(names)-most+1)+" more")
	}
	if everyone {
		names = append(names, "every crawler without a group of its own")
	}
	return words.Series(names)
}

func noteSentence(note compare.Note) string {
	const longest = 200
	subject := note.Field
	if len(note.Agents) > 0 {
		subject += " for " + crawlerNames(note.Agents)
	}
	switch before, after := words.Clip(note.Old, longest), words.Clip(note.New, longest); {
	case before == "":
		return subject + ": added " + after
	case after == "":
		return subject + ": removed " + before
	default:
		return subject + ": was " + before + ", now " + after
	}
}

// URLsAndClicks counts URLs, with their clicks if those are known.
func URLsAndClicks(urls int, clicks int64, hasClicks bool) string {
	if hasClicks {
		return words.Count(urls, "URL") + " with " + words.Count(clicks, "click")
	}
	return words.Count(urls, "URL")
}
