package impact

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"robotaudit/audit/site"
	"robotaudit/audit/weburl"
)

// isStartPage reports whether a page that was read is the start page, with or without a query.
func isStartPage(s *site.Site, page *site.URL) bool {
	start := s.Landing()
	return start != nil && (page.Address == start.Address || s.IsStartAlias(page) && showsStartPage(s, page))
}

// showsStartPage is also true of an address that a site answers with its start page, for want of a better one.
func showsStartPage(s *site.Site, page *site.URL) bool {
	start := s.Landing()
	if start.Answer == nil || page.Answer.Title != start.Answer.Title {
		return false
	}
	return s.IsStartAlias(page) || page.Answer.Fingerprint == start.Answer.Fingerprint && start.Answer.TextLength > 0 && start.Answer.Title != ""
}

// isVariant reports whether a page is the one that it ends at, or only a form of it: with
// parameters, a later page of it, another colour or an old spelling.
func (c comparison) isVariant(f *Fate) bool {
	name, endName := f.was.Name, c.nameOf(f.End)
	if name == (Name{}) && f.Page.OK() {
		name = c.nameOf(f.Page)
	}
	isNamed := name != Name{} && endName != Name{}
	own, end := Identity(f.address()), Identity(f.End.Address)
	switch {
	case f.was.IsStart:
		return showsStartPage(c.site, f.End)
	case showsStartPage(c.site, f.End): // it stands in for anything, so a page must have been like it
		return c.site.IsStartAlias(&site.URL{Address: f.address()}) && (!f.HadName() || f.address().Query() == "" || name.Matches(endName))
	case isNamed && f.End != f.Page && own == end && f.address().Query() == "":
		return true
	case isNamed:
		return name == endName || f.was.Telling.Matches(endName) || name.extends(endName) || endName.extends(name)
	}
	return own == end || strings.Contains(path.Base(own), path.Base(end))
}

// differentPages goes by address, and where only a query differs, by name too.
func differentPages(fates []*Fate) int {
	type identity struct {
		address string
		name    Name
	}
	identities := map[identity]bool{}
	for _, f := range fates {
		id := identity{address: Identity(f.address())}
		if f.address().Query() != "" && !pageParameter.MatchString(f.address().Query()) {
			id.name = f.was.Name
		}
		identities[id] = true
	}
	return len(identities)
}

var pageParameter = regexp.MustCompile(`(^|&)(paged?|pg|start|offset)=\d+(&|$)`)

// Identity is what the addresses of a page's variants have in common.
func Identity(address weburl.URL) string {
	return strings.ToLower(withoutEnding(address.Path()) + (&site.URL{Address: address}).ItemQuery())
}

// withoutEnding takes a last slash, an extension, and then "/page/2", "/amp" or "/index" off a path.
// It uses no regular expression, as every URL is asked several times.
func withoutEnding(urlPath string) string {
	isPunctuation := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	urlPath = strings.TrimSuffix(urlPath, "/")
	if ext := path.Ext(urlPath); (len(ext) == len(".php") || len(ext) == len(".html")) && !strings.ContainsFunc(ext[1:], isPunctuation) {
		urlPath = strings.TrimSuffix(urlPath, ext)
	}
	rest, endings := strings.TrimRightFunc(urlPath, unicode.IsDigit), []string{"/page", "/page-", "/page/"}
	if rest == urlPath {
		endings = []string{"/amp", "/index"}
	}
	for _, ending := range endings {
		if before, found := strings.CutSuffix(rest, ending); found {
			return before
		}
	}
	return urlPath
}
