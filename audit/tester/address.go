package tester

import (
	"fmt"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
)

// ParseURL reads what a person typed to be tested: a URL, with or without its
// scheme, or a path on base. A path with a zero base is [urllist.ErrNeedsBase].
func ParseURL(typed string, base weburl.URL) (weburl.URL, error) {
	switch typed = strings.TrimSpace(typed); {
	case weburl.HasScheme(typed), urllist.StartsWithHost(typed):
		return audit.ParseAddress(typed)
	case !strings.HasPrefix(typed, "/"):
		return weburl.URL{}, fmt.Errorf("%.100q is neither a URL nor a path: write it like https://example.com/page or /page", typed)
	case base.IsZero():
		return weburl.URL{}, fmt.Errorf("%.100q is %w", typed, urllist.ErrNeedsBase)
	}
	return audit.ParseAddress(string(base.Origin()) + typed)
}
