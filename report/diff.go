package report

import (
	"fmt"
	"slices"

	"robotaudit/audit/whatif"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/words"
)

// Diff prints what an edit does.
func (s Screen) Diff(edit *whatif.Edit, format Format) error {
	switch format {
	case JSON:
		return writeJSON(s.Out, editRecordOf(edit))
	case CSV:
		return changesSheet(edit).writeCSV(s.Out)
	}
	t := s.terminal()
	t.paragraph(faint, 0, "From "+edit.Old.Name+" to "+edit.New.Name)
	t.editHeadline(edit)
	for _, change := range edit.Changes {
		t.line()
		t.change(edit, change)
	}
	if len(edit.Notes) > 0 {
		t.line()
		t.line(t.styled(bold, "Changes that alter no verdict"))
		for _, note := range edit.Notes {
			t.labelled(normal, "  - ", normal, 4, noteSentence(note))
		}
	}
	if edit.Impact != nil {
		t.line()
		t.impact(edit)
	}
	return t.flush()
}

func (t *terminal) editHeadline(edit *whatif.Edit) {
	whom := "every crawler"
	if len(edit.Only) > 0 {
		whom = words.List(agents.Tokens(edit.Only))
	}
	switch {
	case edit.Outcome == compare.Equivalent:
		t.paragraph(green, 0, "The files are equivalent for every URL and "+whom+".")
	case edit.Outcome == compare.Undecided:
		t.paragraph(yellow, 0, "Undecided: the rules are too intricate to compare in full, and no difference had been found. "+
			"Count real URLs with --site or --urls, or compare fewer crawlers with --agents.")
	case edit.Partial:
		t.paragraph(bold, 0, "The files differ. Their rules are too intricate to compare in full, so there may be more changes than these.")
	default:
		t.paragraph(bold, 0, "The files differ: "+words.Count(len(edit.Changes), "change")+" in what crawlers may fetch.")
	}
	if engines := edit.EnginesBlocked(); engines != nil {
		t.paragraph(red, 0, words.List(engines)+" "+words.Agree(len(engines), "loses", "lose")+" access to some URLs.")
	} else if edit.Outcome == compare.Different && !edit.Partial && len(edit.Only) == 0 {
		t.paragraph(normal, 0, "Nothing is newly blocked for Googlebot or bingbot.")
	}
}

const changeIndent = len("Newly blocked  ")

// shift starts the account of URLs that pass from one verdict to the other.
func (t *terminal) shift(edit *whatif.Edit, what string, tokens []string, before, after matcher.Verdict) {
	label, s := "Newly blocked  ", red
	if after.Allowed() {
		label, s = "Newly allowed  ", green
	}
	t.labelled(s, label, bold, changeIndent, what)
	t.changeField("for", audience(edit, tokens))
	t.changeField("before", decidedBy(before))
	t.changeField("now", decidedBy(after))
}

func (t *terminal) changeField(name, text string) {
	t.labelled(faint, fmt.Sprintf("%*s  ", changeIndent-2, name), normal, changeIndent, text)
}

func (t *terminal) change(edit *whatif.Edit, change compare.Change) {
	t.shift(edit, "URLs such as "+change.Example, change.Agents, change.Old, change.New)
	if change.Regrouped {
		crawler, _ := agents.Lookup(change.Agents[0])
		t.changeField("because", regrouping(edit.Old.Select(crawler.Crawler), edit.New.Select(crawler.Crawler), change.Agents))
	}
	if len(change.Also) > 0 {
		examples := make([]string, len(change.Also))
		for i, other := range change.Also {
			examples[i] = other.Example
		}
		t.changeField("also", words.List(examples))
	}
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

func decidedBy(verdict matcher.Verdict) string {
	if verdict.Rule == nil {
		return "no rule matches"
	}
	return fmt.Sprintf("%s (line %d)", verdict.Rule, verdict.Line())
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
	switch before, after := shorten(note.Old, longest), shorten(note.New, longest); {
	case before == "":
		return subject + ": added " + after
	case after == "":
		return subject + ": removed " + before
	default:
		return subject + ": was " + before + ", now " + after
	}
}

func (t *terminal) impact(edit *whatif.Edit) {
	const mostExamples = 3
	impact := edit.Impact
	count := func(c whatif.Count) string {
		if c.URLs == 0 {
			return "none"
		}
		return urlsAndClicks(c.URLs, c.Weight, edit.Weighted)
	}
	judged := "Of " + words.Count(impact.Judged, "real URL")
	if len(impact.Shifts) == 0 {
		t.paragraph(bold, 0, judged+", none changes its verdict.")
		return
	}
	t.paragraph(bold, 0, judged+", counting any crawler, the edit blocks "+count(impact.Blocked)+" and opens "+count(impact.Opened)+".")
	for _, shift := range impact.Shifts {
		t.line()
		t.shift(edit, count(shift.Count), shift.Agents, shift.Old, shift.New)
		label := "such as"
		for _, entry := range shift.Examples[:min(len(shift.Examples), mostExamples)] {
			text := entry.URL.Shown()
			if edit.Weighted {
				text += " (" + words.Count(entry.Weight, "click") + ")"
			}
			t.changeField(label, text)
			label = ""
		}
	}
}
