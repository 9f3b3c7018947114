package impact

import (
	"net/http"

	"robotaudit/audit/fetch"
	"robotaudit/matcher/words"
)

// Predicate says what some pages do, to follow their number: "answer 404 Not Found".
func (c Cause) Predicate(pages int) string {
	verb := func(singular, plural string) string { return words.Agree(pages, singular, plural) }
	target := func(what string) string {
		if c.Via == ByCanonical {
			return verb("names ", "name ") + what + " as canonical"
		}
		return verb("redirects", "redirect") + " to " + what
	}
	switch {
	case c.Reason == 0 && c.Via == ByRedirect:
		return verb("redirects", "redirect")
	case c.Reason == 0:
		return target("another page")
	case c.Reason == Login:
		return target("a login")
	case c.Reason == LeavesSite && c.Via == ByCanonical:
		return verb("has its", "have their") + " canonical on " + c.Place
	case c.Reason == LeavesSite:
		return target(c.Place)
	case c.Reason == Merged && c.Place == "/":
		return target("the home page")
	case c.Reason == Merged:
		return target(words.Clip(c.Place, 80))
	case c.Reason == Replaced && c.Via != Itself:
		return target(verb("the wrong page", "the wrong pages"))
	case c.Via == ByCanonical:
		return verb("has a canonical that ", "have canonicals that ") + c.fault(verb)
	case c.Via == ByRedirect:
		return target(verb("a page that ", "pages that ") + c.fault(verb))
	}
	return c.fault(verb)
}

// IsRefusal reports whether the server turned robotaudit away, which it may not do to a search engine.
func (c Cause) IsRefusal() bool {
	return c.Status == http.StatusUnauthorized || c.Status == http.StatusForbidden
}

func (c Cause) fault(verb func(singular, plural string) string) string {
	switch {
	case c.IsRefusal():
		return verb("is", "are") + " refused to robotaudit (" + fetch.StatusText(int(c.Status)) + ")"
	case c.Status != 0:
		return verb("answers ", "answer ") + fetch.StatusText(int(c.Status))
	}
	switch c.Reason {
	case Blocked:
		return verb("is", "are") + " blocked by robots.txt"
	case Failing:
		return verb("does", "do") + " not answer"
	case Loop:
		return verb("redirects", "redirect") + " in a loop"
	case SoftNotFound:
		return verb("shows", "show") + " what the site shows for a made-up address"
	case Noindex:
		return verb("has", "have") + " a noindex"
	case Expired:
		return verb("has", "have") + " an unavailable_after date that has passed"
	case Empty:
		return verb("is", "are") + " blank"
	case Emptied:
		return verb("has lost nearly all its text", "have lost nearly all their text")
	case Uniform:
		return verb("has", "have") + " the same amount of text as the pages beside " + verb("it", "them") + ", which differed"
	case Holding:
		return verb("looks", "look") + " like a holding page"
	case NotAPage:
		return verb("is no longer a web page", "are no longer web pages")
	case Alike:
		return verb("shows", "show") + ` one and the same page, "` + words.Clip(c.Place, 80) + `"`
	case Replaced:
		return verb("shows", "show") + " another page's content"
	case Undrawn:
		return verb("is", "are") + " nearly blank for Google, as a script or API call that " + verb("it needs", "they need") + " is blocked"
	case Broken:
		return verb("is", "are") + " nearly blank, as a script or API call fails"
	case Impaired:
		return verb("needs", "need") + " a stylesheet or script that is blocked or missing"
	}
	return ""
}
