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
	needs := []need{needPages(), needRobots(), needSiteSeen(), needFinish()}
	return []Check{{
		Info: finding.Info{
			ID: assetBlocked, Severity: finding.Critical,
			Title: "Crawlable pages need blocked files",
			Explanation: "Search engines draw a page as a browser does. Without its CSS and JavaScript they may see it broken or empty, " +
				"and rank it so. A blocked image stays out of image search.",
			Fix: "Allow the files that public pages load.",
		},
		needs: slices.Concat(needs, []need{needAssetHosts()}), run: blockedAssets,
	}, {
		Info: finding.Info{
			ID: "canonical-blocked", Severity: finding.Critical,
			Title: "Canonical or hreflang links point at blocked pages",
			Explanation: "A crawlable page names a blocked one as its main version or its translation. " +
				"Search engines cannot read the page that they are told to prefer, and may list neither.",
			Fix: "Allow the target, or point the link at a page that is crawlable.",
		},
		needs: needs, run: blockedCanonicals,
	}, {
		Info: finding.Info{
			ID: "redirect-blocked", Severity: finding.Warning,
			Title:       "Redirects lead to blocked pages",
			Explanation: "A crawler follows the redirect and is stopped at its end, so the old page's standing passes to nothing.",
			Fix:         "Allow the target, or redirect to a page that is crawlable.",
		},
		needs: needs, run: blockedRedirects,
	}, {
		Info: finding.Info{
			ID: "redirect-loop", Severity: finding.Warning,
			Title:       "Redirects go round in a loop",
			Explanation: "Neither visitors nor crawlers ever arrive at a page.",
			Fix:         "Make each of these redirect to a page that answers.",
		},
		needs: []need{needPages(), needSiteSeen(), needFinish()}, run: redirectLoops,
	}}
}

// blockedReferences groups the closed URLs that open pages refer to in one way, by the rule that closes them.
func (s *subject) blockedReferences(as site.Sources, passed map[*site.URL]inheritedClicks) *Grouping[block] {
	var group Grouping[block]
	blocksOn := s.blocks()
	for _, end := range s.BlockedReferences {
		if end.As != as {
			continue
		}
		for _, ban := range blocksOn(end.To.Ruling) {
			if slices.ContainsFunc(s.boundBy(ban), func(engine access.Agent) bool { return end.From.Ruling.Verdict(engine) == access.Allowed }) {
				group.Add(ban, AffectedURL{URL: end.To, Via: end.From, inherited: passed[end.To].clicks})
			}
		}
	}
	return &group
}

// An inheritedClicks is what a URL inherits from the open pages that hand over to it.
type inheritedClicks struct {
	clicks           int64
	start, inSitemap bool // one of them is
}

// inherited follows each page that matters to the first closed URL among its heirs.
func (s *subject) inherited(targets func(*site.URL) []*site.URL) map[*site.URL]inheritedClicks {
	passed := map[*site.URL]inheritedClicks{}
	for page := range s.Pages() {
		if page.Answer == nil || !page.IsWanted() && page != s.Start || s.blocked(page) {
			continue
		}
		line := targets(page)
		if i := slices.IndexFunc(line, s.blocked); i >= 0 {
			was := passed[line[i]]
			passed[line[i]] = inheritedClicks{was.clicks + page.Clicks, was.start || page == s.Start, was.inSitemap || page.FoundIn.Has(site.InSitemap)}
		}
	}
	return passed
}

func blockedAssets(s *subject) []Cause {
	staging := s.causesOf(siteNoindexed) != nil
	describe := func(noun string, severity finding.Severity) func(block, []AffectedURL) Cause {
		return func(b block, urls []AffectedURL) Cause {
			cause := s.wronglyBlocking(b, urls, words.Count(len(urls), noun))
			cause.Severity = severity
			switch {
			// Trackers and widgets close their files on purpose, and pages draw well without them.
			case !b.origin.Name.Related(s.Home.Name) && !anyURL(urls, isStylesheet), allURLs(urls, isHostsScript):
				cause.downgrade("These look like a third party's. They matter only if the page's content needs them.")
			case !staging && !slices.ContainsFunc(urls, func(m AffectedURL) bool { return !m.Via.Noindex(s.Engines) }):
				cause.downgrade("Only pages with a noindex load these, so nothing is lost.")
			}
			return cause
		}
	}
	return slices.Concat(
		s.blockedReferences(site.AsResource, nil).Causes(describe("CSS or JavaScript file", finding.Critical)),
		s.blockedReferences(site.AsMedia, nil).Causes(describe("image or media file", finding.Warning)))
}

func blockedCanonicals(s *subject) []Cause {
	passed := s.inherited(func(page *site.URL) []*site.URL {
		if page.Answer.Canonical == nil {
			return nil
		}
		return []*site.URL{page.Answer.Canonical}
	})
	describe := func(noun string, severity finding.Severity) func(block, []AffectedURL) Cause {
		return func(b block, urls []AffectedURL) Cause {
			cause := s.wronglyBlocking(b, urls, words.Count(len(urls), noun))
			cause.Severity = severity
			if allURLs(urls, func(u *site.URL) bool { return u.IsPersonal() && passed[u] == inheritedClicks{} }) {
				cause.downgrade("A cart, login or account page is rightly blocked, so nothing is lost.")
			}
			return cause
		}
	}
	return slices.Concat(
		s.blockedReferences(site.AsCanonical, passed).Causes(describe("canonical target", finding.Critical)),
		s.blockedReferences(site.AsAlternate, nil).Causes(describe("hreflang target", finding.Warning)))
}

func blockedRedirects(s *subject) []Cause {
	passed := s.inherited((*site.URL).Chain)
	return s.blockedReferences(site.AsRedirect, passed).Causes(func(b block, urls []AffectedURL) Cause {
		cause := s.wronglyBlocking(b, urls, words.Count(len(urls), "redirect target"))
		if allURLs(urls, (*site.URL).IsLogin) { // opening it would bring nothing back
			cause.repair, cause.Fix = nil, "These pages send crawlers to a login. Serve them without one if they should be found."
		}
		switch {
		case anyURL(urls, func(u *site.URL) bool { return passed[u].clicks > 0 || passed[u].start }):
			cause.Severity = finding.Critical
		case anyURL(urls, func(u *site.URL) bool { return passed[u].inSitemap }):
		case !b.origin.Own, allURLs(urls, (*site.URL).IsUtility):
			cause.downgrade("That is normal for a link to a login, a cart or another site.")
		}
		return cause
	})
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
