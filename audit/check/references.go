package check

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/words"
)

func referenceChecks() []Check {
	requires, needs := []need{needPages}, []need{needRobots, needSiteSeen, needFinish}
	return []Check{{
		Info: finding.Info{
			ID: assetBlocked, Severity: finding.Critical,
			Title: "Crawlable pages need blocked files",
			Explanation: "Search engines draw a page as a browser does. Without its CSS and JavaScript they may see it broken or empty, " +
				"and rank it so. A blocked image stays out of image search.",
			Fix: "Allow the files that public pages load.",
		},
		requires: requires, needs: slices.Concat(needs, []need{needAssetHosts}), run: blockedAssets,
	}, {
		Info: finding.Info{
			ID: "canonical-blocked", Severity: finding.Critical,
			Title: "Canonical or hreflang links point at blocked pages",
			Explanation: "A crawlable page names a blocked one as its main version or its translation. " +
				"Search engines cannot read the page that they are told to prefer, and may list neither.",
			Fix: "Allow the target, or point the link at a page that is crawlable.",
		},
		requires: requires, needs: needs, run: blockedCanonicals,
	}, {
		Info: finding.Info{
			ID: "redirect-blocked", Severity: finding.Warning,
			Title:       "Redirects lead to blocked pages",
			Explanation: "A crawler follows the redirect and is stopped at its end, so the old page's standing passes to nothing.",
			Fix:         "Allow the target, or redirect to a page that is crawlable.",
		},
		requires: requires, needs: needs, run: blockedRedirects,
	}, {
		Info: finding.Info{
			ID: "redirect-loop", Severity: finding.Warning,
			Title:       "Redirects go round in a loop",
			Explanation: "Neither visitors nor crawlers ever arrive at a page.",
			Fix:         "Make each of these redirect to a page that answers.",
		},
		requires: []need{needPages}, needs: []need{needSiteSeen, needFinish}, run: redirectLoops,
	}}
}

// blockedReferences returns a cause for each rule that blocks URLs which crawlable pages refer to in one way.
func (s *subject) blockedReferences(as site.Sources, passed map[*site.URL]inheritedClicks, noun string, severity finding.Severity) []Cause {
	var group Grouping[block]
	blocksOn := access.PerRuling(s.blocksOn)
	for _, reference := range s.BlockedReferences {
		if reference.As != as {
			continue
		}
		for _, b := range blocksOn(reference.To.Ruling) {
			if slices.ContainsFunc(s.enginesOf(b), func(engine access.Agent) bool { return reference.From.Ruling.Verdict(engine) == access.Allowed }) {
				group.Add(b, AffectedURL{URL: reference.To, Via: reference.From, inherited: passed[reference.To].clicks})
			}
		}
	}
	return group.Causes(func(b block, urls []AffectedURL) Cause {
		cause := s.wronglyBlocking(b, urls, words.Count(len(urls), noun))
		cause.Severity = severity
		return cause
	})
}

// inheritedClicks is what a URL inherits from the crawlable pages that redirect to it or name it as canonical.
type inheritedClicks struct {
	clicks           int64
	start, inSitemap bool // one of those pages is the start page, or is in the sitemap
}

// inherited credits the start page, and each page with clicks or in the sitemap, to the first blocked URL among its targets.
func (s *subject) inherited(targets func(*site.URL) []*site.URL) map[*site.URL]inheritedClicks {
	passed := map[*site.URL]inheritedClicks{}
	for page := range s.Pages() {
		if page.Answer == nil || !page.IsWanted() && page != s.Start || s.blocked(page) {
			continue
		}
		chain := targets(page)
		if i := slices.IndexFunc(chain, s.blocked); i >= 0 {
			was := passed[chain[i]]
			passed[chain[i]] = inheritedClicks{was.clicks + page.Clicks, was.start || page == s.Start, was.inSitemap || page.FoundIn.Has(site.InSitemap)}
		}
	}
	return passed
}

