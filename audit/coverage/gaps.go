package coverage

import (
	"fmt"

	"robotaudit/audit/access"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

func (s subject) earlyEnd() []Gap {
	gap := Gap{Kind: EndedEarly, Hint: "Run the same command with --resume to go on from here."}
	switch s.Run.Ending {
	case store.Finished:
		return nil
	case store.OutOfTime:
		gap.Summary = "The time limit ended the audit"
	case store.Interrupted, store.Unfinished:
		gap.Summary = "The audit was interrupted"
	}
	gap.Addresses = []string{s.Run.StartURL}
	for _, limit := range s.Limits {
		if limit.Kind == store.LimitStopped {
			gap.Summary += ", with " + words.Count(limit.Count, "URL") + " left unvisited"
			gap.Addresses, gap.Unlisted = []string{limit.Example}, limit.Count-1
		}
	}
	gap.Summary += "."
	return []Gap{gap}
}

func (s subject) failedPages() []Gap {
	var gaps lists.Groups[string, Gap] // by what went wrong
	for page := range s.Pages() {
		alreadySaid := s.NotSeenReason != "" && page == s.Landing()
		if page.Answer == nil || page.Answer.Problem == "" || alreadySaid {
			continue
		}
		if page.Answer.Problem != store.NotContacted || s.Run.Kind == store.Folder && s.Owns(page) { // other origins are left out on purpose
			gap := gaps.At(page.Answer.Detail, gapFor(page.Answer.Problem))
			gap.URLs = append(gap.URLs, page)
		}
	}
	for i, gap := range gaps.Values {
		gaps.Values[i].Summary = fmt.Sprintf("%s could not be read in full: %s.", words.Count(len(gap.URLs), "page"), gaps.Keys[i])
	}
	return gaps.Values
}

func gapFor(problem store.Problem) Gap {
	gap := Gap{Kind: PagesFailed}
	switch problem {
	case store.Challenged:
		gap.Hint = challengeHint
	case store.RateLimited:
		gap.Hint = rateHint
	case store.NotContacted:
		gap.Fix = "Audit the deployed site to see these pages."
	case store.TooLarge, store.TooManyLinks:
		gap.Fix = "Split these pages: search engines also stop reading a page past a limit."
	case store.LinkTooLong:
		gap.Fix = "Shorten the long links on these pages: they were not followed."
	default:
		gap.Fix, gap.Hint = "Look at the server's logs for these pages.", "Once they answer, --resume fetches them again."
	}
	return gap
}

func (s subject) unreadSitemaps() (gaps []Gap) {
	for _, sitemap := range s.Sitemaps {
		if sitemap.Problem == "" || sitemap.Problem == store.Unusable || s.NotSeenReason != "" || !s.Home.Known() {
			continue
		}
		gaps = append(gaps, Gap{
			Kind:      SitemapUnread,
			Summary:   fmt.Sprintf("The sitemap %s could not be read in full: %s.", sitemap.URL, sitemap.Detail),
			Fix:       "The pages that only it lists are missing from this audit.",
			Hint:      "Give a copy of the sitemap with --urls.",
			Addresses: []string{sitemap.URL},
		})
	}
	return gaps
}

// unjudgedPages are the site's pages whose robots.txt was not read.
func (s subject) unjudgedPages() []Gap {
	var gaps lists.Groups[*access.Origin, Gap]
	for page := range s.Pages() {
		origin := page.Ruling.Origin
		if origin != s.Home && !origin.Known() && page.IsListed() ||
			origin != s.Home && origin.Own && origin.Robots.Outcome == store.RobotsNotContacted {
			gap := gaps.At(origin, Gap{Kind: OriginUnread, Hint: "If that is the site's real address, audit it there or give it as --base-url."})
			gap.URLs = append(gap.URLs, page)
		}
	}
	for i, origin := range gaps.Keys {
		gaps.Values[i].Summary = fmt.Sprintf("%s on %s could not be judged. Its robots.txt was not read: %s.",
			words.Count(len(gaps.Values[i].URLs), "page"), origin.Name, origin.Robots.Detail)
	}
	return gaps.Values
}
