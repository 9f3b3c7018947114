package coverage

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"

	"robotaudit/audit/crawl"
	"robotaudit/audit/fetch"
	"robotaudit/audit/site"
	"robotaudit/store"
)

const (
	challengeHint = "Let robotaudit through the bot protection, by its address or by a secret header given with --header."
	loginHint     = "Give credentials with ROBOTAUDIT_AUTH=user:password, --cookie or --header. " +
		"They go only to the address that you audit, so give the final one, with https and www as the site has them."
	redirectHint = "If the site needs a cookie, give it with --cookie."
	listHint     = "Give the site's pages with --sitemap or --urls."
	onePageHint  = listHint + " A site of one page passes once that page is listed."
	rateHint     = "Audit again more slowly, with --rate 1, and add --resume to keep what was seen."
)

// notSeen says why the audit saw next to nothing, or is nil. Such a run has few
// findings, and must not pass for a clean one. It failed if the site could not
// be had at all, rather than having little to show a crawler.
func (s subject) notSeen() (gap *Gap, failed bool) {
	if !s.Home.Known() && !s.Run.Settings.FetchBlocked {
		return nil, true // robots-unreachable reports this
	}
	landing := s.Landing()
	if landing == nil {
		if s.AnyPage(func(*site.URL) bool { return true }) || s.Run.Ending != store.Finished {
			return nil, false
		}
		return &Gap{Summary: "No sitemap gave any URL, so nothing was judged.", Hint: listHint, Addresses: []string{s.Run.StartURL}}, true
	}
	refusal := cmp.Or(s.startRefused(landing), s.mostlyRefused())
	if refusal == nil && s.IsGated {
		return &Gap{
			Summary: "The site answers with its start page at any address, as a holding page or an age gate does, and shows no other content.",
			Hint:    "Audit again once the site is open, or give the gate's cookie with --cookie. " + onePageHint,
			URLs:    []*site.URL{landing},
		}, false
	}
	gap = cmp.Or(refusal, s.noLinks(landing))
	if gap == nil {
		return nil, false
	}
	if gap.URLs == nil {
		gap.URLs = []*site.URL{landing}
	}
	if refusal == nil && gap.Kind == SiteNotSeen && !s.readNothing() {
		gap.Kind = LinksNotSeen
	}
	return gap, refusal != nil
}

// startRefused describes a start page that could not be had.
func (s subject) startRefused(landing *site.URL) *Gap {
	behindLogin := &Gap{Summary: fmt.Sprintf("The site is behind a login: the start page leads to %s.", landing.Address), Hint: loginHint}
	switch answer := landing.Answer; {
	case s.Start.Loops():
		return &Gap{Summary: "The start page redirects in a loop.", Fix: "Fix the redirects.", Hint: redirectHint}
	case !s.Owns(landing), landing != s.Start && !landing.Ruling.Origin.Known():
		return &Gap{
			Summary: fmt.Sprintf("The start page redirects to %s, which is outside this audit.", landing.Address),
			Hint:    "If the site has moved, audit it there. If that is a login page: " + loginHint,
		}
	case landing != s.Start && landing.IsLogin():
		return behindLogin
	case answer == nil && len(s.Start.Chain()) > crawl.MaxRedirects:
		return &Gap{Summary: "The start page redirects without end.", Fix: "Fix the redirects.", Hint: redirectHint}
	case answer == nil:
		return nil
	case answer.Problem == store.Challenged:
		return &Gap{Summary: "The start page could not be read: " + answer.Detail + ".", Hint: challengeHint}
	case answer.Status == http.StatusUnauthorized, answer.Status == http.StatusForbidden:
		return &Gap{Summary: "The site refused the crawler: its start page answers " + fetch.StatusText(answer.Status) + ".", Hint: loginHint}
	case answer.Status == 0:
		return &Gap{Summary: "The start page could not be read: " + answer.Detail + ".", Fix: "Check that the site is up, and audit again."}
	case answer.Status/100 != 2 && answer.Redirect == nil:
		return &Gap{Summary: "The start page answers " + fetch.StatusText(answer.Status) + ".", Fix: "Check the address, or start from a page that works."}
	case answer.HasPassword && s.onlyLogin(landing):
		return behindLogin
	}
	return nil
}

// onlyLogin tells a start page that is a login form from one with a login box
// in its header, which the site's ordinary pages have too.
func (s subject) onlyLogin(landing *site.URL) bool {
	// A login page links to a few others, such as a password reset and the terms.
	const besideLogin = 4
	boxes := s.countPages(func(u *site.URL) bool { return u != landing && wasRead(u) && u.Answer.HasPassword && !u.IsUtility() })
	return boxes < 2 && s.countPages(wasRead) <= besideLogin
}

