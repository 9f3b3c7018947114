package weburl

import (
	"net"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// An Origin is a scheme, host and port, such as "https://example.com".
type Origin string

// Root returns the origin's home page.
func (o Origin) Root() URL { return URL{string(o) + "/"} }

// RobotsTxt returns the address of the file that governs the origin.
func (o Origin) RobotsTxt() URL { return o.At("/robots.txt") }

// At returns the URL of a path that needs no escaping.
func (o Origin) At(path string) URL { return URL{string(o) + path} }

// Scheme returns "http" or "https".
func (o Origin) Scheme() string {
	scheme, _, _ := strings.Cut(string(o), "://")
	return scheme
}

// Host returns the host, with the port if that is not the default.
func (o Origin) Host() string {
	_, host, _ := strings.Cut(string(o), "://")
	return host
}

// Hostname returns the host without port or IPv6 brackets.
func (o Origin) Hostname() string {
	if name, _, err := net.SplitHostPort(o.Host()); err == nil {
		return name
	}
	return strings.Trim(o.Host(), "[]")
}

// Site returns what the http, https, www and bare forms of an origin share.
func (o Origin) Site() string { return strings.TrimPrefix(o.Host(), "www.") }

// Related reports whether two origins have one owner, going by their
// registered domain: shop.example.com and example.com do.
func (o Origin) Related(other Origin) bool { return o.Domain() == other.Domain() }

// Domain returns the registered domain, such as "example.co.uk".
func (o Origin) Domain() string {
	name := o.Hostname()
	domain, err := publicsuffix.EffectiveTLDPlusOne(name)
	if err != nil || net.ParseIP(name) != nil { // an IP address or a name like "localhost"
		return name
	}
	return domain
}

// A Scope is the origins that make up one site: the one that an audit starts
// at and the one that this leads to, each in its http, https, www and bare forms.
type Scope struct{ Start, Home Origin }

// Contains reports whether origin is part of the site.
func (s Scope) Contains(origin Origin) bool {
	return origin == s.Home || origin.Site() == s.Home.Site() || origin.Site() == s.Start.Site()
}

// NoOrigin is the origin of bare paths that are judged by a given file, with no site named.
const NoOrigin Origin = "https://nowhere.invalid"

// Shown returns the URL for people, which on [NoOrigin] is its path and query alone.
func (u URL) Shown() string {
	if u.Origin() == NoOrigin {
		return u.RequestURI()
	}
	return u.text
}

// WithDefaultOrigin returns a URL on [NoOrigin] as it is on a site. Any other is returned as it is.
func (u URL) WithDefaultOrigin(site Origin) URL {
	if u.Origin() == NoOrigin {
		return u.On(site)
	}
	return u
}
