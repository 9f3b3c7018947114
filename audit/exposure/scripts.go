package exposure

import (
	"cmp"
	"slices"

	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// Scripts says how much of a site is there only for crawlers that run them.
type Scripts struct {
	Templates []Template // those that were rendered, with the most left to scripts first
	Unable    []string   // the AI crawlers judged that may crawl some page, and are not known to run scripts
}

// A Template is pages of one kind, and what scripts add to those that were rendered.
type Template struct {
	Pattern  string     `json:"pattern"`
	Example  weburl.URL `json:"example"`
	Pages    int        `json:"pages"`
	Rendered int        `json:"rendered"`
	// The percentages that exist only after scripts run.
	Text  int `json:"script_text_percent"`
	Links int `json:"script_links_percent"`
}

// scriptsOf joins the templates of one pattern that scripts treat alike.
func scriptsOf(s *site.Site, uses []Use) (scripts Scripts) {
	type kind struct {
		pattern string
		effects store.Effects
	}
	var alike lists.Groups[kind, site.Template]
	for _, t := range s.Templates {
		if t.Rendered > 0 {
			sum := alike.At(kind{t.Pattern, t.Effects}, site.Template{Pattern: t.Pattern, Example: t.Example})
			sum.Pages, sum.Rendered, sum.Text, sum.Links = sum.Pages+t.Pages, sum.Rendered+t.Rendered, sum.Text.Plus(t.Text), sum.Links.Plus(t.Links)
		}
	}
	for _, t := range alike.Values {
		scripts.Templates = append(scripts.Templates, Template{t.Pattern, t.Example.Address, t.Pages, t.Rendered, t.Text.Percent(), t.Links.Percent()})
	}
	slices.SortStableFunc(scripts.Templates, func(a, b Template) int { return cmp.Or(b.Text/10-a.Text/10, b.Pages-a.Pages) })
	for _, use := range uses {
		for _, row := range use.Rows {
			if row.Allowed > 0 && row.Agent.Kind != agents.ControlToken && !row.Agent.RunsJavaScript {
				scripts.Unable = lists.AppendNew(scripts.Unable, row.Agent.Token)
			}
		}
	}
	return scripts
}
