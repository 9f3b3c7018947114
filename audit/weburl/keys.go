package weburl

import (
	"regexp"
	"slices"
	"strings"
)

var keyName = regexp.MustCompile(`(?i)(key|token|secret|password|bypass|(\b|_)(pass|pin))\d*(\b|_)`)

// NamesKey reports whether a variable or a placeholder has a name such as PREVIEW_KEY.
func NamesKey(text string) bool { return keyName.MatchString(text) }

// hiddenValue starts a parameter's value that the client has replaced by a placeholder.
const hiddenValue = "=$("

// withoutKeys takes parameters such as "bypass=$(KEY)" out of a path and query.
func withoutKeys(target string) string {
	path, query, _ := strings.Cut(target, "?")
	if !strings.Contains(query, hiddenValue) {
		return target
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		_, placeholder, _ := strings.Cut(parameter, hiddenValue)
		return NamesKey(placeholder)
	})
	if len(kept) == 0 {
		return path
	}
	return path + "?" + strings.Join(kept, "&")
}

// SameButForKeys reports whether a crawler, which has no key, would know two URLs as one.
func (u URL) SameButForKeys(other URL) bool {
	return u.Origin() == other.Origin() && u.Target() == other.Target()
}
