package web

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
)

const rowsPerPage = 50

// A searchable is a URL with the text that finds it.
type searchable struct {
	*site.URL
	text string // in lower case: its address, the same unescaped, and its title
}

func searchableOf(u *site.URL) searchable {
	text := u.Address.String()
	if readable, err := url.PathUnescape(text); err == nil && readable != text {
		text += " " + readable
	}
	if u.Answer != nil && u.Answer.Title != "" {
		text += " " + u.Answer.Title
	}
	return searchable{u, strings.ToLower(text)}
}

// A searchPage is one page of the URLs that match a search.
type searchPage struct {
	*loaded
	Form    url.Values
	Chosen  []access.Agent
	Matches int
	Skipped int // matches on earlier pages
	Rows    []*site.URL
}

func (s *server) search(w http.ResponseWriter, r *http.Request) error {
	audit, err := s.loadedFor(r)
	if err != nil {
		return err
	}
	p := &searchPage{loaded: audit, Form: r.Form, Chosen: audit.Agents}
	if i := slices.IndexFunc(audit.Agents, func(a access.Agent) bool { return a.Token == r.Form.Get("agent") }); i >= 0 {
		p.Chosen = audit.Agents[i : i+1]
	}
	skip, _ := strconv.Atoi(r.Form.Get("skip")) // anything else starts at the top
	p.Skipped = min(max(skip, 0), len(audit.rows))
	wanted := p.filter()
	for _, row := range audit.rows {
		if !wanted(row) {
			continue
		}
		p.Matches++
		if p.Matches > p.Skipped && len(p.Rows) < rowsPerPage {
			p.Rows = append(p.Rows, row.URL)
		}
	}
	return writePage(w, s.pages.search, p)
}

func (p *searchPage) filter() func(searchable) bool {
	terms, verdict, isKind := strings.Fields(strings.ToLower(p.Form.Get("q"))), p.Form.Get("verdict"), p.kind()
	hasVerdict := access.PerRuling(func(ruling *access.Ruling) bool { return p.verdictOn(ruling).String() == verdict })
	return func(row searchable) bool {
		for _, term := range terms {
			if !strings.Contains(row.text, term) {
				return false
			}
		}
		return isKind(row.URL) && (verdict == "" || hasVerdict(row.Ruling))
	}
}

func (p *searchPage) kind() func(*site.URL) bool {
	switch kind := p.Form.Get("kind"); kind {
	case "page", "asset":
		return func(u *site.URL) bool { return u.Type.String() == kind }
	case "sitemap":
		return func(u *site.URL) bool { return u.FoundIn.Has(site.InSitemap) }
	case "noindex":
		crawlers := p.Reported()
		return func(u *site.URL) bool { return u.Noindex(crawlers) }
	}
	return func(*site.URL) bool { return true }
}

// verdictOn counts a URL as blocked if it is blocked for any chosen crawler.
func (p *searchPage) verdictOn(ruling *access.Ruling) (verdict access.Verdict) {
	for _, agent := range p.Chosen {
		verdict = max(verdict, ruling.Verdict(agent))
	}
	return verdict
}

// unblocked counts the chosen crawlers that no rule blocks.
type unblocked struct {
	Verdict  access.Verdict
	Crawlers int
}

// Unblocked returns nil if every chosen crawler is blocked.
func (p *searchPage) Unblocked(ruling *access.Ruling) *unblocked {
	others := slices.DeleteFunc(slices.Clone(p.Chosen), func(a access.Agent) bool { return ruling.Verdict(a) == access.Blocked })
	if len(others) == 0 {
		return nil
	}
	return &unblocked{ruling.Verdict(others[0]), len(others)}
}

// Total is how many URLs the audit has.
func (p *searchPage) Total() int { return len(p.rows) }

// First numbers the first row that is shown.
func (p *searchPage) First() int { return p.Skipped + 1 }

// Last numbers the last.
func (p *searchPage) Last() int { return p.Skipped + len(p.Rows) }

// PageLink returns the address of the page that is so many pages on.
func (p *searchPage) PageLink(pages int) string {
	form := maps.Clone(p.Form)
	form.Set("skip", strconv.Itoa(max(p.Skipped+pages*rowsPerPage, 0)))
	return "?" + form.Encode()
}
