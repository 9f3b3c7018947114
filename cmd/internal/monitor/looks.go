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
	Answer string `json:"answer"`
	Name   string `json:"name"`
	Length int32  `json:"length"`

	Scripts      uint32 `json:"scripts,omitzero"`     // their checksum
	RanScripts   bool   `json:"ran_scripts,omitzero"` // the crawl did, or had none to run
	NeedsScripts bool   `json:"needs_scripts,omitzero"`
}

func newLook(status int, redirect, canonical string, directives page.Directives, content store.Fingerprint) look {
	redirect, _, _ = strings.Cut(redirect, "?") // which may hold a token that is never the same
	return look{Answer: fmt.Sprintf("%d %s %s %v", status, redirect, canonical, directives), Name: content.Title + "\n" + content.Heading, Length: content.TextLength}
}

func lookOfPage(s *site.Site, u *site.URL) look {
	if u.Answer == nil {
		return look{}
	}
	address := func(u *site.URL) string {
		if u == nil {
			return ""
		}
		return u.Address.String()
	}
	raw := u.RawAnswer()
	l := newLook(raw.Status, address(raw.Redirect), address(raw.Canonical), raw.Directives, raw.Fingerprint)
	l.Scripts, l.NeedsScripts, l.RanScripts = raw.ScriptCRC, u.ScriptsDo(store.ChangesDirectives|store.SuppliesText), s.RanScripts() || !raw.HasScript
	return l
}

func lookOfSighting(s store.Sighting) look {
	return newLook(s.Status, s.RedirectsTo, s.CanonicalAt, page.ParseDirectives(slices.Concat(s.XRobotsTag, s.MetaRobots)), s.Fingerprint)
}

// differsFrom lets a page's text change by up to a third, and a start page's headline change as it likes.
func (l look) differsFrom(other look, isStart bool) bool {
	short, long := min(l.Length, other.Length), max(l.Length, other.Length)
	return l.Answer != other.Answer || l.Name != other.Name && !isStart || short != long && 3*int64(short) < 2*int64(long)
}
