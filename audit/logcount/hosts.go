package logcount

import (
	"slices"
	"strings"

	"robotaudit/audit/weburl"
)

// maxHosts bounds a list to which any scanner can add.
const maxHosts = 100

// A Site says which lines of a log count. With no Home and no Hosts, all do.
type Site struct {
	weburl.Scope
	Hosts []string // more names for the home, in lower case
}

// originOf returns the origin of a line that names a host, or "" if that is another site's.
// Logs seldom tell the true scheme or port, so those are the home's.
func (s Site) originOf(host string) weburl.Origin {
	isFormOf := func(name string) bool { return strings.TrimPrefix(host, "www.") == strings.TrimPrefix(name, "www.") }
	switch {
	case s.Home == "" && (s.Hosts == nil || host == "" || slices.ContainsFunc(s.Hosts, isFormOf)):
		return weburl.NoOrigin
	case host == "", host == s.Home.Hostname(), slices.Contains(s.Hosts, host):
		return s.Home
	case isFormOf(s.Home.Hostname()), isFormOf(s.Start.Hostname()):
		return weburl.Origin(s.Home.Scheme() + "://" + host)
	}
	return ""
}

// HostCounts are counts by host name, of the first hosts met.
type HostCounts map[string]int

func (h HostCounts) add(host string) {
	if h[host] > 0 || len(h) < maxHosts {
		h[strings.Clone(host)]++
	}
}
