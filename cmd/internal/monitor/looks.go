package monitor

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/audit/page"
	"robotaudit/audit/site"
	"robotaudit/store"
)

// A look is what is compared of a page's answer, to see whether the site need be judged again.
type look struct {
	Answer  string `json:"answer"`
	Name    string `json:"name"`
	Length  int32  `json:"length"`
	Scripts uint32 `json:"scripts,omitzero"` // their checksum, where they decide what the page shows
}

func newLook(status int, redirect, canonical string, directives page.Directives, content store.Fingerprint) look {
	redirect, _, _ = strings.Cut(redirect, "?") // which may hold a token that is never the same
	return look{fmt.Sprintf("%d %s %s %v", status, redirect, canonical, directives), content.Title + "\n" + content.Heading, content.TextLength, 0}
}

func lookOfPage(u *site.URL) look {
	if u.Answer == nil {
		return look{}
	}
	address := func(u *site.URL) string {
		if u == nil {
			return ""
		}
		return u.Address.String()
	}
	raw := u.RawAnswer() // as key pages are not rendered
	l := newLook(raw.Status, address(raw.Redirect), address(raw.Canonical), raw.Directives, raw.Fingerprint)
	if u.ScriptsDo(store.ChangesDirectives | store.SuppliesText) {
		l.Scripts = u.Answer.Rendered.ScriptCRC
	}
	return l
}

func lookOfSighting(s store.Sighting) look {
	l := newLook(s.Status, s.RedirectsTo, s.CanonicalAt, page.ParseDirectives(slices.Concat(s.XRobotsTag, s.MetaRobots)), s.Fingerprint)
	l.Scripts = s.ScriptCRC
	return l
}

// differsFrom lets a page's text change by up to a third, and a start page's headline change as it likes.
func (l look) differsFrom(other look, isStart bool) bool {
	short, long := min(l.Length, other.Length), max(l.Length, other.Length)
	return l.Answer != other.Answer || other.Scripts != 0 && l.Scripts != other.Scripts || l.Name != other.Name && !isStart || short != long && 3*int64(short) < 2*int64(long)
}
