package weburl

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"robotaudit/matcher/words"
)

// ErrNeedsBase marks a path that was given with no site to put it on.
var ErrNeedsBase = errors.New("a path with no site")

// ParseTyped reads an address as a person types it, where "example.com/a" means
// https. Its error says what to do, and repeats no password or key.
func ParseTyped(typed string) (URL, error) {
	text := strings.TrimSpace(typed)
	address, err := URL{}, ErrInvalid
	if host := LeadingHost(text); HasScheme(text) {
		address, err = Parse(text)
	} else if host != "" && !strings.HasSuffix(host, ":") && !strings.HasPrefix(host, ".") {
		address, err = Parse("https://" + strings.TrimPrefix(text, "//"))
	}
	if err == nil {
		return address, nil
	}
	if at := strings.LastIndexByte(typed, '@'); at >= 0 {
		typed = "…" + typed[at:]
	}
	if before, _, hasQuery := strings.Cut(typed, "?"); hasQuery {
		typed = before + "?…"
	}
	return URL{}, fmt.Errorf("%q is %w: write it like https://example.com", words.Clip(typed, 100), err)
}

// ParseTypedOn is [ParseTyped] for text that may also be a path on base, which may be zero.
func ParseTypedOn(base URL, typed string) (URL, error) {
	typed = strings.TrimSpace(typed)
	switch {
	case HasScheme(typed), StartsWithHost(typed):
		return ParseTyped(typed)
	case !strings.HasPrefix(typed, "/"):
		return URL{}, fmt.Errorf("%.100q is neither a URL nor a path: write it like https://example.com/page or /page", typed)
	case base.IsZero():
		return URL{}, fmt.Errorf("%.100q is %w", typed, ErrNeedsBase)
	}
	return ParseTyped(string(base.Origin()) + typed)
}

// HasScheme reports whether typed text starts with a scheme and "://".
func HasScheme(text string) bool {
	scheme, _, found := strings.Cut(strings.TrimSpace(text), "://")
	return found && scheme != "" && !strings.ContainsFunc(scheme, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
}

// StartsWithHost reports whether text with no scheme can only be an address,
// as "example.com/a" and "localhost:8080" are, and "index.html" is not.
func StartsWithHost(text string) bool {
	host := LeadingHost(text)
	name := Origin("https://" + host).Hostname()
	return IsDomain(host) || name == "localhost" || net.ParseIP(name) != nil
}

// LeadingHost returns the text that would be the host if a scheme were added.
func LeadingHost(text string) string {
	text = strings.TrimPrefix(text, "//")
	if end := strings.IndexAny(text, "/?#"); end >= 0 {
		return text[:end]
	}
	return text
}

// IsDomain tells "example.com" from "index.html", "7.4" and other text.
func IsDomain(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	dot := strings.LastIndexByte(host, '.')
	if dot < 1 || strings.ContainsAny(host, " @,;:") {
		return false
	}
	ending := strings.ToLower(host[dot+1:])
	switch ending {
	case "test", "local", "localhost", "internal", "example": // reserved, so sites in development have them
		return true
	}
	_, listed := publicsuffix.PublicSuffix(ending)
	return listed
}
