package redirects

import (
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
)

var (
	// A path that lacks its first slash, such as "news/y" or "a.html".
	relativePath = regexp.MustCompile(`^[\pL\pN_~%][^\s:@\\/?]*((/[^\s/?]+)+/?|/|\.\pL[\pL\pN]+)([?#]\S*)?$`)

	// A file name whose ending is also a top-level domain.
	fileName = regexp.MustCompile(`(?i)^[^/?]+\.(ai|cab|cc|do|java|map|md|ml|mov|page|pl|pm|ps|pub|py|rs|sh|so|zip)([?#].*)?$`)

	// What people write where they have no answer yet.
	undecided = regexp.MustCompile(`(?i)^(#?n[/.]a\.?|(t\.?b\.?[acd]\.?/?)+|-*|\?+)$`)

	// What people write that is not meant as an address.
	remark = regexp.MustCompile(`^([^/.]*\.?|.*\s.*)$`)

	escapedLetters = regexp.MustCompile(`(?i)(%[89A-F][0-9A-F]|%20)+`)
)

// address returns the zero URL for a cell that holds none. Where paths are
// known to be bare, a plain word is one too.
func address(cell string, bare bool) weburl.URL {
	u, _ := urllist.ParseAddress(rooted(cell, bare), weburl.NoOrigin.Root()) // the caller says what the cell should hold
	return u
}

// rooted adds the slash to a path that lacks its first.
func rooted(cell string, bare bool) string {
	if isRooted(cell) || undecided.MatchString(cell) {
		return cell
	}
	if bare || relativePath.MatchString(cell) && strings.ContainsFunc(cell, unicode.IsLetter) {
		return "/" + cell
	}
	return cell
}

// isRooted reports whether a cell starts with a slash, a scheme or a host.
func isRooted(cell string) bool {
	return strings.HasPrefix(cell, "/") || weburl.HasScheme(cell) || strings.HasPrefix(cell, "www.") ||
		weburl.IsDomain(weburl.LeadingHost(cell)) && !fileName.MatchString(cell)
}

// looksLikeAddress tells a mistyped address from a remark such as "ask Sam".
func looksLikeAddress(cell string) bool {
	return strings.Contains(cell, "://") || strings.HasPrefix(cell, "/") || !remark.MatchString(cell) && !undecided.MatchString(cell)
}

// decodeLetters undoes the escapes of spaces and of letters outside ASCII, which people write either way.
func decodeLetters(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escapedLetters.ReplaceAllStringFunc(text, func(escaped string) string {
		if letters, err := url.PathUnescape(escaped); err == nil && utf8.ValidString(letters) {
			return letters
		}
		return escaped
	})
}

func withoutQuery(u weburl.URL) weburl.URL { return u.Origin().At(u.Path()) }

func withPath(u weburl.URL, path string) weburl.URL {
	return u.Origin().At(matcher.Escape(path) + u.RequestURI()[len(u.Path()):])
}

// otherSlash adds a trailing slash, or takes it off.
func otherSlash(u weburl.URL) weburl.URL {
	if path, hasSlash := strings.CutSuffix(u.Path(), "/"); hasSlash && path != "" {
		return withPath(u, path)
	}
	return withPath(u, u.Path()+"/")
}
