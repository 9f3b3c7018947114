package site

import "regexp"

const loginWords = `log-?in|log-?on|sign[-_]?in|wp-login|sso|auth|password|anmelden|connexion`

var (
	loginPath   = regexp.MustCompile(`(?i)/(` + loginWords + `)(\.\w+)?(/|$)`)
	utilityPath = regexp.MustCompile(`(?i)/(` + loginWords + `|log-?out|sign[-_]?(out|up)|register|(my-?)?account|` +
		`cart|basket|checkout|wishlist|compare|orders?|admin|wp-admin|search|api|cdn-cgi|feed|print|` +
		`warenkorb|kasse|suche|panier|recherche)(\.\w+)?(/|$)`)
	personalPath = regexp.MustCompile(`(?i)/(log-?in|sign[-_]?in|(my-?)?account|cart|basket|checkout|wishlist)(\.\w+)?/?$`)
)

// IsLogin reports whether a URL looks like a login page.
func (u *URL) IsLogin() bool { return loginPath.MatchString(u.Address.Path()) }

// IsUtility reports whether a URL looks like one that sites block on purpose:
// a cart, an account page, a search, or a sorted or filtered view.
func (u *URL) IsUtility() bool { return u.Address.Query() != "" || u.LooksPrivate() }

// LooksPrivate is [URL.IsUtility] by the path alone.
func (u *URL) LooksPrivate() bool { return IsUtilityPath(u.Address.Path()) }

// IsPersonal reports whether a URL is a visitor's own cart, login or account, which nobody searches for.
func (u *URL) IsPersonal() bool { return personalPath.MatchString(u.Address.Path()) }

// IsWanted reports whether the site's owner has shown that they want a page found.
func (u *URL) IsWanted() bool { return u.Clicks > 0 || u.FoundIn.Has(InSitemap) }

// IsUtilityPath is [URL.LooksPrivate] for the path of a rule.
func IsUtilityPath(path string) bool { return utilityPath.MatchString(path) }
