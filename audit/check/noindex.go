package check

import (
	"fmt"

	"robotaudit/audit/access"
	"robotaudit/audit/impact"
	"robotaudit/audit/site"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// representsSite is true of the wanted pages or, where little says which those are, of all but the utility pages.
func (s *subject) representsSite(page *site.URL) bool {
	return s.Wants(page) || !s.Informed && !page.IsUtility()
}

// isNoindexed reports whether nearly all the site has a noindex. A wiki's special pages may outnumber its articles.
func (s *subject) isNoindexed() bool {
	read, noindexed := 0, 0
	for page := range s.Pages() {
		if page.OK() && s.Owns(page) && s.representsSite(page) {
			read++
			if page.Noindex(s.Engines) {
				noindexed++
			}
		}
	}
	return s.NotSeenReason == "" && noindexed > 1 && noindexed >= read-read/10 && (s.Informed || s.Landing().Noindex(s.Engines))
}

func siteNoindex(s *subject) []Cause {
	home, whole := s.Landing(), s.isNoindexed()
	startToo := home.OK() && home.Noindex(s.Engines) && !home.IsLogin() && (home != s.Start || home.Address.Target() == "/")
	if !whole && !startToo {
		return nil
	}
	var urls []AffectedURL
	for page := range s.Pages() {
		if (page == s.Start || page == home) && startToo || whole && page.Answer != nil && impact.Follow(s.Site, page).Reason == impact.Noindex && s.representsSite(page) {
			urls = append(urls, affected(page))
		}
	}
	return []Cause{describe(urls, func(urls []AffectedURL) Cause {
		whom := s.onlyEngine(urls)
		if anyURL(urls, s.hasNoindexByScript) {
			whom += ", added by a script"
		}
		if whole {
			return Cause{Summary: fmt.Sprintf("All or nearly all of the pages read have a noindex%s (%s).", whom, words.Count(len(urls), "page")), lost: urlsOf(urls)}
		}
		return Cause{Summary: "The start page has a noindex" + whom + "."}
	})}
}

// onlyEngine reads as " for bingbot" if the pages' noindex speaks to one search engine alone.
func (s *subject) onlyEngine(urls []AffectedURL) string {
	engines, _ := lists.Partition(s.Engines, func(engine access.Agent) bool {
		return anyURL(urls, func(u *site.URL) bool { return u.Noindex([]access.Agent{engine}) })
	})
	if len(engines) != 1 {
		return ""
	}
	return " for " + engines[0].Token
}

func hiddenNoindex(s *subject) []Cause {
	hidden := func(u *site.URL, b block) bool { return u.Noindex(s.Engines) && u.Noindex(s.enginesOf(b)) }
	return s.byBlock(hidden).Causes(func(b block, urls []AffectedURL) Cause {
		cause := s.wronglyBlocking(b, urls, words.Count(len(urls), "page")+" with a noindex")
		if b.purpose != public || allURLs(urls, func(u *site.URL) bool { return u.IsUtility() && u.Clicks == 0 }) {
			cause.downgrade("Carts, logins and filters often have both. Allow them only if they show in search results.")
		}
		return cause
	})
}

func (s *subject) hasNoindexByScript(page *site.URL) bool {
	return page.Noindex(s.Engines) && !(&site.URL{Answer: page.RawAnswer()}).Noindex(s.Engines)
}
