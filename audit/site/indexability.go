package site

import (
	"regexp"
	"slices"
	"strings"

	"robotaudit/store"
)

// An Indexability says whether search engines can index a page, or else the first thing that stops them.
type Indexability uint8

// The states, in the order in which they are tried.
const (
	Blocked   Indexability = iota
	Unchecked              // it was not read, or it is not known what its scripts make of it
	Failing                // a 5xx, a redirect that loops or leads nowhere, or no answer
	Redirected
	NotFound // a 4xx, or a 200 like the answer to a made-up address
	Noindex  // or its unavailable_after has passed
	Canonicalized
	Empty
	Indexable
	States // how many there are
)

func (i Indexability) String() string {
	return [...]string{"blocked", "unchecked", "error", "redirected", "not-found", "noindex", "canonicalized", "empty", "indexable"}[i]
}

// Indexability returns a page's state for Googlebot and bingbot, the worse if they differ.
func (s *Site) Indexability(page *URL) Indexability {
	switch {
	case s.Blocks(page):
		return Blocked
	case !page.Ruling.Origin.Known():
		return Unchecked
	}
	return page.IfAllowed
}

// Blocks reports whether a URL is blocked for Googlebot or bingbot.
func (s *Site) Blocks(u *URL) bool { return u.Ruling.BlocksAny(s.Engines) }

// StateIfAllowed is what a page's own answer makes it.
func (s *Site) StateIfAllowed(page *URL) Indexability {
	answer := page.Answer
	switch {
	case answer == nil, answer.Problem == store.Challenged, answer.Problem == store.RateLimited, answer.Problem == store.NotContacted:
		return Unchecked
	case answer.Status == 0, answer.Status >= 500, answer.Problem == store.Unusable, page.Loops():
		return Failing
	case answer.Redirect != nil, answer.Status/100 == 3:
		return Redirected
	case answer.Status >= 400:
		return NotFound
	case s.IsShell(page), page.Doubt() != "" && !page.Noindex(s.Engines):
		return Unchecked
	case page.IsUndrawn() && !page.Noindex(s.Engines):
		return Empty
	case s.looksMissing(page):
		return NotFound
	case page.Noindex(s.Engines), answer.Expired:
		return Noindex
	case answer.Canonical != nil && answer.Canonical != page:
		return Canonicalized
	case answer.Problem == store.CutShort: // what was lost could hold a noindex
		return Unchecked
	case answer.TextLength == 0 && !answer.HasMedia:
		return Empty
	}
	return Indexable
}

// The most text: of "Loading...", and of a frame that every address shares.
const placeholderLength, menuLength = 12, 200

// IsShell reports whether a page's content is left to its scripts, which have not filled it.
// No script can take back a noindex, as Google then runs none.
func (s *Site) IsShell(page *URL) bool {
	if !page.OK() || !page.Answer.HasScript || page.Answer.TextLength == store.UnknownLength || page.Noindex(s.Engines) {
		return false
	}
	if r := page.Answer.Rendered; r != nil && r.Effects != 0 && (r.Doubt == "" || r.IsStale) {
		return false
	}
	length := page.Answer.TextLength
	return length <= placeholderLength && !page.RawAnswer().HasLinks || length <= menuLength && s.isServedLikeMadeUp(page) && s.isServedLikeMadeUp(s.landing)
}

// looksMissing spots a soft 404. A site may show its start page for what is missing, so that page is never one, however it is spelt.
func (s *Site) looksMissing(page *URL) bool {
	const apologyLength = 1000
	saysSo := page.ScriptsDo(store.SuppliesText) && SaysNotFound(page.Answer.Fingerprint) && page.Answer.TextLength < s.madeUpRendered.TextLength+apologyLength
	return (saysSo || s.isLikeMadeUp(page)) && page.Address != s.landing.Address && (!s.isLikeMadeUp(s.landing) || !s.IsStartAlias(page))
}

// HasCatchAll reports whether a made-up address is redirected, or shows the start page.
func (s *Site) HasCatchAll() bool {
	return s.MadeUp != nil && s.MadeUp.Status/100 == 3 || s.isLikeMadeUp(s.landing)
}

// ShowsStart reports whether a page leads to the start page, or is a copy that a catch-all has served.
func (s *Site) ShowsStart(page *URL) bool {
	end := page.Destination()
	return s.IsStartAlias(end) || end.IfAllowed == NotFound && s.isLikeMadeUp(end) && s.isLikeMadeUp(s.landing)
}

// isLikeMadeUp compares rendered with rendered, and served with served.
func (s *Site) isLikeMadeUp(page *URL) bool {
	if page != nil && page.ScriptsDo(store.SuppliesText) {
		return alike(page.Answer.Fingerprint, s.madeUpRendered)
	}
	return s.isServedLikeMadeUp(page)
}

func (s *Site) isServedLikeMadeUp(page *URL) bool {
	return page != nil && page.Answer != nil && s.MadeUp != nil && s.MadeUp.Status/100 == 2 && alike(page.RawAnswer().Fingerprint, s.MadeUp.Fingerprint)
}

// alike allows a titled page's text to differ a little, as by a date or the address that it quotes.
// Some sites give every page one title, so more leeway takes a title that tells of an error.
func alike(a, b store.Fingerprint) bool {
	const quotedAddress = 60
	if a.Title != b.Title || a.Heading != b.Heading || min(a.TextLength, b.TextLength) <= 0 {
		return false
	}
	difference := max(a.TextLength-b.TextLength, b.TextLength-a.TextLength)
	return a == b || a.Title != "" && difference < a.TextLength/100 || SaysNotFound(a) || difference <= quotedAddress && apology.MatchString(a.Title+a.Heading)
}

var (
	apology  = regexp.MustCompile(`(?i)error|sorry|oops`)
	names404 = regexp.MustCompile(`(?m)(^|error |[|:–—-] )404($|:| [|–—-]| error| page)`)
)

// SaysNotFound reports whether a page's title or heading says that it is missing.
func SaysNotFound(page store.Fingerprint) bool {
	text := strings.ToLower(page.Title + "\n" + page.Heading)
	has := func(phrase string) bool { return strings.Contains(text, phrase) }
	return has("404") && names404.MatchString(text) || slices.ContainsFunc([]string{
		"not found", "not be found", "nicht gefunden", "introuvable", "no encontrad", "non trovat", "niet gevonden", "nie znaleziono", "не найден", "見つかりません",
	}, has)
}
