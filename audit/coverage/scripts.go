package coverage

import (
	"cmp"

	"robotaudit/audit/site"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

const renderFix = "Audit where Chromium can run, with --render auto or all. Better still, serve the content in the HTML: most AI crawlers run no scripts."

// shells are the listed pages whose content only their scripts could show, where none of their like was rendered.
func (s subject) shells() []Gap {
	gap := Gap{Kind: ScriptsNotRun, Fix: renderFix}
	for page := range s.Pages() {
		if s.NotSeenReason == "" && page.FoundIn.Has(site.InSitemap|site.InList) && !page.IsPersonal() && s.IsShell(page) && page.Doubt() == "" {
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
		gap := gaps.At(cmp.Or(string(rendered.Problem), rendered.Doubt), Gap{Kind: ScriptsNotRun, Fix: fixForDoubt(rendered)})
		gap.URLs = append(gap.URLs, page)
	}
	for i, gap := range gaps.Values {
		gaps.Values[i].Summary = words.Count(len(gap.URLs), "page") + " could not be judged. " + explainDoubt(gap.URLs[0])
	}
	return gaps.Values
}

func explainDoubt(page *site.URL) string {
	switch rendered := page.Answer.Rendered; {
	case rendered.Problem == store.Withheld:
		return page.Address.Target() + " lacks its content after a request that went unanswered, " + rendered.Doubt + "."
	case rendered.Problem == store.NotRendered:
		return page.Address.Target() + " could not be rendered: " + rendered.Doubt + "."
	default:
		return "Scripts decide what such pages show, and " + rendered.Doubt + "."
	}
}

func fixForDoubt(rendered *site.Rendered) string {
	switch {
	case rendered.IsStale:
		return "Audit the site again."
	case rendered.Problem == store.Withheld:
		return "Let that request through, and add --resume to render these pages again. Allow a POST only if it changes nothing, as a query does not."
	case rendered.Problem == store.NotRendered:
		return "Open these pages in a browser: what hangs or crashes ours may do the same to Google's."
	}
	return "Add --render all and --resume to go on from here."
}

// unreadLinks are the pages that were not rendered, though scripts add links to their like.
func (s subject) unreadLinks() []Gap {
	gap := Gap{Kind: ScriptsNotRun, Fix: fixForDoubt(&site.Rendered{})}
	pages, obstacle := 0, ""
	for _, t := range s.Templates {
		if t.Effects == store.AddsLinks && t.Obstacle != "" {
			pages, obstacle, gap.Addresses = pages+t.Pages-t.Rendered, t.Obstacle, append(gap.Addresses, s.Home.Name.At(t.Pattern).String())
		}
	}
	if pages == 0 {
		return nil
	}
	gap.Summary = "Scripts may add links to " + words.Count(pages, "more page") + ", but " + obstacle + "."
	return []Gap{gap}
}

// unrenderedStart describes a start page with no links, if its scripts may have some.
func (s subject) unrenderedStart(landing *site.URL, isListed bool) *Gap {
	if landing.Doubt() != "" {
		return &Gap{Summary: "The start page has no links until its scripts have run. " + explainDoubt(landing), Fix: fixForDoubt(landing.Answer.Rendered)}
	}
	gap := &Gap{
		Summary: "The start page has scripts and no links, so its links probably exist only after JavaScript runs. " +
			"Most AI crawlers run none, and see as little as this audit did.",
		Fix: renderFix,
	}
	if !isListed {
		gap.Fix += " " + listFix
	}
	return gap
}

// mayHaveMore reports whether a page that was read has scripts whose work is not known.
func mayHaveMore(page *site.URL) bool {
	return page.Answer.HasScript && (page.Answer.Rendered == nil || page.Doubt() != "")
}
