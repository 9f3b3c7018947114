package coverage

import (
	"cmp"
	"net/http"
	"strings"

	"robotaudit/audit/site"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

const (
	serveFix   = "Serve content and links in the HTML: most AI crawlers run no scripts."
	renderHint = "To see the pages as Google does, audit where Chromium can run, with --render auto or all."
)

// shells are the listed pages whose content only their scripts could show, where none of their like was rendered.
func (s subject) shells() []Gap {
	gap := Gap{Kind: ScriptsNotRun, Fix: serveFix, Hint: renderHint}
	for page := range s.Pages() {
		if s.NotSeenReason == "" && page.IsListed() && !page.IsPersonal() && s.IsShell(page) && page.Doubt() == "" {
			gap.URLs = append(gap.URLs, page)
		}
	}
	if gap.URLs == nil {
		return nil
	}
	gap.Summary = words.Count(len(gap.URLs), "listed page") + words.Agree(len(gap.URLs), " has", " have") + " scripts and no text, and scripts were not run."
	return []Gap{gap}
}

// doubtfulPages are those whose scripts matter, and did not run as they would for Googlebot.
func (s subject) doubtfulPages() []Gap {
	var gaps lists.Groups[string, Gap]
	for page := range s.Pages() {
		if page.Doubt() == "" || page.IsPersonal() || s.Blocks(page) || page.IfAllowed != site.Unchecked || page == s.Landing() && s.NotSeenReason != "" {
			continue
		}
		rendered := page.Answer.Rendered
		gap := gaps.At(cmp.Or(string(rendered.Problem), rendered.Doubt), Gap{Kind: ScriptsNotRun, Hint: hintForDoubt(rendered)})
		gap.URLs = append(gap.URLs, page)
	}
	for i, gap := range gaps.Values {
		gaps.Values[i].Summary = words.Count(len(gap.URLs), "page") + " could not be judged. " + explainDoubt(gap.URLs[0])
	}
	return gaps.Values
}

func explainDoubt(page *site.URL) string {
	switch rendered := page.Answer.Rendered; rendered.Problem {
	case store.Withheld:
		return page.Address.Target() + " lacks its content, and went without " + rendered.Doubt + "."
	case store.NotRendered:
		return page.Address.Target() + " could not be rendered: " + rendered.Doubt + "."
	default:
		return "Scripts decide what such pages show, and " + rendered.Doubt + "."
	}
}

func hintForDoubt(rendered *site.Rendered) string {
	switch {
	case rendered.IsStale:
		return "Audit the site again."
	case rendered.Problem == store.Withheld && strings.HasPrefix(rendered.Doubt, http.MethodPost):
		return "If that request only reads, as a GraphQL query does, allow it with --allow-post PATTERN."
	case rendered.Problem == store.Withheld:
		return "Let that request through, and add --resume."
	case rendered.Problem == store.NotRendered:
		return "Open these pages in a browser: what hangs or crashes ours may do the same to Google's."
	}
	return rendered.Obstacle.Hint()
}

// unreadLinks are the pages that were not rendered, though scripts add links to their like.
func (s subject) unreadLinks() []Gap {
	gap := Gap{Kind: ScriptsNotRun, Hint: s.Obstacle().Hint()}
	pages := 0
	for _, t := range s.Templates {
		if t.Effects == store.AddsLinks && t.Obstacle != "" {
			pages, gap.Addresses = pages+t.Pages-t.Rendered, append(gap.Addresses, t.Example.Address.String())
		}
	}
	if pages == 0 {
		return nil
	}
	gap.Summary = "Scripts may add links to " + words.Count(pages, "more page") + ", but " + s.Obstacle().Clause() + "."
	return []Gap{gap}
}

// unrenderedStart describes a start page with no links, if its scripts may have some.
func (s subject) unrenderedStart(landing *site.URL, hasList bool) *Gap {
	if landing.Doubt() != "" {
		return &Gap{Summary: "The start page has no links until its scripts have run. " + explainDoubt(landing), Hint: hintForDoubt(landing.Answer.Rendered)}
	}
	gap := &Gap{
		Summary: "The start page has scripts and no links, so its links probably exist only after JavaScript runs. " +
			"Most AI crawlers run none, and see as little as this audit did.",
		Fix: serveFix, Hint: renderHint,
	}
	if !hasList {
		gap.Hint += " " + listHint
	}
	return gap
}

// mayHaveMore reports whether a page that was read has scripts whose work is not known.
func mayHaveMore(page *site.URL) bool {
	return page.Answer.HasScript && (page.Answer.Rendered == nil || page.Doubt() != "")
}
