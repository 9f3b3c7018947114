package view

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/exposure"
	"robotaudit/audit/site"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// AccessSentences say what each AI operator may crawl, and for what.
func AccessSentences(e exposure.Exposure) (sentences []string) {
	switch {
	case e.Uses == nil:
		return nil
	case e.Operators == nil && e.UnknownPages == 0:
		return []string{"None of the site's pages was found, so there is nothing to say about who may use them."}
	case e.Operators == nil:
		return []string{"robots.txt could not be read, so it is not known what any AI operator may do."}
	case e.UnknownPages > 0:
		sentences = append(sentences, "Nothing is known about "+words.Count(e.UnknownPages, "page")+" whose robots.txt could not be read.")
	}
	if e.Private != nil {
		sentences = append(sentences, "Search engines and AI crawlers alike are asked to stay out of "+partNames(e.Private)+".")
	}
	if e.Exempt != nil {
		sentences[len(sentences)-1] += " Some or all of that is allowed for " + words.List(e.Exempt) + "."
	}
	// Each sentence names the pages that it is about, so that it stays true when quoted alone.
	scope := "Of the pages found, "
	if sentences != nil {
		scope, sentences[len(sentences)-1] = "Of the public pages found, ", sentences[len(sentences)-1]+" The other pages are called public here."
	}
	var alike lists.Groups[string, []exposure.Operator]
	for _, operator := range e.Operators {
		group := alike.At(accessClause(operator, ""), nil)
		*group = append(*group, operator)
	}
	for _, operators := range alike.Values {
		var names []string
		for _, operator := range operators {
			names = append(names, operator.Name)
		}
		product := words.Agree(len(names), cmp.Or(operators[0].Product, "AI answers"), "AI answers")
		sentences = append(sentences, scope+words.List(names)+" may crawl "+accessClause(operators[0], product)+".")
	}
	return sentences
}

// accessClause reads as "none for training, and all for ChatGPT search".
func accessClause(operator exposure.Operator, product string) string {
	uses := map[agents.Purpose]string{agents.AITraining: "training", agents.AISearch: product, agents.AIUser: "user requests"}
	type clause struct {
		uses []string
		join func([]string) string
	}
	var byExtent lists.Groups[string, clause]
	for _, purpose := range agents.AIPurposes() {
		if split, judged := operator.Access[purpose]; judged {
			c := byExtent.At(extentOf(split), clause{join: words.Series})
			c.uses = append(c.uses, uses[purpose])
			if split.Allowed == nil {
				c.join = words.Either
			}
		}
	}
	var clauses []string
	for i, c := range byExtent.Values {
		clauses = append(clauses, byExtent.Keys[i]+" for "+c.join(c.uses))
	}
	return strings.Join(clauses, ", and ")
}

// extentOf names whichever side of a split is in fewer sections.
func extentOf(split exposure.Split) string {
	switch {
	case split.Allowed == nil:
		return "none"
	case split.Blocked == nil:
		return "all"
	case len(split.Allowed) < len(split.Blocked):
		return "only " + partNames(split.Allowed)
	}
	return "all except " + partNames(split.Blocked)
}

func partNames(parts []exposure.Part) string {
	const most = 4
	var names []string
	for _, part := range parts {
		switch {
		case part.Section == site.TopLevel:
			names = append(names, words.Count(part.Pages, "top-level page"))
		case part.Section == site.OtherSections:
			names = append(names, words.Count(part.Pages, "page")+" in small sections")
		case part.Whole:
			names = append(names, part.Section)
		default:
			names = append(names, "part of "+part.Section)
		}
	}
	if len(names) > most {
		names = append(names[:most-1], "pages in "+words.Count(len(names)-most+1, "more section"))
	}
	return words.List(names)
}

// CaveatSentences say what the site's blocks on AI agents do not do.
func CaveatSentences(c exposure.Caveats) (sentences []string) {
	// The format's first verb takes the tokens, and its second the form that agrees with their number.
	say := func(tokens []string, format, singular, plural string) {
		if tokens != nil {
			sentences = append(sentences, fmt.Sprintf(format, words.List(tokens), words.Agree(len(tokens), singular, plural)))
		}
	}
	say(c.StillTraining, "Blocking one training crawler leaves the others in: %s %s allowed on pages that are blocked for some.", "is", "are")
	sentences = append(sentences, c.TokenNotes...)
	say(c.StillAnswering, "AI Overviews and Copilot have no crawler of their own, and %s %s allowed on pages that are blocked for AI search.", "is", "are")
	say(c.IdleTokens, "%s %s no pages, so being allowed gives no access to those that are blocked for "+words.List(c.IdleFetchers)+".", "fetches", "fetch")
	say(c.BlockedByObedience[agents.MayNotObey], "%s %s fetch a page regardless of robots.txt, as when a user asks for it.", "may", "may")
	say(c.BlockedByObedience[agents.Disobeys], "%s %s widely reported to ignore robots.txt.", "is", "are")
	say(c.BlockedByObedience[agents.ObeysNotKnown], "%s %s not known to obey robots.txt.", "is", "are")
	if c.TrainingBlocked {
		sentences = append(sentences, "A block is a request about future crawls. It takes back nothing that was collected before.")
	}
	for _, field := range slices.Sorted(maps.Keys(c.MissingSignal)) {
		say(c.MissingSignal[field], "The "+field+" line in the * group does not reach %s, which %s own.", "has a group of its", "have groups of their")
	}
	return sentences
}

// A HeatRow is the AI agents of one purpose that fare alike in every section.
type HeatRow struct {
	Agents []agents.Agent
	Cells  []Heat // the whole site, then each section
}

// HeatRows returns a use's rows of the heat map.
func HeatRows(use exposure.Use, sections []site.Section) []HeatRow {
	var rows lists.Groups[string, HeatRow]
	for _, row := range use.Rows {
		tallies := append([]access.Tally{row.Tally}, lists.Map(sections, func(s site.Section) access.Tally { return s.Access(row.Agent) })...)
		alike := rows.At(fmt.Sprint(tallies), HeatRow{Cells: lists.Map(tallies, HeatOf)})
		alike.Agents = append(alike.Agents, row.Agent.Agent)
	}
	return rows.Values
}

// Preferences are those that a site states, and the signals that it does not use or that were not seen.
type Preferences struct {
	Stated                []exposure.Preference
	NotStated, NotChecked []string
}

// PreferencesOf names a signal as not stated only if it answers no question at all.
func PreferencesOf(all []exposure.Preference) (p Preferences) {
	p.Stated = slices.DeleteFunc(slices.Clone(all), func(one exposure.Preference) bool { return one.Answer != exposure.Yes && one.Answer != exposure.No })
	for _, one := range all {
		switch {
		case one.Answer == exposure.NotChecked:
			p.NotChecked = lists.AppendNew(p.NotChecked, one.Signal)
		case !slices.ContainsFunc(p.Stated, func(stated exposure.Preference) bool { return stated.Signal == one.Signal }):
			p.NotStated = lists.AppendNew(p.NotStated, one.Signal)
		}
	}
	return p
}
