package matcher

import (
	"fmt"
	"strings"
)

// Encode spells a path and query as a crawler requests it: in the form of
// [Escape], and with spaces and the other marks that the WHATWG URL standard
// keeps out of that part of a URL escaped too.
func Encode(target string) string {
	var encoded strings.Builder
	unfit := "\"#<>\\`{}"
	for _, c := range []byte(Escape(target)) {
		if c == '?' {
			unfit = "\"#<>'"
		}
		if c <= ' ' || c == 0x7F || strings.IndexByte(unfit, c) >= 0 {
			fmt.Fprintf(&encoded, "%%%02X", c)
		} else {
			encoded.WriteByte(c)
		}
	}
	return encoded.String()
}

// IsTarget reports whether text is the path and query of some URL, spelt as a
// crawler requests it.
func IsTarget(text string) bool {
	path, _, _ := strings.Cut(text, "?")
	for segment := range strings.SplitSeq(strings.ReplaceAll(path, "%2E", "."), "/") {
		if segment == "." || segment == ".." {
			return false
		}
	}
	return strings.HasPrefix(text, "/") && Encode(text) == text
}
