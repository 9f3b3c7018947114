package migrate

import (
	"fmt"

	"robotaudit/audit/check"
	"robotaudit/audit/migrate/redirects"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func hostRules() []rule {
	return []rule{{finding.Info{
		ID: "staging-host", Severity: finding.Critical, Title: "The new site names its staging host",
		Explanation: "If that goes live, search engines are told that the real pages are on a host that they cannot read.",
		Fix: "Set the site's address to the live one. If the name only follows the host that is asked, pass --accept staging-host. " +
			"If it is the site's final address, give it as --base-url.",
	}, stagingNamed}, {finding.Info{
		ID: "old-host", Severity: finding.Critical, Title: "The new site names the old domain",
		Explanation: "Its canonicals or sitemaps point back at addresses that redirect to it, so search engines cannot tell which to list.",
		Fix:         "Name the new domain instead.",
	}, oldHostNamed}, {finding.Info{
		ID: "canonical-elsewhere", Severity: finding.Critical, Title: "New pages name another page as canonical",
		Explanation: "An old URL arrives at a page that asks for a different one to be listed in its place.",
		Fix:         "Make each page its own canonical, or redirect the old URL to the page that is meant.",
	}, badCanonicals}, {finding.Info{
		ID: "redirect-assumed", Severity: finding.Warning, Title: "The old address's redirects could not be tried",
		Explanation: "It still serves the old site, so this rehearsal takes it to redirect each path to the same path at the new address.",
		Fix:         "Set that redirect up, and run again with --verify on launch day.",
	}, assumedRedirects}}
}

func stagingNamed(j *judge) []check.Cause {
	staging := weburl.Origin(j.New.Site.Run.Source)
	if staging == "" || j.isFolder() || staging.Site() == j.Plan.New.Site() {
		return nil // there is no staging host
	}
	var group check.Grouping[store.Naming]
	for _, staged := range j.New.Site.Staged {
		page := j.launch.pages[weburl.Restore(staged.URL)]
		if page == nil { // a sitemap
			page = &site.URL{Address: weburl.Restore(staged.URL)}
		}
		group.Add(staged.As, check.AffectedURL{URL: page})
	}
	causes := group.Causes(func(as store.Naming, urls []check.AffectedURL) check.Cause {
		noun, place, severity := "page", string(as)+" links", finding.Critical
		switch as {
		case store.InSitemapEntry:
			noun, place = "sitemap", "entries"
		case store.InLink:
			place, severity = "links or assets", finding.Notice // most often made from the host that was asked
		}
		return check.Cause{Severity: severity, Summary: fmt.Sprintf("%s %s %s in %s.",
			words.Count(len(urls), noun), words.Agree(len(urls), "names", "name"), staging.Host(), place)}
	})
	for _, row := range j.Plan.Map.Rows {
		if row.To.Origin().Site() == staging.Site() {
			causes = append(causes, check.Cause{Summary: "The map sends visitors to " + staging.Host() + ", first in " + row.Place + ".", Addresses: []string{row.From.String()}})
			break
		}
	}
	return append(causes, j.sitemapLinesNaming(staging)...)
}

func (j *judge) sitemapLinesNaming(origin weburl.Origin) (causes []check.Cause) {
	home := j.New.Site.Home
	for _, text := range home.File.Sitemaps() {
		if address, err := weburl.Parse(text); err == nil && address.Origin().Site() == origin.Site() {
			causes = append(causes, check.Cause{Summary: "robots.txt names the sitemap " + address.String() + ".", Addresses: []string{home.Name.RobotsTxt().String()}})
		}
	}
	return causes
}

func oldHostNamed(j *judge) []check.Cause {
	if !j.Plan.ChangesDomain() {
		return nil
	}
	isOld := func(u *site.URL) bool { return u != nil && u.Address.Origin().Site() == j.Plan.Old.Site() }
	var canonicals, entries []check.AffectedURL
	for page := range j.New.Site.Pages() {
		if page.OK() && j.New.Site.Owns(page) && isOld(page.Answer.Canonical) {
			canonicals = append(canonicals, check.AffectedURL{URL: page})
		} else if isOld(page) && page.FoundIn.Has(site.InSitemap) {
			entries = append(entries, check.AffectedURL{URL: page})
		}
	}
	// A sitemap of old URLs, kept for a while, is how Google suggests that a move be announced.
	causes := j.sitemapLinesNaming(j.Plan.Old)
	if entries != nil {
		causes = append(causes, check.Cause{Summary: "Its sitemaps list " + words.Count(len(entries), "URL") + " on " + j.Plan.Old.Host() + ".", URLs: entries})
	}
	for i := range causes {
		causes[i].Severity = finding.Warning
	}
	return append(causes, sharedCause(canonicals, "its canonical is on "+j.Plan.Old.Host())...)
}

// A badCanonical is one way for a canonical to be wrong.
type badCanonical struct {
	clause   string
	severity finding.Severity
}

func badCanonicals(j *judge) []check.Cause {
	var group check.Grouping[badCanonical]
	for _, row := range j.Rows {
		if (row.Outcome == OK || row.Outcome == Redirected) && row.Reason == "" && !row.toHome && row.end != nil && row.end.OK() {
			if how := j.canonicalFault(row); how.clause != "" {
				group.Add(how, row.affected())
			}
		}
	}
	return group.Causes(func(how badCanonical, urls []check.AffectedURL) check.Cause {
		return check.Cause{Severity: how.severity, Summary: each(urls, "it arrives at a page whose canonical is "+how.clause)}
	})
}

func (j *judge) canonicalFault(row Row) badCanonical {
	canonical := row.end.Answer.Canonical
	if canonical == nil || redirects.Same(canonical.Address, row.Target) || !j.New.Site.Owns(row.end) {
		return badCanonical{}
	}
	if j.Plan.ChangesDomain() && canonical.Address.Origin().Site() == j.Plan.Old.Site() {
		return badCanonical{} // reported as old-host
	}
	var was *site.URL // the canonical today, if it is another page
	if before := j.today.follow(row.URL); before.arrives() && before.answer().Canonical != before.end {
		was = before.answer().Canonical
	}
	onward := j.launch.follow(canonical.Address)
	switch {
	case was != nil && was.Address == canonical.Address && !isGone(onward.status()):
		return badCanonical{}
	case !j.New.Site.Owns(canonical):
		return badCanonical{"a page on " + canonical.Address.Origin().Host(), finding.Critical}
	case isGone(onward.status()) || onward.loops:
		return badCanonical{"a page that does not work", finding.Critical}
	case was != nil || canonical.Address.Path() == row.Target.Path() && (j.Old == nil || canonical.Address.Path() != "/"):
		return badCanonical{}
	case onward.end == row.end:
		return badCanonical{"an address that redirects back to it", finding.Warning}
	case sameName(canonical.Address, row.Target) || j.launch.isHome(row.Target, weburl.URL{}) || indexName.MatchString(row.Target.Path()):
		return badCanonical{}
	case j.launch.isHome(canonical.Address, weburl.URL{}) && row.Target.Path() != "/":
		return badCanonical{"the home page", finding.Critical}
	}
	return badCanonical{"a different page", finding.Warning}
}

func assumedRedirects(j *judge) []check.Cause {
	count := 0
	for _, row := range j.Rows {
		if row.Assumed {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []check.Cause{{
		Summary:   fmt.Sprintf("%s must redirect to %s, for %s.", j.Plan.Old, j.Plan.New, words.Count(count, "old URL")),
		Addresses: []string{string(j.Plan.Old)}, Unlisted: count - 1,
	}}
}
