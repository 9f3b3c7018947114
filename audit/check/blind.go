package check

import (
	"fmt"
	"net/http"
	"regexp"

	"robotaudit/audit/crawl"
	"robotaudit/audit/fetch"
	"robotaudit/audit/site"
	"robotaudit/store"
)

const (
	challengeFix = "Let robotaudit through the bot protection, by its address or by a secret header given with --header."
	loginFix     = "Give credentials with ROBOTAUDIT_AUTH=user:password, --cookie or --header. " +
		"They go only to the address that you audit, so give the final one, with https and www as the site has them."
	redirectFix = "Mend the redirects. If the site needs a cookie, give it with --cookie."
	listFix     = "Give the site's pages with --sitemap or --urls."
	rateFix     = "Audit again more slowly, with --rate 1, and add --resume to keep what was seen."
)

// blindness says why the audit saw next to nothing, if so. Such a run has few
// findings, and must not pass for a clean one. It failed if the site could not
// be had at all, rather than having little to show a crawler.
func (s *subject) blindness() (cause Cause, failed bool) {
	if !s.Home.Known() && !s.Run.Settings.FetchBlocked {
		return Cause{}, true // robots-unreachable says it all
	}
	landing := s.Landing()
	if landing == nil {
		if s.anyPage(func(*site.URL) bool { return true }) || s.Run.Ending != store.Finished {
			return Cause{}, false
		}
		return Cause{Summary: "No sitemap gave any URL, so nothing was judged.", Fix: listFix, Addresses: []string{s.Run.StartURL}}, true
	}
	if cause = s.refusal(landing); cause.Summary == "" {
		cause = s.wall()
	}
	if failed = cause.Summary != ""; !failed {
		cause = s.deadEnd(landing)
	}
	if cause.URLs == nil {
		cause.URLs = []Mention{mention(landing)}
	}
	return cause, failed
}

// refusal describes a start page that could not be had.
func (s *subject) refusal(landing *site.URL) Cause {
	behindLogin := Cause{Summary: fmt.Sprintf("The site is behind a login: the start page leads to %s.", landing.Address), Fix: loginFix}
	switch answer := landing.Answer; {
	case s.Start.Loops():
		return Cause{Summary: "The start page redirects in a loop.", Fix: redirectFix}
	case !s.Owns(landing), landing != s.Start && !landing.Ruling.Origin.Known():
		return Cause{
			Summary: fmt.Sprintf("The start page redirects to %s, which is outside this audit.", landing.Address),
			Fix:     "If the site has moved, audit it there. If that is a login page: " + loginFix,
		}
	case landing != s.Start && IsLogin(landing):
		return behindLogin
	case answer == nil && len(s.Start.Chain()) > crawl.MaxRedirects:
		return Cause{Summary: "The start page redirects without end.", Fix: redirectFix}
	case answer == nil:
		return Cause{}
	case answer.Problem == store.Challenged:
		return Cause{Summary: "The start page could not be read: " + answer.Detail + ".", Fix: challengeFix}
	case answer.Status == http.StatusUnauthorized, answer.Status == http.StatusForbidden:
		return Cause{Summary: "The site refused the crawler: its start page answers " + fetch.StatusText(answer.Status) + ".", Fix: loginFix}
	case answer.Status == 0:
		return Cause{Summary: "The start page could not be read: " + answer.Detail + ".", Fix: "Check that the site is up, and audit again."}
	case answer.Status/100 != 2 && answer.Redirect == nil:
		return Cause{Summary: "The start page answers " + fetch.StatusText(answer.Status) + ".", Fix: "Check the address, or start from a page that works."}
	case answer.HasPassword && s.onlyLogin(landing):
		return behindLogin
	}
	return Cause{}
}

