package web

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
	"robotaudit/report/view"
)

const rowsPerPage = 50

// A searchPage is one page of the URLs that match a search.
type searchPage struct {
	*loaded
	Form    url.Values
	Chosen  []access.Agent
	Matches int
	Skipped int // matches on earlier pages
	Rows    []*site.URL
}

func (s *server) search(w http.ResponseWriter, r *http.Request, audit *loaded) error {
	p := &searchPage{loaded: audit, Form: r.Form, Chosen: audit.Agents}
	if i := slices.IndexFunc(audit.Agents, func(a access.Agent) bool { return a.Token == r.Form.Get("agent") }); i >= 0 {
		p.Chosen = audit.Agents[i : i+1]
	}
	skip, _ := strconv.Atoi(r.Form.Get("skip")) // anything else starts at the top
	p.Skipped = min(max(skip, 0), len(audit.rows))
	wanted := p.filter()
	for _, row := range audit.rows {
		if err := r.Context().Err(); err != nil {
			return err
		}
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
	terms, verdict, state, isKind := termsIn(p.Form.Get("q"), p.Home.Name), p.Form.Get("verdict"), p.Form.Get("state"), p.kind()
	hasVerdict := access.PerRuling(func(ruling *access.Ruling) bool {
		return slices.ContainsFunc(p.Chosen, func(agent access.Agent) bool { return ruling.Verdict(agent).String() == verdict })
	})
	return func(row searchable) bool {
		for _, term := range terms {
			if !row.has(term) {
				return false
			}
		}
		return isKind(row.URL) && (verdict == "" || hasVerdict(row.Ruling)) && (state == "" || p.State(row.URL) == state)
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

// State returns a page's indexability, and "" for an asset.
func (p *searchPage) State(u *site.URL) string { return view.Indexability(p.Site, u) }

// States returns every indexability.
func (p *searchPage) States() (states []string) {
	for state := range site.States {
		states = append(states, state.String())
	}
	return states
}

// A reason is a verdict, the rule that gives it, and the chosen crawlers that get it so.
type reason struct {
	Verdict access.Verdict
	Rule    *matcher.Rule // nil if none matches, or the file was not read
	Agents  []string
}

// Reasons returns those of a URL's verdicts, blocks first.
func (p *searchPage) Reasons(ruling *access.Ruling) []reason {
	var reasons lists.Groups[*matcher.Rule, reason]
	for _, agent := range p.Chosen {
		found := reasons.At(ruling.Rule(agent), reason{Verdict: ruling.Verdict(agent), Rule: ruling.Rule(agent)})
		found.Agents = append(found.Agents, agent.Token)
	}
	slices.SortStableFunc(reasons.Values, func(a, b reason) int { return cmp.Compare(b.Verdict, a.Verdict) })
	return reasons.Values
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
