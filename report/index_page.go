package report

import (
	"cmp"
	"html/template"
	"io"
	"net/url"
	"strings"

	"robotaudit/audit"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// An indexPage is an index as index.html draws it.
type indexPage struct {
	Index
	Brand Brand
}

// A columnGroup is the columns of the heat map for one purpose.
type columnGroup struct {
	Purpose agents.Purpose
	Tokens  []string
}

// Columns are the heat map's. Past what a page can hold, they are only the core crawlers.
func (p indexPage) Columns() []columnGroup {
	const most = 24
	tokens := p.aiAgents()
	var groups lists.Groups[agents.Purpose, columnGroup]
	for _, token := range tokens {
		agent, _ := p.Catalogue.Lookup(token)
		if len(tokens) > most && !agent.Core {
			continue
		}
		group := groups.At(agent.Purpose, columnGroup{Purpose: agent.Purpose})
		group.Tokens = append(group.Tokens, token)
	}
	return groups.Values
}

func (p indexPage) write(w io.Writer) error {
	return render(w, p, template.FuncMap{
		"purposes": agents.AIPurposes,
		"address":  addressOf,
		"findings": findingCounts,
		"report":   func(brief audit.SiteRow) string { return (&url.URL{Path: reportOf(brief)}).String() },
	}, "index.html")
}

// addressOf returns a site's address, unless its name says as much.
func addressOf(brief audit.SiteRow) string {
	if address := strings.TrimPrefix(brief.Site, "https://"); address != brief.Name {
		return address
	}
	return ""
}

// findingCounts says how many findings a site has of each severity.
func findingCounts(brief audit.SiteRow) string {
	var counts []string
	if brief.Critical > 0 {
		counts = append(counts, words.Number(brief.Critical)+" critical")
	}
	if brief.Warning > 0 {
		counts = append(counts, words.Count(brief.Warning, "warning"))
	}
	if brief.Notice > 0 {
		counts = append(counts, words.Count(brief.Notice, "notice"))
	}
	if !brief.Complete {
		counts = append(counts, "audit incomplete")
	}
	return cmp.Or(strings.Join(counts, ", "), "Nothing to act on")
}