func blockedAssets(s *subject) []Cause {
	staging := s.causesOf(siteNoindexed) != nil
	causes := slices.Concat(
		s.blockedReferences(site.AsResource, nil, "CSS or JavaScript file", finding.Critical),
		s.blockedReferences(site.AsMedia, nil, "image or media file", finding.Warning))
	for i, cause := range causes {
		switch {
		// Trackers and widgets block their files on purpose, and pages draw well without them.
		case !cause.Origin.Name.Related(s.Home.Name) && !anyURL(cause.URLs, isStylesheet), allURLs(cause.URLs, isHostsScript):
			causes[i].downgrade("These look like a third party's. They matter only if the page's content needs them.")
		case !staging && !slices.ContainsFunc(cause.URLs, func(a AffectedURL) bool { return !a.Via.Noindex(s.Engines) }):
			causes[i].downgrade("Only pages with a noindex load these, so nothing is lost.")
		}
	}
	return causes
}

func blockedCanonicals(s *subject) []Cause {
	passed := s.inherited(func(page *site.URL) []*site.URL {
		if page.Answer.Canonical == nil {
			return nil
		}
		return []*site.URL{page.Answer.Canonical}
	})
	causes := slices.Concat(
		s.blockedReferences(site.AsCanonical, passed, "canonical target", finding.Critical),
		s.blockedReferences(site.AsAlternate, nil, "hreflang target", finding.Warning))
	for i, cause := range causes {
		if allURLs(cause.URLs, func(u *site.URL) bool { return u.IsPersonal() && passed[u] == inheritedClicks{} }) {
			causes[i].downgrade("A cart, login or account page is rightly blocked, so nothing is lost.")
		}
	}
	return causes
}

func blockedRedirects(s *subject) []Cause {
	passed := s.inherited((*site.URL).Chain)
	causes := s.blockedReferences(site.AsRedirect, passed, "redirect target", finding.Warning)
	for i, cause := range causes {
		if allURLs(cause.URLs, (*site.URL).IsLogin) { // allowing it would bring no visits back
			causes[i].repair, causes[i].Fix = nil, "These pages send crawlers to a login. Serve them without one if they should be found."
		}
		switch {
		case anyURL(cause.URLs, func(u *site.URL) bool { return passed[u].clicks > 0 || passed[u].start }):
			causes[i].Severity = finding.Critical
		case anyURL(cause.URLs, func(u *site.URL) bool { return passed[u].inSitemap }):
		case !cause.Origin.Own, allURLs(cause.URLs, (*site.URL).IsUtility):
			causes[i].downgrade("That is normal for a link to a login, a cart or another site.")
		}
	}
	return causes
}

func redirectLoops(s *subject) []Cause {
	var group Grouping[*site.URL]
	for page := range s.Pages() {
		if !page.Loops() {
			continue
		}
		// The loop is named by its first member in the alphabet, wherever it is entered.
		chain := page.Chain()
		loop := chain[slices.Index(chain, chain[len(chain)-1]):]
		group.Add(slices.MinFunc(loop, byAddress), affected(page))
	}
	return group.Causes(func(first *site.URL, _ []AffectedURL) Cause {
		var hops []string
		for _, hop := range first.Chain() {
			hops = append(hops, hop.Address.Target())
		}
		return Cause{Summary: "The redirects run " + strings.Join(hops, " → ") + "."}
	})
}

func byAddress(a, b *site.URL) int { return strings.Compare(a.Address.String(), b.Address.String()) }

func isStylesheet(u *site.URL) bool { return strings.HasSuffix(u.Address.Path(), ".css") }

// Scripts that hosts add under the site's own name, for checkout, analytics and bot protection.
var hostsScript = regexp.MustCompile(`^/(cdn-cgi|checkouts|cdn/wpm|wpm@[^/]*|web-pixels[^/]*|akam|_vercel)/`)

func isHostsScript(u *site.URL) bool { return hostsScript.MatchString(u.Address.Path()) }
