package settings

import (
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"robotaudit/audit"
	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
)

// AuthVariable names the environment variable that holds user:password.
const AuthVariable = "ROBOTAUDIT_AUTH"

// A Connection says how to reach a site. Errors never repeat its secrets.
type Connection struct {
	fetch.Options          // [Connection.To] adds the fields below to these
	Auth          string   // user:password
	Headers       []string // "Name: value"
	Cookies       []string // "name=value"
	CACert        string   // a PEM file
	LoginFor      string   // the site that Auth, Headers and Cookies are for, where several are contacted
}

// To returns the options for a client whose credentials go to one origin.
func (c Connection) To(site weburl.Origin) (options fetch.Options, err error) {
	options = c.Options
	options.Site, options.Header = site, c.header()
	options.Secrets = withCredentials(options.Secrets, options.Header, site)
	options.RootCAs, err = c.Authorities()
	return options, audit.BadInput(err)
}

// Among is [Connection.To] for a command that contacts several origins. It never guesses which gets the credentials.
func (c Connection) Among(origins []weburl.Origin) (fetch.Options, error) {
	if len(origins) == 0 || len(c.header()) == 0 {
		return c.To("")
	}
	if c.LoginFor == "" {
		if other := slices.IndexFunc(origins, func(o weburl.Origin) bool { return o != origins[0] }); other >= 0 {
			return fetch.Options{}, audit.BadInputf("%s, --header and --cookie go to one site only: say which, such as --login-for %s", AuthVariable, origins[other])
		}
		return c.To(origins[0])
	}
	site, err := weburl.ParseTyped(c.LoginFor)
	if err == nil && !slices.Contains(origins, site.Origin()) {
		err = fmt.Errorf("no robots.txt is read from %s: give the same scheme, host and port as in the URL", site.Origin())
	}
	if err != nil {
		return fetch.Options{}, audit.BadInputf("--login-for: %w", err)
	}
	return c.To(site.Origin())
}

func (c Connection) header() http.Header {
	header := http.Header{}
	for _, line := range c.Headers {
		name, value, _ := strings.Cut(line, ":")
		header.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	if len(c.Cookies) > 0 {
		header.Set("Cookie", strings.Join(append(header.Values("Cookie"), c.Cookies...), "; "))
	}
	if user, password, given := strings.Cut(c.Auth, ":"); given {
		return audit.WithLogin(header, user, password)
	}
	return header
}

// Login checks user:password, which may be empty.
func Login(text string) (string, error) {
	return text, Unless(text == "" || strings.Contains(text, ":"), "the login as user:password, with a colon")
}

func checkHeader(line string) error {
	name, value, found := strings.Cut(line, ":")
	valid := found && httpguts.ValidHeaderFieldName(strings.TrimSpace(name)) && httpguts.ValidHeaderFieldValue(value)
	return Unless(valid, `each header on one line, as "Name: value"`)
}

func checkCookie(cookie string) error {
	return Unless(strings.Contains(cookie, "=") && httpguts.ValidHeaderFieldValue(cookie), `each cookie on one line, as "name=value"`)
}

var hostAndIP = regexp.MustCompile(`^([^:]+):(?:(\d+):)?\[?([^\[\]]+)\]?$`)

// fixedAddresses reads HOST:IP or HOST:PORT:IP.
func fixedAddresses(field *map[string]netip.Addr) Value {
	const wanted = "a host and its address, as example.com:203.0.113.7 or example.com:443:203.0.113.7"
	return Value{Clear: func() { *field = map[string]netip.Addr{} }, Set: func(text string) error {
		parts := hostAndIP.FindStringSubmatch(text)
		if parts == nil {
			return Unless(false, wanted)
		}
		site, siteErr := weburl.ParseTyped(parts[1])
		address, addressErr := netip.ParseAddr(parts[3])
		host := site.Origin().Hostname()
		if parts[2] != "" {
			host = net.JoinHostPort(host, parts[2])
		}
		(*field)[host] = address
		return Unless(siteErr == nil && addressErr == nil, wanted)
	}}
}

// Authorities returns the system's certificate authorities with the user's
// added, or nil for the system's alone.
func (c Connection) Authorities() (*x509.CertPool, error) {
	if c.CACert == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(c.CACert)
	if err != nil {
		return nil, fmt.Errorf("the certificate authority cannot be read: %w", err)
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		return nil, err
	}
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no certificate: give a PEM file, which starts with -----BEGIN CERTIFICATE-----", c.CACert)
	}
	return pool, nil
}
