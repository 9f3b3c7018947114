package check

import (
	"fmt"
	"net/http"
	"slices"

	"robotaudit/audit/fetch"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

func blockedAssets(s *subject) []Cause {
	return slices.Concat(
		s.blockedReferences(site.AsResource, "CSS or JavaScript file", s.weighAssets),
		s.blockedReferences(site.AsCall, "API call", s.weighAssets),
		s.blockedReferences(site.AsMedia, "image or media file", s.weighAssets))
}

// mayMatter reports whether a blocked script, stylesheet or call may be part of what a page shows.
func (s *subject) mayMatter(file *site.URL) bool {
	if cost := s.CostOf(file); len(cost.Undrawn) > 0 || len(cost.Comparisons) > 0 {
		return len(cost.Undrawn) > 0 || cost.Comparisons[0].Harm > finding.Notice || file.IsStylesheet() && s.DrawsPage(file)
	}
	return s.DrawsPage(file) && (!file.FoundIn.Has(site.AsCall) || !file.IsPersonalCall())
}

func (s *subject) weighAssets(cause Cause, b block, urls []AffectedURL) Cause {
	cause.Cost = s.CostOf(urlsOf(urls)...)
	cause.Summary += s.describeCost(cause.Cost, urls)
	if len(cause.Cost.Pages) > 0 && b.origin.Own && !s.Run.Settings.FetchBlocked {
		cause.Hint = "If you manage the site, add --fetch-blocked to see what pages lose without these files."
	}
	noindexed := s.causesOf(siteNoindexed) != nil // as on a staging site, whose faults count all the same
	isOurs, hasStyle := b.origin.Name.Related(s.Home.Name), anyURL(urls, (*site.URL).IsStylesheet)
	isIndexable := func(a AffectedURL) bool { return !a.Via.Noindex(s.Engines) || noindexed && !a.Via.IsUtility() }
	isLacked := func(a AffectedURL) bool { return slices.Contains(a.Via.Answer.Lacks, a.URL) }
	switch {
	case len(cause.Cost.Undrawn) > 0, len(cause.Cost.Comparisons) > 0 && cause.Cost.Comparisons[0].Harm == finding.Critical:
		return s.weighByDependants(cause, urls)
	case b.purpose != public && !hasStyle && len(cause.Cost.Comparisons) > 0:
		cause.downgrade("Nothing needs doing, unless other pages depend on these more.")
	case b.purpose != public && !hasStyle && urls[0].URL.FoundIn.Has(site.AsCall) && isOurs:
		cause.downgrade("These look like calls about the visitor or the visit, which bring no content.")
	case (b.purpose != public || !isOurs && len(cause.Cost.Comparisons) == 0) && !hasStyle:
		cause.downgrade("These look like a third party's. They matter only if the page's content needs them.")
	case !slices.ContainsFunc(urls, isIndexable):
		cause.downgrade("Only pages with a noindex load these, so nothing is lost.")
	case hasStyle && (b.purpose != public || !isOurs):
		cause.Severity, cause.Strict = finding.Warning, finding.Critical
	case !slices.ContainsFunc(urls, isLacked): // an image, or what costs a page a part at most
		cause.Severity = finding.Warning
	case !noindexed:
		return s.weighByDependants(cause, urls)
	}
	return cause
}

func (s *subject) weighByDependants(cause Cause, urls []AffectedURL) Cause {
	weighed := s.costsDependants(cause, impact.Itself, urls, finding.Critical)
	if len(weighed.lost) > 0 || !s.Informed {
		return weighed
	}
	cause.Severity, cause.Strict = finding.Warning, finding.Critical // pages that can be indexed load them, wanted or not
	return cause
}

// describeCost says what rendering showed, if anything, after a space.
func (s *subject) describeCost(cost site.Cost, urls []AffectedURL) string {
	without := " Without " + words.Agree(len(urls), "it, ", "them, ")
	switch {
	case len(cost.Comparisons) > 0 && cost.Comparisons[0].Harm > finding.Notice:
		worst := cost.Comparisons[0]
		return without + pageName(worst.Page) + " " + lossIn(worst) + "." + othersOf(cost.Undrawn, worst.Page)
	case len(cost.Undrawn) > 0:
		return without + pageName(cost.Undrawn[0]) + " is nearly blank for Googlebot." + othersOf(cost.Undrawn, cost.Undrawn[0])
	case anyURL(urls, (*site.URL).IsStylesheet):
	case len(cost.Comparisons) > 0:
		return without + "the pages that were rendered both ways lose no text or link."
	case len(cost.Pages) > 0 && s.mayMatter(urls[0].URL):
		return without + "pages still show text, but may lack some."
	}
	return ""
}

func pageName(page *site.URL) string {
	if page.Address.Target() == "/" {
		return "the home page"
	}
	return words.Clip(page.Address.Target(), 80)
}

func lossIn(c *site.Comparison) string {
	var losses []string
	if text := c.LostText; text > 0 {
		losses = append(losses, words.Percent(text, int(c.With.MainText))+" of its text")
	}
	if links := c.LostLinks; links > 0 {
		losses = append(losses, words.Count(links, "link"))
	}
	if c.GivesUp {
		losses = append(losses, "its place in the index, as its script then redirects or sets a directive")
	}
	return "loses " + words.Series(losses)
}

func othersOf(pages []*site.URL, named *site.URL) string {
	others := len(slices.DeleteFunc(slices.Clone(pages), func(page *site.URL) bool { return page == named }))
	if others == 0 {
		return ""
	}
	return " " + words.Count(others, "other page") + words.Agree(others, " fares", " fare") + " no better."
}

func missingAssets(s *subject) []Cause {
	const stylesheet, script, image = "stylesheet", "script", "image"
	type kind struct {
		status int
		noun   string
	}
	var group Grouping[kind]
	for _, u := range s.Checked {
		noun := script
		if u.IsStylesheet() {
			noun = stylesheet
		} else if IsImage(u) {
			noun = image
		}
		if status := s.Missing[u]; status != 0 && s.DrawsPage(u) && s.NotSeenReason == "" {
			group.Add(kind{status, noun}, affected(u))
		}
	}
	return group.Causes(func(k kind, urls []AffectedURL) Cause {
		answer := fetch.StatusText(k.status)
		if k.status == http.StatusOK {
			answer = "with a web page"
		}
		cause := Cause{Summary: fmt.Sprintf("%s %s %s.", words.Count(len(urls), k.noun), words.Agree(len(urls), "answers", "answer"), answer)}
		if k.noun == image {
			cause.Summary += fmt.Sprintf(" A sample of %s was asked for.", words.Number(imagesAsked(s.Site)))
			cause.Severity = finding.Warning
			if ImagesLeftBehind(s.Site, len(urls)) {
				cause.Strict = finding.Critical
			}
			return cause
		}
		cause = s.costsDependants(cause, impact.Itself, urls, finding.Warning)
		if k.noun == script { // the pages were read without it, and a dead script is most often a forgotten one
			cause.Severity, cause.lost = min(cause.Severity, finding.Warning), nil
		}
		return cause
	})
}

// IsImage reports whether an asset that was asked for is neither a stylesheet nor a script.
func IsImage(asset *site.URL) bool {
	return !asset.IsStylesheet() && !asset.FoundIn.Has(site.AsResource)
}

// ImagesLeftBehind reports whether so many missing images are no stray links, but a folder that was not moved.
func ImagesLeftBehind(s *site.Site, missing int) bool {
	const many = 10
	return missing >= many || 2*missing >= imagesAsked(s)
}

func imagesAsked(s *site.Site) int {
	images, _ := lists.Partition(s.Checked, IsImage)
	return len(images)
}