// onlyLogin tells a start page that is a login form from one with a login box
// in its header, which the site's ordinary pages have too.
func (s *subject) onlyLogin(landing *site.URL) bool {
	// A login page links to a few others, such as a password reset and the terms.
	const besideLogin = 4
	boxes := 0
	for page := range s.Pages() {
		if page != landing && isOpen(page) && page.Answer.HasPassword && !isUtility(page) {
			boxes++
		}
	}
	return boxes < 2 && s.openPages() <= besideLogin
}

// wall describes a site that let the crawler in and then turned most requests away.
func (s *subject) wall() Cause {
	var challenged, refused []Mention
	for page := range s.Pages() {
		switch answer := page.Answer; {
		case answer == nil:
		case answer.Problem == store.Challenged:
			challenged = append(challenged, mention(page))
		case answer.Status == http.StatusUnauthorized, answer.Status == http.StatusForbidden, leadsToLogin(page), page.OK() && !isOpen(page):
			if !isUtility(page) { // an account page is meant to be
				refused = append(refused, mention(page))
			}
		}
	}
	const fewest = 5
	switch open := s.openPages(); {
	case len(challenged) > open:
		return Cause{Summary: "A bot challenge answered instead of most pages.", Fix: challengeFix, URLs: challenged}
	case len(refused) >= fewest && len(refused) > 2*open:
		return Cause{Summary: "Most pages are behind a login, or were refused to the crawler.", Fix: loginFix, URLs: refused}
	}
	return Cause{}
}

func leadsToLogin(page *site.URL) bool {
	if page.Answer.Redirect == nil {
		return false
	}
	chain := page.Chain()
	return IsLogin(chain[len(chain)-1])
}

// deadEnd describes a start page from which a crawler gets no further.
func (s *subject) deadEnd(landing *site.URL) Cause {
	switch answer := landing.Answer; {
	case answer == nil && len(s.Limits) == 0 && s.Run.Ending == store.Finished:
		return Cause{
			Summary: "robots.txt closes the start page to robotaudit, so no link was followed from it.",
			Fix:     "If you manage the site, add --fetch-blocked, or give the file that will go live with --robots.",
		}
	case answer == nil && s.Run.Ending == store.Finished && s.openPages() == 0:
		return Cause{Summary: "A limit was reached before any page could be read.", Fix: "Lift the limit, and audit again."}
	case answer == nil, answer.HasLinks, s.anyPage(func(u *site.URL) bool { return u.Depth > 0 && u.OK() && u.Answer.HasLinks }):
		return Cause{} // a choice of languages may lead on by hreflang alone
	case len(s.Run.Settings.Include)+len(s.Run.Settings.Exclude) > 0:
		if s.openPages() > 1 {
			return Cause{}
		}
		return Cause{
			Summary: "The start page has no link that --include and --exclude let through.",
			Fix:     "Start from a page inside the part that you want. " + listFix,
		}
	case answer.HasScript:
		return Cause{
			Summary: "The start page has scripts and no links, so its links probably exist only after JavaScript runs. " +
				"Most AI crawlers run none, and see as little as this audit did.",
			Fix: "Render links on the server. " + listFix,
		}
	case !s.anyPage(func(u *site.URL) bool { return u.FoundIn.Has(site.InSitemap | site.InList) }):
		return Cause{Summary: "The start page leads nowhere: it has no links to other pages of the site, and no sitemap lists any.", Fix: listFix}
	}
	return Cause{}
}

var loginTitle = regexp.MustCompile(`(?i)\b((log|sign)[ -]?[io]n|password|anmelden|connexion)\b`)

// isOpen reports whether a page was read, and is not a login form. Some sites
// show that form at every address, and then only its title gives it away.
func isOpen(page *site.URL) bool {
	return page.OK() && (!page.Answer.HasPassword || !IsLogin(page) && !loginTitle.MatchString(page.Answer.Title))
}

func (s *subject) openPages() (count int) {
	for page := range s.Pages() {
		if isOpen(page) {
			count++
		}
	}
	return count
}
