// Package input reads what users hand to commands, as flags or in a
// configuration, and says what to do when it cannot be used.
package input

import (
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
)

// AuthVariable names the environment variable that holds user:password.
const AuthVariable = "ROBOTAUDIT_AUTH"

// MaxConcurrency is the most requests that one host may be sent at once.
const MaxConcurrency = 256

// A Connection says how to reach a site. Errors never repeat its secrets.
type Connection struct {
	Concurrency int
	Rate        *float64
	Timeout     time.Duration
	Auth        string   // user:password
	Headers     []string // "Name: value"
	Cookies     []string // "name=value"
	LoginFor    string   // the site that Auth, Headers and Cookies are for, where several are contacted
	CACert      string   // a PEM file
	Resolve     []string // HOST:IP or HOST:PORT:IP
	PublicOnly  bool     // refuse private addresses, even the site's own
}

// Options checks the settings and returns them for a client.
func (c Connection) Options() (options fetch.Options, err error) {
	switch {
	case c.Concurrency < 0 || c.Concurrency > MaxConcurrency:
		return options, fmt.Errorf("--concurrency must be from 1 to %d", MaxConcurrency)
	case c.Rate != nil && (*c.Rate < 0 || math.IsNaN(*c.Rate)):
		return options, errors.New("--rate must be a number of requests a second, or 0 for no limit")
	case c.Timeout < 0:
		return options, errors.New("--timeout must be a length of time, such as 30s")
	}
	options = fetch.Options{Concurrency: c.Concurrency, Rate: c.Rate, Timeout: c.Timeout, PublicOnly: c.PublicOnly}
	if options.Header, err = c.header(); err != nil {
		return options, err
	}
	if options.Resolve, err = c.pins(); err != nil {
		return options, err
	}
	options.RootCAs, err = c.authorities()
	return options, err
}

// Among is [Connection.Options] for a command that contacts these origins.
// Their Site is the one that gets the credentials, which is never a guess.
func (c Connection) Among(origins []weburl.Origin) (fetch.Options, error) {
	options, err := c.Options()
	if err != nil || len(origins) == 0 || len(options.Header) == 0 {
		return options, err
	}
	if c.LoginFor == "" {
		options.Site = origins[0]
		if other := slices.IndexFunc(origins, func(o weburl.Origin) bool { return o != origins[0] }); other >= 0 {
			err = fmt.Errorf("%s, --header and --cookie go to one site only: say which, such as --login-for %s", AuthVariable, origins[other])
		}
		return options, err
	}
	site, err := audit.ParseAddress(c.LoginFor)
	if err != nil {
		return options, fmt.Errorf("--login-for: %w", err)
	}
	if options.Site = site.Origin(); !slices.Contains(origins, options.Site) {
		err = fmt.Errorf("--login-for: no robots.txt is read from %s: give the same scheme, host and port as in the URL", options.Site)
	}
	return options, err
}

func (c Connection) header() (http.Header, error) {
	header := http.Header{}
	for i, line := range c.Headers {
		name, value, found := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf(`header number %d is not usable: write it on one line, as "Name: value"`, i+1)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	if len(c.Cookies) > 0 {
		cookies := strings.Join(append(header.Values("Cookie"), c.Cookies...), "; ")
		if !strings.Contains(cookies, "=") || !httpguts.ValidHeaderFieldValue(cookies) {
			return nil, errors.New(`a cookie is not usable: write it on one line, as "name=value"`)
		}
		header.Set("Cookie", cookies)
	}
	if c.Auth == "" {
		return header, nil
	}
	user, password, found := strings.Cut(c.Auth, ":")
	if !found {
		return nil, errors.New("the login (" + AuthVariable + ") has no colon: write it as user:password")
	}
	return audit.WithLogin(header, user, password), nil
}

var pin = regexp.MustCompile(`^([^:]+):(?:(\d+):)?\[?([^\[\]]+)\]?$`)

func (c Connection) pins() (map[string]netip.Addr, error) {
	pins := map[string]netip.Addr{}
	for _, text := range c.Resolve {
		unusable := fmt.Errorf("--resolve %q is not usable: write it as example.com:203.0.113.7, or example.com:443:203.0.113.7", text)
		parts := pin.FindStringSubmatch(text)
		if parts == nil {
			return nil, unusable
		}
		site, siteErr := weburl.ParseTyped(parts[1])
		address, addressErr := netip.ParseAddr(parts[3])
		if siteErr != nil || addressErr != nil {
			return nil, unusable
		}
		host := site.Origin().Hostname()
		if parts[2] != "" {
			host = net.JoinHostPort(host, parts[2])
		}
		pins[host] = address
	}
	return pins, nil
}

// authorities returns the system's certificate authorities with the user's
// added, or nil for the system's alone.
func (c Connection) authorities() (*x509.CertPool, error) {
	if c.CACert == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(c.CACert)
	if err != nil {
		return nil, fmt.Errorf("--ca-cert: %w", err)
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--ca-cert: %s holds no certificate: give a PEM file, which starts with -----BEGIN CERTIFICATE-----", c.CACert)
	}
	return pool, nil
}
