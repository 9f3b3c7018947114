package web

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// PasswordVariable names the environment variable that holds the pages' password.
const PasswordVariable = "ROBOTAUDIT_PASSWORD"

const shortestPassword = 12

const pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Access says who may use a server, and what they may reach through it.
type Access struct {
	Address      net.IP   // that it listens on
	Hosts        []string // the names that it answers to, beside localhost
	Password     string
	AllowPrivate bool // fetch private addresses even when it is shared
}

// Shared reports whether other machines can reach the server. One that has a
// name of its own and listens on loopback is behind a proxy.
func (a Access) Shared() bool { return !a.Address.IsLoopback() || len(a.Hosts) > 0 }

func (a Access) publicOnly() bool { return a.Shared() && !a.AllowPrivate }

// Check refuses to share a server that has no good password.
func (a Access) Check() error {
	for _, host := range a.Hosts {
		if host == "" || strings.ContainsAny(host, "/:, ") {
			return fmt.Errorf("--host %q is not a host name: give it with no scheme or port, such as audits.example.com", host)
		}
	}
	if a.Shared() && len(a.Password) < shortestPassword {
		return fmt.Errorf("other machines could reach these pages, so they need a password: set %s to one of %d characters or more",
			PasswordVariable, shortestPassword)
	}
	return nil
}

// answersTo keeps out a page whose owner has pointed its name at this machine.
// An IP address cannot be pointed elsewhere.
func (a Access) answersTo(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || a.Shared()
	}
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	return isHost("localhost") || slices.ContainsFunc(a.Hosts, isHost)
}

// guard passes on only the requests that the server's own user made.
func (s *server) guard(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "private, no-cache")
		switch {
		case !s.answersTo(r.Host):
			http.Error(w, "robotaudit does not answer to this host name: use the address that it printed, or ask whoever started it to add this name.", http.StatusForbidden)
		case !s.logins.admit(w, r):
			header.Set("WWW-Authenticate", `Basic realm="robotaudit", charset="UTF-8"`)
			http.Error(w, "robotaudit needs its password. Any user name will do.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
