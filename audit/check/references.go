package check

import (
	"cmp"
	"slices"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/impact"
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
			Pass:  "the files that pages need are crawlable",
			Explanation: "Search engines draw a page as a browser does. Without its CSS, its JavaScript and the data that this asks for, " +
				"they may see it broken or empty, and rank it so. A blocked image stays out of image search.",
			Fix: "Allow the files that public pages load.",
		},
		requires: requires, needs: slices.Concat(needs, []need{needAssetHosts}), run: blockedAssets,
	}, {
		Info: finding.Info{
			ID: "asset-missing", Severity: finding.Critical,
			Title:       "Pages need files that are missing",
			Pass:        "the main stylesheets and scripts are there",
			Explanation: "Search engines draw a page as a browser does. Without its stylesheets and scripts, they and your visitors may see it broken.",
			Fix:         "Put the files back, or stop loading them.",
		},
		requires: []need{needPages, needSpotChecks}, needs: []need{needSiteSeen}, run: missingAssets,
	}, {
		Info: finding.Info{
			ID: "canonical-blocked", Severity: finding.Critical,
			Title: "Canonical or hreflang links point at blocked pages",
			Pass:  "canonical and hreflang links point at crawlable pages",
			Explanation: "A crawlable page names a blocked one as its main version or its translation. " +
				"Search engines cannot read the page that they are told to prefer, and may list neither.",
			Fix: "Allow the target, or point the link at a page that is crawlable.",
		},
		requires: requires, needs: needs, run: blockedCanonicals,
	}, {
		Info: finding.Info{
			ID: "redirect-blocked", Severity: finding.Warning,
			Title:       "Redirects lead to blocked pages",
			Pass:        "redirects lead to crawlable pages",
			Explanation: "A crawler follows the redirect and is stopped at its end, so the old page's standing passes to nothing.",
			Fix:         "Allow the target, or redirect to a page that is crawlable.",
		},
		requires: requires, needs: needs, run: blockedRedirects,
	}, {
		Info: finding.Info{
			ID: "redirect-loop", Severity: finding.Warning,
			Title:       "Redirects go round in a loop",
			Pass:        "every redirect arrives at a page",
			Explanation: "Neither visitors nor crawlers ever arrive at a page.",
			Fix:         "Make each of these redirect to a page that answers.",
		},
		requires: []need{needPages}, needs: []need{needSiteSeen, needFinish}, run: redirectLoops,
	}}
}

// blockedReferences returns a cause for each rule that blocks URLs which crawlable pages refer to in one way.
func (s *subject) blockedReferences(as site.Sources, noun string, weigh func(Cause, block, []AffectedURL) Cause) []Cause {
	via, leads := map[site.Sources]impact.Via{site.AsRedirect: impact.ByRedirect, site.AsCanonical: impact.ByCanonical}[as]
	var group Grouping[block]
	blocksOn := access.PerRuling(s.blocksOn)
	for _, reference := range s.BlockedReferences {
		if reference.As != as {
			continue
		}
		target := AffectedURL{URL: reference.To, Via: reference.From}
		if leads {
			for _, page := range s.Dependants(via, target.URL) {
				target.inherited += page.Clicks
			}
		}
		for _, b := range blocksOn(reference.To.Ruling) {
			switch {
			case as.Has(site.AsResource|site.AsCall) && !s.mayMatter(target.URL):
				b.purpose = private
			case target.URL.Type != site.Asset && (target.inherited == 0 || target.URL.IsLogin()):
				b.purpose = purposeOf(target.URL)
			}
			if slices.ContainsFunc(s.enginesOf(b), func(engine access.Agent) bool { return reference.From.Ruling.Verdict(engine) == access.Allowed }) {
				group.Add(b, target)
			}
		}
	}
	return group.Causes(func(b block, urls []AffectedURL) Cause {
		return weigh(s.wronglyBlocking(b, urls, words.Count(len(urls), noun)), b, urls)
	})
}

// costsDependants weighs a cause by the wanted pages that need its URLs. Where little
// says which pages are wanted, any may be, so it has at least its usual severity.
func (s *subject) costsDependants(cause Cause, via impact.Via, urls []AffectedURL, usual finding.Severity) Cause {
	cause = s.costs(cause, s.Dependants(via, urlsOf(urls)...))
	cause.Strict = usual
	switch {
	case !s.Informed:
		cause.Severity = max(cause.Severity, usual)
	case cause.lost == nil:
		cause.downgrade(cmp.Or(cause.Fix, "No page that brings clicks or is in the sitemap depends on these, so little is lost."))
	}
	return cause
}

func blockedCanonicals(s *subject) (causes []Cause) {
	for _, as := range []site.Sources{site.AsCanonical, site.AsAlternate} {
		noun := "canonical target"
		if as == site.AsAlternate {
			noun = "hreflang target"
		}
		causes = append(causes, s.blockedReferences(as, noun, func(cause Cause, b block, urls []AffectedURL) Cause {
			switch {
			case b.purpose == personal && s.Dependants(impact.ByCanonical, urlsOf(urls)...) == nil:
				cause.downgrade("A cart, login or account page is rightly blocked, so nothing is lost.")
			case as == site.AsAlternate: // it costs no page
				cause.Severity = finding.Warning
			default:
				return s.costsDependants(cause, impact.ByCanonical, urls, finding.Critical)
			}
			return cause
		})...)
	}
	return causes
}

func blockedRedirects(s *subject) []Cause {
	return s.blockedReferences(site.AsRedirect, "redirect target", func(cause Cause, b block, urls []AffectedURL) Cause {
		switch {
		case s.Dependants(impact.ByRedirect, urlsOf(urls)...) == nil && (!b.origin.Own || allURLs(urls, (*site.URL).IsUtility)):
			cause.downgrade("That is normal for a link to a login, a cart or another site.")
			return cause
		case allURLs(urls, (*site.URL).IsLogin): // allowing it would bring no visits back
			cause.Fix = "These pages send crawlers to a login. Serve them without one if they should be found."
		}
		return s.costsDependants(cause, impact.ByRedirect, urls, finding.Warning)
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
	return group.Causes(func(first *site.URL, urls []AffectedURL) Cause {
		var hops []string
		for _, hop := range first.Chain() {
			hops = append(hops, hop.Address.Target())
		}
		cause := s.costs(Cause{Summary: "The redirects run " + strings.Join(hops, " → ") + "."}, urlsOf(urls))
		cause.Severity = max(cause.Severity, finding.Warning) // visitors meet it too
		return cause
	})
}

func byAddress(a, b *site.URL) int { return strings.Compare(a.Address.String(), b.Address.String()) }
