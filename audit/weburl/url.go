// Package weburl is the one URL type. It parses as browsers do (the WHATWG URL
// standard) and keeps one spelling for each URL, so that == means "the same URL".
package weburl

import (
	"errors"
	"fmt"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"robotaudit/matcher"
)

// MaxLength is the longest URL, in bytes, that is parsed.
const MaxLength = 8192

// Reasons why text is not a URL.
var (
	ErrNotWeb  = errors.New("not an http or https address")
	ErrTooLong = fmt.Errorf("longer than %d bytes", MaxLength)
	ErrInvalid = errors.New("not a valid address")
)

// A URL is an absolute http or https address with no fragment and no password.
// Its host is lower-case ASCII, a default port is left out, and percent escapes
// are upper-case. Nothing else is normalised: "/team" and "/team/" differ, and
// so do two orders of one query. The zero URL stands for none.
type URL struct{ text string }

// Parse reads an absolute URL.
func Parse(text string) (URL, error) { return URL{}.Resolve(text) }

// Restore turns text that came from [URL.String] back into a URL, unparsed.
func Restore(text string) URL { return URL{text} }

// Resolve reads a link found at u.
func (u URL) Resolve(link string) (URL, error) {
	if len(link) > MaxLength && len(WithoutFragment(link)) > MaxLength {
		if scheme, _, found := strings.Cut(strings.TrimSpace(link[:16]), ":"); found && !strings.Contains(scheme, "/") && !hasWebScheme(scheme+":") {
			return URL{}, ErrNotWeb
		}
		return URL{}, ErrTooLong
	}
	resolved, ok := u.resolvePlain(link)
	if !ok {
		var err error
		resolved, err = u.resolveFully(link)
		if err != nil {
			return URL{}, err
		}
	}
	if len(resolved.text) > MaxLength {
		return URL{}, ErrTooLong
	}
	return resolved, nil
}

func (u URL) resolveFully(link string) (URL, error) {
	parsed, err := whatwg.ParseRef(u.text, link)
	if err != nil {
		return URL{}, ErrInvalid
	}
	if !hasWebScheme(parsed.Protocol()) {
		return URL{}, ErrNotWeb
	}
	parsed.SetUsername("")
	parsed.SetPassword("")
	return URL{matcher.Escape(parsed.Href(true))}, nil
}

// WithoutFragment returns a link up to its "#".
func WithoutFragment(link string) string {
	before, _, _ := strings.Cut(link, "#")
	return before
}

func hasWebScheme(protocol string) bool {
	return strings.EqualFold(protocol, "http:") || strings.EqualFold(protocol, "https:")
}

// String returns the URL's one spelling.
func (u URL) String() string { return u.text }

// MarshalText writes the URL as its string.
func (u URL) MarshalText() ([]byte, error) { return []byte(u.text), nil }

// UnmarshalText reads an absolute URL, or none from empty text.
func (u *URL) UnmarshalText(text []byte) (err error) {
	*u = URL{}
	if len(text) > 0 {
		*u, err = Parse(string(text))
	}
	return err
}

// IsZero reports whether u stands for no URL.
func (u URL) IsZero() bool { return u.text == "" }

// Origin returns the scheme, host and port: what one robots.txt governs.
func (u URL) Origin() Origin { return Origin(u.text[:u.pathStart()]) }

// RequestURI returns the path and query.
func (u URL) RequestURI() string { return u.text[u.pathStart():] }

// Target returns the text that rules are matched against: the path and query,
// without the key that lets us past a site's gate, since no crawler will have that.
func (u URL) Target() string { return withoutKeys(u.RequestURI()) }

// Path returns the path, still escaped, without the query.
func (u URL) Path() string {
	path, _, _ := strings.Cut(u.RequestURI(), "?")
	return path
}

// Query returns what follows the "?" in [URL.Target].
func (u URL) Query() string {
	_, query, _ := strings.Cut(u.Target(), "?")
	return query
}

// On returns the same path and query on another origin.
func (u URL) On(origin Origin) URL { return URL{string(origin) + u.RequestURI()} }

func (u URL) pathStart() int {
	const skip = len("https://") // past the slashes of either scheme, as a host is never empty
	if u.IsZero() {
		return 0
	}
	return skip + strings.IndexByte(u.text[skip:], '/')
}
