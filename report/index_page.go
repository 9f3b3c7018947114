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

// Columns are the heat map's. If there are too many for a page, only the core crawlers are kept.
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
		"report":   func(site audit.SiteRow) string { return (&url.URL{Path: reportOf(site)}).String() },
	}, "index.html")
}

// addressOf returns a site's address, or "" if that only repeats its name.
func addressOf(site audit.SiteRow) string {
	if address := strings.TrimPrefix(site.Site, "https://"); address != site.Name {
		return address
	}
	return ""
}

// findingCounts says how many findings a site has of each severity.
func findingCounts(site audit.SiteRow) string {
	var counts []string
	if site.Critical > 0 {
		counts = append(counts, words.Number(site.Critical)+" critical")
	}
	if site.Warning > 0 {
		counts = append(counts, words.Count(site.Warning, "warning"))
	}
	if site.Notice > 0 {
		counts = append(counts, words.Count(site.Notice, "notice"))
	}
	if !site.Complete {
		counts = append(counts, "audit incomplete")
	}
	return cmp.Or(strings.Join(counts, ", "), "Nothing to act on")
}
