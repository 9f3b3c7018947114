package site

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

const loginWords = `log-?in|log-?on|sign[-_]?in|wp-login|sso|auth|password|anmelden|connexion`

var (
	loginName   = regexp.MustCompile(`(?i)^(` + loginWords + `)(\.\w+)?$`)
	utilityName = regexp.MustCompile(`(?i)^(` + loginWords + `|log-?out|sign[-_]?(out|up)|register|(my-?)?account|` +
		`cart|basket|checkout|wishlist|compare|orders?|admin|administrator|wp-admin|search|api|cdn-cgi|feed|print|` +
		`warenkorb|kasse|suche|panier|recherche)(\.\w+)?$`)
	legalName = regexp.MustCompile(`(?i)(^|[-_])(priva[ct]\w*|terms|termin\w*|condi\w*|cookie\w*|legal\w*|polic(y|ies)|imprint|impressum|datenschutz\w*|agb|cg[uv]|` +
		`confidentialite|\w*voorwaarden|accessibi\w*|[ck]onta[ckt]t\w*)([-_.]|$)`)
	actionQuery = regexp.MustCompile(`(?i)(^|&)(add[-_]to[-_]\w+|s|q|search|sort\w*|order_?by)=|[=:/](user)?(` + loginWords + `|logout|register|edit|cart|checkout|account)([&/]|$)`)
	startPath   = regexp.MustCompile(`(?i)^/((home|index|default|start|[a-z]{2}(-[a-z]{2})?)(\.\w+)?/?)?$`)

	itemParameter     = regexp.MustCompile(`(?i)^((\w*id|p|t|title|slug|sku|item|product|article|post|topic)=|page=\D)`)
	trackingParameter = regexp.MustCompile(`(?i)^(s|\w*sess\w*|\w*cl)id=`)

	personalCall = regexp.MustCompile(`(?i)[/_-](` + loginWords + `|cart|basket|checkout|wishlist|account|customer|session|me|user|whoami|csrf|nonce|token|consent|geo\w*|` +
		`track\w*|log|beacon|ping|metrics|telemetry|flags|suggest|search|recommendations|notifications?|inbox|preferences|favou?rites|recently-?\w*)([/.?]|$)|[?&]wc-ajax=`)
	// Scripts that platforms add under the site's own name, for checkout, analytics and bot protection.
	platformScript = regexp.MustCompile(`^/(cdn-cgi|checkouts?|cdn/wpm|wpm@[^/]*|web-pixels[^/]*|akam|_vercel)/|\b(analytics|matomo|piwik|gtag|gtm)\b`)
)

// IsLogin reports whether a URL looks like a login page.
func (u *URL) IsLogin() bool { return hasSegment(u.Address.Path(), loginName) }

// IsLegal reports whether a URL looks like a site's terms, privacy notice, imprint or contact details.
func (u *URL) IsLegal() bool { return hasSegment(u.Address.Path(), legalName) }

func hasSegment(path string, name *regexp.Regexp) bool {
	_, path, _ = strings.Cut(path, "/")
	for segment := range strings.SplitSeq(path, "/") {
		if name.MatchString(segment) {
			return true
		}
	}
	return false
}

// IsUtility reports whether a URL looks like one that sites block on purpose:
// a cart, an account page, a search, or a sorted or filtered view.
func (u *URL) IsUtility() bool { return u.IsView() || u.LooksPrivate() }

// LooksPrivate reports whether a URL looks like a cart, a login, a search, a sorted list or another action.
func (u *URL) LooksPrivate() bool {
	return IsUtilityPath(u.Address.Path()) || u.IsAction()
}

// IsAction reports whether a URL's query searches, sorts, logs in or fills a cart.
func (u *URL) IsAction() bool { return actionQuery.MatchString(u.Address.Query()) }

// IsUtilityPath is [URL.LooksPrivate] for the path of a rule.
func IsUtilityPath(path string) bool { return hasSegment(path, utilityName) }

// IsPersonal reports whether a URL is a visitor's own cart, login or account, which nobody searches for.
func (u *URL) IsPersonal() bool {
	name, _, _ := strings.Cut(path.Base(u.Address.Path()), ".")
	switch strings.ToLower(name) { // no regular expression, as every page is asked
	case "login", "log-in", "wp-login", "signin", "sign-in", "sign_in", "account", "myaccount", "my-account", "cart", "basket", "checkout", "wishlist":
		return true
	}
	return false
}

// ItemQuery returns the part of a URL's query that says which page it is, as "id=7" does.
func (u *URL) ItemQuery() string {
	if u.Address.Query() == "" {
		return ""
	}
	return strings.Join(slices.DeleteFunc(strings.Split(u.Address.Query(), "&"), func(parameter string) bool { return !IsItemParameter(parameter) }), "&")
}

// IsItemParameter reports whether a query's "key=value" chooses a page, and not a view of one.
func IsItemParameter(parameter string) bool {
	return itemParameter.MatchString(parameter) && !trackingParameter.MatchString(parameter)
}

// IsView reports whether a URL's query sorts, filters or acts on a page, beyond choosing it.
func (u *URL) IsView() bool { return u.ItemQuery() != u.Address.Query() }

// IsStart reports whether a URL is the one that the crawl started at.
func (s *Site) IsStart(u *URL) bool { return s.Start != nil && u.Address == s.Start.Address }

// IsStartAlias reports whether a URL looks like another spelling of the start page's.
func (s *Site) IsStartAlias(u *URL) bool {
	return s.IsStart(u) || u.Address == s.landing.Address || u.ItemQuery() == "" && (startPath.MatchString(u.Address.Path()) || u.Address.Path() == s.landing.Address.Path())
}

// IsStylesheet reports whether an asset is one, by its use or its name.
func (u *URL) IsStylesheet() bool { return u.isStyle || strings.HasSuffix(u.Address.Path(), ".css") }

// IsPersonalCall reports whether a script's request is about the visitor or the visit, and brings no content.
func (u *URL) IsPersonalCall() bool { return personalCall.MatchString(u.Address.Target()) }

// DrawsPage reports whether a stylesheet or script is part of the site. Pages draw well without third parties' trackers and widgets.
func (s *Site) DrawsPage(asset *URL) bool {
	return (s.Owns(asset) || asset.Ruling.Origin.Name.Related(s.Scope.Home)) && (asset.IsStylesheet() || !platformScript.MatchString(asset.Address.Path()))
}
