package redirects

import (
	"cmp"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/weburl"
)

// A pattern matches many addresses. Every syntax becomes a Go regular
// expression, which matches in linear time whatever a file holds.
type pattern struct {
	source, target string // as written

	expression *regexp.Regexp
	mayMatch   filter
	form       form
	site       string   // empty for the old site
	names      []string // of the captures, from $1
	template   string   // the target, for [regexp.Regexp.Expand]
	splices    bool     // the target replaces only the part that matched
}

// A form is the part of an address that a server matches a pattern against.
type form int

const (
	pathOnly form = iota
	pathAndQuery
	sortedQuery // with the parameters in order of name
	trimmedPath // with no slash at either end
	wholeURL
	forms
)

// A request is an address made ready for many patterns.
type request struct {
	site        string
	onOldSite   bool
	text, lower [forms]string
}

func newRequest(address weburl.URL, oldSite weburl.Origin) request {
	site, path := address.Origin().Site(), address.Path()
	r := request{site: site, onOldSite: site == oldSite.Site()}
	for form, text := range [forms]string{
		pathOnly:     path,
		pathAndQuery: address.Target(),
		sortedQuery:  path + "?" + sortQuery(strings.Split(address.Query(), "&")),
		trimmedPath:  strings.Trim(path, "/"),
		wholeURL:     address.String(),
	} {
		r.text[form] = decodeLetters(text)
		r.lower[form] = strings.ToLower(r.text[form])
	}
	return r
}

func sortQuery(parameters []string) string {
	return strings.Join(slices.Sorted(slices.Values(parameters)), "&")
}

// compile gives the pattern its expression.
func (p pattern) compile(expression string, anyCase bool) (*pattern, error) {
	expression = decodeLetters(expression)
	if anyCase {
		expression = "(?i)" + expression
	}
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p.mayMatch = newFilter(tree)
	p.expression, err = regexp.Compile(expression)
	return &p, err
}

var reference = regexp.MustCompile(`[$\\]\d+|\$\{\d+\}|/?:[A-Za-z]\w*[*+]?|\*|\$`)

// setTarget reads a target that may use captures, as $1, ${1}, \1, :name or *.
func (p *pattern) setTarget(d draft) error {
	var err error
	target, stars := d.to, 0
	p.target = target
	p.template = reference.ReplaceAllStringFunc(target, func(text string) string {
		slash, name, isNamed := strings.Cut(strings.TrimRight(text, "*+"), ":")
		number, notNumber := strconv.Atoi(strings.Trim(text, `$\{}`))
		switch i := slices.Index(p.names, name); {
		case text == "$", d.byName && !isNamed:
			return strings.ReplaceAll(text, "$", "$$")
		case text == "*":
			stars++
			number = stars
		case isNamed && i >= 0:
			return fmt.Sprintf("%s${%d}", slash, i+1)
		case isNamed && slash == "": // as in "/wiki/Help:Index"
			return text
		case notNumber != nil:
			err = errNoCapture
		}
		if number > p.expression.NumSubexp() {
			err = errNoCapture
		}
		return fmt.Sprintf("${%d}", number)
	})
	sample := string(p.expression.ExpandString(nil, p.template, "x", slices.Repeat([]int{0, 1}, p.expression.NumSubexp()+1)))
	switch u := address(sample, d.bare || p.splices || p.template != target); {
	case u.IsZero():
		return cmp.Or(err, unusable("new", target))
	case u.Origin() != weburl.NoOrigin && !weburl.HasScheme(sample):
		p.template = "https://" + strings.TrimPrefix(p.template, "//")
	}
	return err
}

// apply returns where the pattern sends an address, which is zero if it has no target.
func (p *pattern) apply(r *request, newSite weburl.Origin) (to weburl.URL, matches bool) {
	onSite := p.site == r.site || p.site == "" && r.onOldSite || p.form == wholeURL
	if !onSite || !p.mayMatch.passes(r.lower[p.form]) {
		return to, false
	}
	text := r.text[p.form]
	match := p.expression.FindStringSubmatchIndex(text)
	if match == nil || p.template == "" {
		return to, match != nil
	}
	target := string(p.expression.ExpandString(nil, p.template, text, match))
	if p.splices {
		target = p.expression.ReplaceAllString(text, p.template)
	}
	if !weburl.HasScheme(target) {
		target = string(newSite) + "/" + strings.TrimPrefix(target, "/")
	}
	to, err := weburl.Parse(target)
	return to, err == nil // a redirect to no valid address saves no page
}

// keeps reports whether a match leaves an address where it is. A pattern for paths passes the query on.
func (p *pattern) keeps(address, to weburl.URL) bool {
	return Same(to, address) || p.form == pathOnly && Same(to, withoutQuery(address))
}

func (p *pattern) matchesPath(path string) bool {
	return p.expression.MatchString(newRequest(weburl.NoOrigin.At(path), weburl.NoOrigin).text[p.form])
}
