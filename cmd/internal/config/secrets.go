package config

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/lists"
)

// secrets map each value from the environment to the ${NAME} that it replaced.
type secrets map[string]string

func (s secrets) longestFirst() []string {
	values := slices.SortedFunc(maps.Keys(s), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.DeleteFunc(values, func(value string) bool { return len(value) < fetch.ShortestSecret })
}

// conceal puts the references back into a message.
func (s secrets) conceal(message string) string {
	var pairs []string
	for _, value := range s.longestFirst() {
		quoted := strconv.Quote(value)
		pairs = append(pairs, value, s[value], quoted[1:len(quoted)-1], s[value])
	}
	return strings.NewReplacer(pairs...).Replace(message)
}

// concealKeys takes the keys, typed or from the environment, out of a site's settings, and leaves them to its client.
func (s secrets) concealKeys(site *settings.Site) {
	start, _ := weburl.ParseTyped(site.Address) // zero for a folder
	keys := &site.Connection.Secrets
	for _, typed := range []string{site.Address, site.BaseURL.String(), site.Robots} {
		if address, err := weburl.ParseTypedOn(start, typed); err == nil {
			s.addKeysOf(address, keys)
		}
	}
	for _, typed := range site.Scope.Sitemaps {
		if address, err := settings.SitemapAddress(typed, start); err == nil {
			s.addKeysOf(address, keys)
		}
	}
	credentials := strings.Join(slices.Concat(site.Connection.Headers, site.Connection.Cookies, []string{site.Connection.Auth}), "\n")
	for _, value := range s.longestFirst() { // a site may repeat these in its links
		if strings.Contains(credentials, value) {
			*keys = settings.WithLogin(*keys, value, start.Origin())
		}
	}
	site.Address = keys.Conceal(site.Address)
	site.TakeKeys()
	site.Policy.Conceal(keys.Conceal)
	for _, list := range [][]string{site.Scope.Sitemaps, site.Scope.Include, site.Scope.Exclude} {
		copy(list, lists.Map(list, keys.Conceal))
	}
	site.BaseURL = weburl.Restore(keys.Conceal(site.BaseURL.String()))
	if weburl.HasScheme(site.Robots) {
		site.Robots = keys.Conceal(site.Robots)
	}
}

// addKeysOf adds what the environment put into an address. A word such as "production" turns up
// by chance, so it is no key in a path, and in a query is known only after its parameter's name.
func (s secrets) addKeysOf(address weburl.URL, keys *fetch.Secrets) {
	for segment := range strings.SplitSeq(address.Path(), "/") {
		if part, value := s.partOf(segment); s.isKey(part) {
			addKey("", part, s.nameOf(part, value, *keys), address.Origin(), keys)
		}
	}
	for parameter := range strings.SplitSeq(address.Query(), "&") {
		part, value := s.partOf(parameter[strings.IndexByte(parameter, '=')+1:])
		name := s.nameOf(part, value, *keys)
		if settings.CarriesKey(parameter) && !weburl.NamesKey(name) { // so that URLs are judged without it
			name += ".KEY"
		}
		if before, _, _ := strings.Cut(parameter, part); s.isKey(part) {
			addKey("", part, name, address.Origin(), keys)
		} else if len(part) >= fetch.ShortestSecret {
			addKey(before, part, name, address.Origin(), keys)
		}
	}
}

// isKey is also true of the value of a variable such as ${PREVIEW_KEY}.
func (s secrets) isKey(text string) bool {
	return fetch.LooksLikeKey(text) || len(text) >= fetch.ShortestSecret && weburl.NamesKey(s[text])
}

// nameOf names a key after the variable whose value it is part of.
func (s secrets) nameOf(key, value string, earlier fetch.Secrets) string {
	name := strings.Trim(s[value], "${}")
	if key != value { // one variable may hold an address with several
		name += "." + strconv.Itoa(len(earlier)+1)
	}
	return name
}

func addKey(before, key, name string, origin weburl.Origin, keys *fetch.Secrets) {
	if !strings.Contains(origin.Host(), key) {
		*keys = append(*keys, fetch.NewSecret(before+key, before+fetch.Placeholder(name), origin.Site()))
	}
}

// partOf returns what came from the environment in a part of an address, and the value that it came from.
func (s secrets) partOf(text string) (part, value string) {
	plain, _ := url.PathUnescape(text) // empty for a lone "%", which only the first case then meets
	for _, value := range s.longestFirst() {
		switch {
		case strings.Contains(text, value):
			return value, value
		case strings.Contains(value, text), plain != "" && (strings.Contains(value, plain) || strings.Contains(plain, value)):
			return text, value
		}
	}
	return "", ""
}