// mostlyRefused describes a site that let the crawler in and then turned most requests away.
func (s subject) mostlyRefused() *Gap {
	var challenged, refused []*site.URL
	for page := range s.Pages() {
		switch answer := page.Answer; {
		case answer == nil, page.IsUndrawn(): // a login form may be an app's way of failing
		case answer.Problem == store.Challenged:
			challenged = append(challenged, page)
		case answer.Status == http.StatusUnauthorized, answer.Status == http.StatusForbidden, leadsToLogin(page), page.OK() && !wasRead(page):
			if !page.IsUtility() { // an account page is meant to be refused
				refused = append(refused, page)
			}
		}
	}
	const fewest = 5
	switch read := s.countPages(wasRead); {
	case len(challenged) > read:
		return &Gap{Summary: "A bot challenge answered instead of most pages.", Hint: challengeHint, URLs: challenged}
	case len(refused) >= fewest && len(refused) > 2*read:
		return &Gap{Summary: "Most pages are behind a login, or were refused to the crawler.", Hint: loginHint, URLs: refused}
	}
	return nil
}

func leadsToLogin(page *site.URL) bool {
	return page.Answer.Redirect != nil && page.Destination().IsLogin()
}

// noLinks describes a start page from which a crawler gets no further.
func (s subject) noLinks(landing *site.URL) *Gap {
	hasList := s.AnyPage((*site.URL).IsListed)
	switch answer := landing.Answer; {
	case answer == nil && len(s.Limits) == 0 && s.Run.Ending == store.Finished:
		gap := &Gap{
			Summary: "robots.txt blocks the start page for robotaudit, so no link was followed from it.",
			Hint:    "If you manage the site, add --fetch-blocked, or give the file that will go live with --robots.",
		}
		if s.Blocks(landing) {
			gap.Kind = StartBlocked
		}
		return gap
	case answer == nil && s.Run.Ending == store.Finished && s.countPages(wasRead) == 0:
		return &Gap{Summary: "A limit was reached before any page could be read.", Hint: "Lift the limit, and audit again."}
	case answer == nil, answer.HasLinks, s.IsOnePage, s.AnyPage(func(u *site.URL) bool { return u.Depth > 0 && u.OK() && u.Answer.HasLinks }):
		return nil // a choice of languages may lead on by hreflang alone
	case s.Run.Settings.Filtered():
		if s.countPages(wasRead) > 1 {
			return nil
		}
		return &Gap{
			Summary: "The start page has no link to the part of the site that was chosen.",
			Hint:    "Start from a page inside the part that you want. " + listHint,
		}
	case landing.IsUndrawn(): // Googlebot sees no more, and a finding says why
		return nil
	case mayHaveMore(landing):
		return s.unrenderedStart(landing, hasList)
	case !hasList && answer.HasScript:
		return &Gap{
			Summary: "The start page leads nowhere, even once its scripts have run, and no sitemap lists any page.",
			Fix:     "Link with <a href> and real paths: Google clicks nothing, and follows no #/ route.",
			Hint:    onePageHint,
		}
	case !hasList:
		return &Gap{Summary: "The start page leads nowhere: it has no links to other pages of the site, and no sitemap lists any.", Hint: onePageHint}
	}
	return nil
}

// isOnePage needs the page to be listed, since a holding page or an age gate leads nowhere either.
func (s subject) isOnePage() bool {
	landing := s.Landing()
	if landing == nil || !landing.OK() || landing.Answer.HasLinks || mayHaveMore(landing) || s.Run.Settings.Filtered() {
		return false
	}
	hasOthers := s.AnyPage(func(u *site.URL) bool { return u != landing && s.Owns(u) && !s.IsStartAlias(u) })
	return !hasOthers && s.AnyPage((*site.URL).IsListed)
}

// isGated reports whether the start page stands in for every other but the legal ones, which a gate leaves open.
// A site that has no more than those passes if it lists its pages, and none of them is hidden.
func (s subject) isGated() bool {
	landing := s.Landing()
	if landing == nil || !landing.OK() || s.IsShell(landing) || landing.IsUndrawn() || !s.HasCatchAll() || s.Run.Settings.Filtered() {
		return false
	}
	isOther := func(u *site.URL) bool { return s.Owns(u) && !s.IsStartAlias(u) && !u.IsLegal() && !u.LooksPrivate() }
	if s.AnyPage(func(u *site.URL) bool { return isOther(u) && !s.ShowsStart(u) }) {
		return false
	}
	return !s.AnyPage((*site.URL).IsListed) || s.AnyPage(func(u *site.URL) bool { return isOther(u) && u.IsListed() })
}

// readNothing reports whether no page was read, or none beyond the start though no limit is why.
func (s subject) readNothing() bool {
	landing := s.Landing()
	return s.countPages(wasRead) == 0 ||
		len(s.Limits) == 0 && !s.AnyPage(func(u *site.URL) bool { return u != landing && u.IfAllowed == site.Indexable })
}

var loginTitle = regexp.MustCompile(`(?i)\b((log|sign)[ -]?[io]n|password|anmelden|connexion)\b`)

// wasRead reports whether a page was read, and is not a login form. Some sites
// show that form at every address, and then only its title gives it away.
func wasRead(page *site.URL) bool {
	return page.OK() && (!page.Answer.HasPassword || !page.IsLogin() && !loginTitle.MatchString(page.Answer.Title))
}

func (s subject) countPages(matches func(*site.URL) bool) (count int) {
	for page := range s.Pages() {
		if matches(page) {
			count++
		}
	}
	return count
}
