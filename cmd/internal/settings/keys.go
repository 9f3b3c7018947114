package settings

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
)

var (
	// keyName matches the names of the parameters, cookies and headers that carry keys.
	keyName = regexp.MustCompile(`(?i)token|secret|password|bypass|session|preview|unlock|^(access|code|pin|pw)$|` +
		`(key|pass|pwd|share|jwt|sig|signature|sid|auth|authorization)($|[-_])`)

	longWord     = regexp.MustCompile(`[[:alnum:]]{12,}`)
	digitsInside = regexp.MustCompile(`\d\D+\d+\D`) // as in "k7Qx92mB", and not in "products2024"
)

// CarriesKey reports whether a query's "name=value" is a key, by its name or by a value that was made at random.
func CarriesKey(parameter string) bool {
	name, value, _ := strings.Cut(parameter, "=")
	return keyName.MatchString(name) || digitsInside.MatchString(longWord.FindString(value))
}

// TakeKeys takes the keys that were typed into the queries of the site's addresses, and leaves those to the client.
func (s *Site) TakeKeys() {
	start, err := weburl.ParseTyped(s.Address)
	if err != nil { // a folder, or a mistake that is reported later
		return
	}
	s.Address, s.Scope.Sitemaps = s.Connection.TakeKeys(s.Address), slices.Clone(s.Scope.Sitemaps)
	for i, typed := range s.Scope.Sitemaps {
		if address, err := SitemapAddress(typed, start); err == nil {
			s.Scope.Sitemaps[i] = s.Connection.takeKeysOf(address, typed)
		}
	}
}

// CheckKeys refuses an address that was copied from a report or an earlier audit, and so has lost its key.
func (s *Site) CheckKeys() error {
	if name := s.Connection.Secrets.Lacking(s.Address + " " + strings.Join(s.Scope.Sitemaps, " ")); name != "" {
		return fmt.Errorf("%s in an address stands for a key, which is never kept: type the key in its place", name)
	}
	return nil
}

// TakeKeys returns an address without the keys in its query.
func (c *Connection) TakeKeys(typed string) string {
	address, _ := weburl.ParseTyped(typed) // zero for a folder, which has no query
	return c.takeKeysOf(address, typed)
}

func (c *Connection) takeKeysOf(address weburl.URL, typed string) string {
	for parameter := range strings.SplitSeq(address.Query(), "&") {
		if name, value, _ := strings.Cut(parameter, "="); CarriesKey(parameter) {
			if needsHiding(c.Secrets, value, address.Origin()) {
				c.Secrets = withSecret(c.Secrets, "KEY", "", value, address.Origin())
			} else if !isHidden(c.Secrets, parameter) && len(value) >= fetch.ShortestSecret { // a plain word is known only after its name
				c.Secrets = withSecret(c.Secrets, "KEY", name+"=", value, address.Origin())
			}
			typed = c.Secrets.Conceal(typed)
		}
	}
	return typed
}

// withCredentials adds the keys in cookies and headers, since a site may repeat them in its links.
func withCredentials(secrets fetch.Secrets, header http.Header, site weburl.Origin) fetch.Secrets {
	const longestChoice = 15 // a cookie may hold a country or a date, which addresses have too
	for cookie := range strings.SplitSeq(header.Get("Cookie"), ";") {
		if name, value, _ := strings.Cut(cookie, "="); keyName.MatchString(name) || len(value) > longestChoice {
			secrets = WithLogin(secrets, strings.Trim(value, ` "`), site)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if value := header.Get(name); keyName.MatchString(name) {
			secrets = WithLogin(secrets, value[strings.LastIndexByte(value, ' ')+1:], site) // past a scheme such as "Bearer"
		}
	}
	return secrets
}

// WithLogin adds a value from a cookie or a header. It is not named as a key is, since a link that holds
// it is judged whole: a crawler would get a session of its own there.
func WithLogin(secrets fetch.Secrets, value string, site weburl.Origin) fetch.Secrets {
	if !needsHiding(secrets, value, site) {
		return secrets
	}
	return withSecret(secrets, "LOGIN", "", value, site)
}

// needsHiding is false for a value that is hidden already, or that pages need, as they do the site's own name.
func needsHiding(secrets fetch.Secrets, value string, site weburl.Origin) bool {
	return fetch.LooksLikeKey(value) && !isHidden(secrets, value) && !strings.Contains(value, "://") && !strings.Contains(site.Host(), value)
}

func isHidden(secrets fetch.Secrets, text string) bool {
	return fetch.HasPlaceholder([]byte(secrets.Conceal(text)))
}

func withSecret(secrets fetch.Secrets, kind, before, value string, site weburl.Origin) fetch.Secrets {
	placeholder := fetch.Placeholder(kind + "." + strconv.Itoa(len(secrets)+1))
	return append(slices.Clip(secrets), fetch.NewSecret(before+value, before+placeholder, site.Site()))
}
