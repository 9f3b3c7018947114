package migrate

import (
	"fmt"

	"robotaudit/audit/check"
	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func hostRules() []rule {
	return []rule{{finding.Info{
		ID: idStagingHost, Severity: finding.Critical, Title: "The new site names its staging host",
		Explanation: "If that goes live, search engines are told that the real pages are on a host that they cannot read.",
		Fix:         "Set the site's address to the live one.",
		Hint: "If the name only follows the host that is asked, pass --accept staging-host. " +
			"If it is the site's final address, give it as --base-url.",
	}, stagingNamed}, {finding.Info{
		ID: "staging-in-files", Severity: finding.Critical, Title: "Files that go live name the staging host",
		Explanation: "The launch's robots.txt and the map go live as they are written, and would send crawlers to a host that they cannot read.",
		Fix:         "Write the live address in its place.",
	}, stagingInFiles}, {finding.Info{
		ID: "local-address", Severity: finding.Critical, Title: "The new site loads files from a developer's machine",
		Explanation: "Nobody else can reach that address, so pages are drawn without them.",
		Fix:         "Build the site for production, with its live address.",
	}, localFiles}, {finding.Info{
		ID: "old-host", Severity: finding.Critical, Title: "The new site names the old domain",
		Explanation: "Its canonicals or sitemaps point back at addresses that redirect to it, so search engines cannot tell which to list.",
		Fix:         "Name the new domain instead.",
	}, oldHostNamed}, {finding.Info{
		ID: "redirect-assumed", Severity: finding.Warning, Title: "The old address's redirects could not be tried",
		Explanation: "It still serves the old site, so this rehearsal takes it to redirect each path to the same path at the new address.",
		Fix:         "Set that redirect up, and check again on launch day.",
		Hint:        "On launch day, add --verify.",
	}, assumedRedirects}}
}

func stagingNamed(j *judge) []check.Cause {
	staging := j.Plan.Staging
	if staging == "" {
		return nil
	}
	var group check.Grouping[store.Naming]
	for _, staged := range j.New.Site.Staged {
		page := j.launch.served[weburl.Restore(staged.URL)]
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
	if !j.New.Site.Run.Draft() {
		causes = append(causes, j.sitemapLinesNaming(staging)...)
	}
	var left []check.AffectedURL // the live site's audit meets these as another host's
	for u := range j.New.Site.URLs() {
		if u.Address.Origin().Site() == staging.Site() {
			left = append(left, check.AffectedURL{URL: u, Via: u.FoundOn})
		}
	}
	return append(causes, sharedCause(left, "the live site loads it from "+staging.Host()+", or leads to it there")...)
}

func stagingInFiles(j *judge) (causes []check.Cause) {
	staging := j.Plan.Staging
	if staging == "" {
		return nil
	}
	if j.New.Site.Run.Draft() {
		causes = j.sitemapLinesNaming(staging)
	}
	if row, found := j.mapTargets[staging.Site()]; found {
		causes = append(causes, check.Cause{Summary: "The map sends visitors to " + staging.Host() + ", first in " + row.Place() + ".", Addresses: []string{row.From.String()}})
	}
	return causes
}

func localFiles(j *judge) []check.Cause {
	var local []check.AffectedURL
	for u := range j.New.Site.URLs() {
		if name := u.Address.Origin().Hostname(); u.Type == site.Asset && (name == "localhost" || name == "127.0.0.1") && name != j.Plan.New.Hostname() {
			local = append(local, check.AffectedURL{URL: u, Via: u.FoundOn})
		}
	}
	return sharedCause(local, "a page loads it from localhost")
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

func assumedRedirects(j *judge) []check.Cause {
	count := 0
	for _, row := range j.Rows {
		if row.assumed {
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
