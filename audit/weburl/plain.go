package weburl

import (
	"net/netip"
	"strconv"
	"strings"

	"robotaudit/matcher"
)

// resolvePlain resolves the links that need no more than joining, which is
// nearly all of them, some fifty times faster than the full parser. It reports
// false for any other. A fuzz test checks that the two agree.
func (u URL) resolvePlain(link string) (URL, bool) {
	link = WithoutFragment(link)
	if link == "" {
		return u, !u.IsZero()
	}
	if link[0] == '/' && !u.IsZero() && !strings.HasPrefix(link, "//") {
		return join(string(u.Origin()), link, 0)
	}
	if origin := u.plainOrigin(link); origin != "" {
		return join("", link, len(origin))
	}
	if u.IsZero() || strings.HasPrefix(link, "//") {
		return URL{}, false
	}
	if link[0] == '?' {
		return join(u.text[:u.pathStart()+len(u.Path())], link, 0)
	}
	if colon := strings.IndexByte(link, ':'); colon >= 0 && !strings.Contains(link[:colon], "/") {
		return URL{}, false // it may have a scheme
	}
	root := u.pathStart() + 1
	folder := u.text[:root+strings.LastIndexByte(u.Path(), '/')]
	for link = strings.TrimPrefix(link, "./"); strings.HasPrefix(link, "../"); link = link[len("../"):] {
		if len(folder) > root {
			folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
		}
	}
	return join(folder, link, 0)
}

// plainOrigin returns the origin that an absolute link starts with, if that is
// u's own or has a plain host, and otherwise "".
func (u URL) plainOrigin(link string) string {
	own := string(u.Origin())
	if own != "" && strings.HasPrefix(link, own) && strings.HasPrefix(link[len(own):], "/") {
		return own
	}
	rest, ok := strings.CutPrefix(link, "https://")
	if !ok {
		rest, ok = strings.CutPrefix(link, "http://")
		if !ok {
			return ""
		}
	}
	host, _, ok := strings.Cut(rest, "/")
	if !ok || !isPlainHost(host) {
		return ""
	}
	return link[:len(link)-len(rest)+len(host)]
}

// isPlainHost is true for a simple lower-case domain name or an IPv4 address, with no port or one that is no default.
func isPlainHost(host string) bool {
	name, port, hasPort := strings.Cut(host, ":")
	if hasPort {
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || port[0] == '0' || port == "80" || port == "443" {
			return false
		}
	}
	if lastLabel := name[strings.LastIndexByte(name, '.')+1:]; lastLabel == "" || lastLabel[0] < 'a' {
		_, err := netip.ParseAddr(name)
		return err == nil
	}
	return !strings.Contains(name, "--") && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
}

// join returns prefix+link if link[from:] holds nothing that the full parser
// would change, other than by escaping.
func join(prefix, link string, from int) (URL, bool) {
	tail, needsEscape := link[from:], false
	for i := range len(tail) {
		switch c := tail[i]; {
		case 'a' <= c && c <= 'z', '/' <= c && c <= '9':
		case c == '%' || c >= 0x80:
			needsEscape = true
		case c <= ' ' || c == 0x7F || c == '"' || c == '\'' || c == '<' || c == '>' ||
			c == '\\' || c == '^' || c == '`' || c == '{' || c == '|' || c == '}':
			return URL{}, false
		case c == '.' && (i == 0 || tail[i-1] == '/'): // perhaps a "." or ".." segment
			return URL{}, false
		}
	}
	if !needsEscape {
		return URL{prefix + link}, true
	}
	link = matcher.Escape(strings.ToValidUTF8(link, "\uFFFD"))
	return URL{prefix + link}, !strings.Contains(link, "%2E") && !strings.Contains(link, "%EF%BF%BD")
}
