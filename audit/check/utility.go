package check

import (
	"regexp"
	"slices"

	"robotaudit/audit/site"
)

const loginWords = `log-?in|log-?on|sign[-_]?in|wp-login|sso|auth|password|anmelden|connexion`

var (
	loginPath   = regexp.MustCompile(`(?i)/(` + loginWords + `)(\.\w+)?(/|$)`)
	utilityPath = regexp.MustCompile(`(?i)/(` + loginWords + `|log-?out|sign[-_]?(out|up)|register|(my-?)?account|` +
		`cart|basket|checkout|wishlist|compare|orders?|admin|wp-admin|search|api|cdn-cgi|feed|print|` +
		`warenkorb|kasse|suche|panier|recherche)(\.\w+)?(/|$)`)
	personalPath = regexp.MustCompile(`(?i)/(log-?in|sign[-_]?in|(my-?)?account|cart|basket|checkout|wishlist)(\.\w+)?/?$`)

	// Scripts that hosts add under the site's own name, for checkout, analytics and bot protection.
	hostsScript = regexp.MustCompile(`^/(cdn-cgi|checkouts|cdn/wpm|wpm@[^/]*|web-pixels[^/]*|akam|_vercel)/`)
)

// IsLogin reports whether a URL looks like a login page.
func IsLogin(u *site.URL) bool { return loginPath.MatchString(u.Address.Path()) }

// isUtility reports whether a URL looks like one that sites close on purpose:
// a cart, an account page, a search, or a sorted or filtered view.
func isUtility(u *site.URL) bool { return u.Address.Query() != "" || looksPrivate(u) }

// looksPrivate is isUtility by the path alone.
func looksPrivate(u *site.URL) bool { return utilityPath.MatchString(u.Address.Path()) }

// isPersonal reports whether a URL is a visitor's own cart, login or account, which nobody searches for.
func isPersonal(u *site.URL) bool { return personalPath.MatchString(u.Address.Path()) }

// matters reports whether the site's owner has shown that they want a page found.
func matters(u *site.URL) bool { return u.Weight > 0 || u.FoundIn.Has(site.InSitemap) }

func anyURL(mentions []Mention, matches func(*site.URL) bool) bool {
	return slices.ContainsFunc(mentions, func(m Mention) bool { return matches(m.URL) })
}

func allURLs(mentions []Mention, matches func(*site.URL) bool) bool {
	return !anyURL(mentions, func(u *site.URL) bool { return !matches(u) })
}
