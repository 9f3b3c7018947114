package weburl

import (
	"regexp"
	"slices"
	"strings"
)

var keyName = regexp.MustCompile(`(?i)(key|token|secret|password|bypass|(\b|_)(pass|pin))\d*(\b|_)`)

// NamesKey reports whether a text has a name such as PREVIEW_KEY or bypass in it.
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
		return strings.Contains(parameter, hiddenValue) && NamesKey(parameter)
	})
	if len(kept) == 0 {
		return path
	}
	return path + "?" + strings.Join(kept, "&")
}
