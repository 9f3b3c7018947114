package settings

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
)

// keyName matches the names of the parameters, cookies and headers that carry keys.
var keyName = regexp.MustCompile(`(?i)key|token|secret|password|bypass|signature|session|sid$|auth(orization|$|[-_])`)

// TakeKeys returns an address without the keys that were typed into its query, and leaves those to the client.
func (c *Connection) TakeKeys(typed string) string {
	address, err := weburl.ParseTyped(typed)
	if err != nil { // a folder, or a mistake that is reported later
		return typed
	}
	for parameter := range strings.SplitSeq(address.Query(), "&") {
		if name, value, _ := strings.Cut(parameter, "="); keyName.MatchString(name) {
			c.Secrets = withKey(c.Secrets, value, address.Origin())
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
			secrets = withKey(secrets, strings.Trim(value, ` "`), site)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		if value := header.Get(name); keyName.MatchString(name) {
			secrets = withKey(secrets, value[strings.LastIndexByte(value, ' ')+1:], site) // past a scheme such as "Bearer"
		}
	}
	return secrets
}

// withKey passes over a value that is hidden already, or that pages need, as they do the site's own name.
func withKey(secrets fetch.Secrets, value string, site weburl.Origin) fetch.Secrets {
	isHidden := fetch.HasPlaceholder([]byte(secrets.Conceal(value)))
	if isHidden || !fetch.LooksLikeKey(value) || strings.Contains(value, "://") || strings.Contains(site.Host(), value) {
		return secrets
	}
	placeholder := fetch.Placeholder("KEY." + strconv.Itoa(len(secrets)+1))
	return append(slices.Clip(secrets), fetch.NewSecret(value, placeholder, site.Site()))
}
