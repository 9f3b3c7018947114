package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/generate"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
)

// A generatorPage is the choices made, and the file that they give.
// Its fields have the names of those of a [generate.Plan].
type generatorPage struct {
	Form   url.Values
	Groups []groupForm
	Faults faults

	Text     string
	Listing  listing
	Warnings lists.Excerpt[lint.Problem]
}

// A groupForm is the rules typed for one crawler.
type groupForm struct{ Agent, Disallow, Allow, CrawlDelay string }

func (s *server) generator(w http.ResponseWriter, r *http.Request) error {
	return writePage(w, s.pages.generator, s.generated(r.PostForm))
}

func (s *server) downloadGenerated(w http.ResponseWriter, r *http.Request) error {
	page := s.generated(r.PostForm)
	if page.Faults != nil {
		return writePage(w, s.pages.generator, page)
	}
	sendRobots(w, []byte(page.Text))
	return nil
}

func (s *server) testGenerated(w http.ResponseWriter, r *http.Request) error {
	page := s.generated(r.PostForm)
	if page.Faults != nil {
		return writePage(w, s.pages.generator, page)
	}
	r.PostForm = url.Values{"robots": {page.Text}}
	return s.tester(w, r)
}

func (s *server) generated(form url.Values) *generatorPage {
	p := &generatorPage{Form: form, Groups: groupsIn(form)}
	result, err := p.plan().Write(s.Catalogue)
	if inField, ok := errors.AsType[*generate.FieldError](err); ok {
		p.Faults.note(inField.Field, err)
	} else {
		p.Faults.note("file", err)
	}
	if p.Faults == nil {
		p.Text, p.Warnings = result.Text, fewOf(result.Warnings)
		p.Listing = listingOf(matcher.Parse([]byte(result.Text)), nil, result.Warnings, true)
	}
	return p
}

func groupsIn(form url.Values) (groups []groupForm) {
	for i, agent := range form["GroupAgent"] {
		field := func(name string) string {
			if values := form[name]; i < len(values) {
				return values[i]
			}
			return ""
		}
		if group := (groupForm{agent, field("GroupDisallow"), field("GroupAllow"), field("GroupCrawlDelay")}); group != (groupForm{}) {
			groups = append(groups, group)
		}
	}
	return groups
}

func (p *generatorPage) plan() generate.Plan {
	plan := generate.Plan{
		Closed: p.Form.Get("Closed") != "", Disallow: lines(p.Form.Get("Disallow")), Allow: lines(p.Form.Get("Allow")),
		Block: p.Form["Block"], CrawlDelay: p.delay("CrawlDelay", p.Form.Get("CrawlDelay")), Sitemaps: lines(p.Form.Get("Sitemaps")),
	}
	for _, group := range p.Groups {
		plan.Groups = append(plan.Groups, generate.Group{
			Agent: group.Agent, Disallow: lines(group.Disallow), Allow: lines(group.Allow), CrawlDelay: p.delay("Groups", group.CrawlDelay),
		})
	}
	return plan
}

func (p *generatorPage) delay(field, typed string) time.Duration {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return 0
	}
	delay, err := settings.Delay(typed)
	p.Faults.note(field, err)
	return delay
}

// Blocks reports whether a purpose, or a token that has it, is ticked.
func (p *generatorPage) Blocks(purpose agents.Purpose, token string) bool {
	return slices.Contains(p.Form["Block"], string(purpose)) || slices.Contains(p.Form["Block"], token)
}

// NewGroup is the empty group that ends the list.
func (p *generatorPage) NewGroup() groupForm { return groupForm{} }
