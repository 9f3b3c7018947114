package redirects

import (
	"errors"
	"regexp"
	"strings"

	"robotaudit/audit/weburl"
)

var (
	plainHost   = regexp.MustCompile(`^(https?://)?[\pL\pN.-]+(:\d+)?$`)
	placeholder = regexp.MustCompile(`\\\*|[/=]:[A-Za-z]\w*`) // in text that is already quoted
	slashless   = regexp.MustCompile(`^\^([\pL\pN(])`)
	schemeFirst = regexp.MustCompile(`^\^?https?\??:`)
)

// cutSite takes a plainly written host off the start of a pattern.
func cutSite(source string) (site, rest string) {
	host := weburl.LeadingHost(source)
	if scheme, after, _ := strings.Cut(source, "://"); weburl.HasScheme(source) {
		host = scheme + "://" + weburl.LeadingHost(after)
	}
	if u := address(host+"/", false); plainHost.MatchString(host) && u.Origin() != weburl.NoOrigin && !u.IsZero() && isRooted(source) {
		return u.Origin().Site(), source[len(host):]
	}
	return "", source
}

// wildcard compiles "/blog/*" and "/blog/:year/:slug", with or without a query.
func wildcard(d draft) (*pattern, error) {
	site, rest := cutSite(d.from)
	if weburl.HasScheme(rest) {
		return nil, errors.New("its host must be written out")
	}
	p := pattern{site: site}
	path, query, hasQuery := strings.Cut("/"+strings.TrimPrefix(rest, "/"), "?")
	expression := regexp.QuoteMeta(path)
	if folder, isFolder := strings.CutSuffix(expression, `/\*`); d.anySlash && isFolder {
		expression = folder + `(?:/\*)?`
	} else if d.anySlash {
		expression = strings.TrimSuffix(expression, "/") + "/?"
	}
	if hasQuery {
		p.form = sortedQuery
		expression += regexp.QuoteMeta("?" + sortQuery(strings.Split(query, "&")))
	}
	expression = placeholder.ReplaceAllStringFunc(expression, func(text string) string {
		if text == `\*` {
			p.names = append(p.names, "splat")
			return "(.*)"
		}
		p.names = append(p.names, text[2:])
		if text[0] == '=' {
			return "=([^&]*)"
		}
		return "/([^/?]+)"
	})
	return p.compile("^"+expression+"$", d.anyCase)
}

// sheetRegexp compiles an expression for no known server. It sees the host or the query
// only if it names one, and if it is written as an address is, it stands for a whole one.
func sheetRegexp(d draft) (*pattern, error) {
	site, expression := cutSite(d.from)
	p := pattern{site: site}
	switch {
	case schemeFirst.MatchString(expression):
		return pattern{form: wholeURL}.compile(expression, d.anyCase)
	case strings.Contains(expression, `\?`):
		p.form = pathAndQuery
	}
	if strings.HasPrefix(expression, "/") {
		expression = "^(?:" + expression + ")$"
	}
	return p.compile(allowSlash(expression), d.anyCase)
}

// allowSlash lets "^blog" match "/blog".
func allowSlash(expression string) string { return slashless.ReplaceAllString(expression, "^/?$1") }
