package check

import (
	"slices"
	"strings"

	"robotaudit/audit/site"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/words"
)

func referenceChecks() []Check {
	needs := []need{needPages(), needRobots(), needSight()}
	return []Check{{
		ID: "asset-blocked", Severity: lint.Critical,
		Title: "Open pages need blocked files",
		Explanation: "Search engines draw a page as a browser does. Without its CSS and JavaScript they may see it broken or empty, " +
			"and rank it so. A blocked image stays out of image search.",
		Fix:   "Open the files that public pages load.",
		needs: needs, run: blockedAssets,
	}, {
		ID: "canonical-blocked", Severity: lint.Critical,
		Title: "Canonical or hreflang links point at blocked pages",
		Explanation: "An open page names a closed one as its main version or its translation. " +
			"Search engines cannot read the page that they are told to prefer, and may list neither.",
		Fix:   "Open the target, or point the link at a page that is open.",
		needs: needs, run: blockedCanonicals,
	}, {
		ID: "redirect-blocked", Severity: lint.Warning,
		Title:       "Redirects lead to blocked pages",
		Explanation: "A crawler follows the redirect and is stopped at its end, so the old page's standing passes to nothing.",
		Fix:         "Open the target, or redirect to a page that is open.",
		needs:       needs, run: blockedRedirects,
	}, {
		ID: "redirect-loop", Severity: lint.Warning,
		Title:       "Redirects go round in a loop",
		Explanation: "Neither visitors nor crawlers ever arrive at a page.",
		Fix:         "Make each of these redirect to a page that answers.",
		needs:       []need{needPages(), needSight()}, run: redirectLoops,
	}}
}

// deadEnds groups the closed URLs that open pages refer to in one way, by the rule that closes them.
func (s *subject) deadEnds(as site.Sources) *grouping[ban] {
	var group grouping[ban]
	bansOn := s.bans()
	for _, end := range s.DeadEnds {
		if end.As != as {
			continue
		}
		for _, ban := range bansOn(end.To.Ruling) {
			fromOpenPage := slices.ContainsFunc(s.Engines, func(engine site.Agent) bool {
				return end.To.Ruling.Rule(engine) == ban.rule && end.From.Ruling.Verdict(engine) == site.Allowed
			})
			if fromOpenPage {
				group.add(ban, Mention{URL: end.To, Via: end.From})
			}
		}
	}
	return &group
}

func blockedAssets(s *subject) []Cause {
	describe := func(noun string, severity lint.Severity) func(ban, []Mention) Cause {
		return func(b ban, urls []Mention) Cause {
			cause := s.opening(b, urls, words.Count(len(urls), noun))
			cause.Severity = severity
			// Trackers and widgets close their files on purpose, and pages draw well without them.
			if !b.origin.Name.Related(s.Home.Name) && !anyURL(urls, isStylesheet) || !anyURL(urls, isSitesOwnWork) {
				cause.Severity, cause.edit = lint.Notice, nil
				cause.Fix = "These look like a third party's. They matter only if the page's content needs them."
			}
			return cause
		}
	}
	return slices.Concat(
		s.deadEnds(site.AsResource).causes(describe("CSS or JavaScript file", lint.Critical)),
		s.deadEnds(site.AsMedia).causes(describe("image or media file", lint.Warning)))
}

func blockedCanonicals(s *subject) []Cause {
	return slices.Concat(
		s.deadEnds(site.AsCanonical).causes(func(b ban, urls []Mention) Cause {
			return s.opening(b, urls, words.Count(len(urls), "canonical target"))
		}),
		s.deadEnds(site.AsAlternate).causes(func(b ban, urls []Mention) Cause {
			cause := s.opening(b, urls, words.Count(len(urls), "hreflang target"))
			cause.Severity = lint.Warning
			return cause
		}))
}

func blockedRedirects(s *subject) []Cause {
	return s.deadEnds(site.AsRedirect).causes(func(b ban, urls []Mention) Cause {
		cause := s.opening(b, urls, words.Count(len(urls), "redirect target"))
		switch {
		case slices.ContainsFunc(urls, func(m Mention) bool { return m.Via.Weight > 0 || m.Via == s.Start }):
			cause.Severity = lint.Critical
		case slices.ContainsFunc(urls, func(m Mention) bool { return matters(m.Via) }):
		case !b.origin.Own, !anyURL(urls, func(u *site.URL) bool { return !isUtility(u) }):
			cause.Severity, cause.edit = lint.Notice, nil // as when an account page sends visitors to the login
		}
		return cause
	})
}

func redirectLoops(s *subject) []Cause {
	var group grouping[*site.URL]
	for page := range s.Pages() {
		if !page.Loops() {
			continue
		}
		// The loop is named by its first member in the alphabet, wherever it is entered.
		chain := page.Chain()
		loop := chain[slices.Index(chain, chain[len(chain)-1]):]
		group.add(slices.MinFunc(loop, byAddress), mention(page))
	}
	return group.causes(func(first *site.URL, _ []Mention) Cause {
		var hops []string
		for _, hop := range first.Chain() {
			hops = append(hops, hop.Address.Target())
		}
		return Cause{Summary: "The redirects run " + strings.Join(hops, " → ") + "."}
	})
}

func byAddress(a, b *site.URL) int { return strings.Compare(a.Address.String(), b.Address.String()) }

func isStylesheet(u *site.URL) bool { return strings.HasSuffix(u.Address.Path(), ".css") }

// isSitesOwnWork is false for the scripts that Cloudflare adds under the site's own name.
func isSitesOwnWork(u *site.URL) bool { return !strings.HasPrefix(u.Address.Path(), "/cdn-cgi/") }
