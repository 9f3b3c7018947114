package web

import (
	"net/url"
	"strings"

	"golang.org/x/text/unicode/norm"

	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
)

// A searchable is a URL with the text that finds it.
type searchable struct {
	*site.URL
	text string // folded: its address, the same unescaped, and its title
}

func searchableOf(u *site.URL) searchable {
	text := u.Address.String()
	if readable, err := url.PathUnescape(text); err == nil && readable != text {
		text += " " + readable
	}
	if u.Answer != nil && u.Answer.Title != "" {
		text += " " + u.Answer.Title
	}
	return searchable{u, fold(text)}
}

func fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

// A term is one word of a search. A pasted address is also looked for as the audit would store it, and as a whole in its other forms.
type term struct{ typed, stored, page string }

// pageOf drops the scheme, "www." and a last slash. A query stays, as it often decides the verdict.
func pageOf(address string) string {
	_, rest, _ := strings.Cut(fold(address), "://")
	return strings.TrimSuffix(strings.TrimPrefix(rest, "www."), "/")
}

func termsIn(search string, home weburl.Origin) []term {
	return lists.Map(lists.Distinct(strings.Fields(search)), func(word string) term {
		address, err := weburl.ParseTypedOn(home.Root(), word)
		if err != nil {
			return term{typed: fold(word)}
		}
		stored := address.String()
		if strings.HasPrefix(word, "/") {
			stored = address.Target()
		}
		word, _, _ = strings.Cut(word, "#")
		return term{fold(word), fold(stored), pageOf(address.String())}
	})
}

func (s searchable) has(t term) bool {
	return strings.Contains(s.text, t.typed) || t.stored != "" && t.stored != t.typed && strings.Contains(s.text, t.stored) ||
		t.page != "" && strings.Contains(s.text, t.page) && pageOf(s.Address.String()) == t.page
}
