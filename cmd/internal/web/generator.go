package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"robotaudit/audit/weburl"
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
	Block  []string // the purposes and tokens that are ticked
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
	tested, err := testerIn(url.Values{"robots": {page.Text}})
	if err != nil {
		return err
	}
	return s.showTested(w, tested, weburl.URL{})
}

func (s *server) generated(form url.Values) *generatorPage {
	p := &generatorPage{Form: form, Block: blockedIn(form, s.Catalogue), Groups: groupsIn(form)}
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

// blockedIn returns what is ticked. Without JavaScript, a family's box and its crawlers' boxes do not follow
// each other, so the form also says which families were drawn ticked, and whichever was changed decides.
func blockedIn(form url.Values, known agents.Catalogue) []string {
	ticked := slices.Clone(form["Block"])
	for _, family := range families(known) {
		purpose, tokens := string(family.Purpose), agents.Tokens(family.Agents)
		switch {
		case !slices.Contains(form["Blocked"], purpose):
		case !slices.Contains(ticked, purpose):
			ticked = slices.DeleteFunc(ticked, func(name string) bool { return slices.Contains(tokens, name) })
		case slices.ContainsFunc(tokens, func(token string) bool { return !slices.Contains(ticked, token) }):
			ticked = slices.DeleteFunc(ticked, func(name string) bool { return name == purpose })
		}
	}
	return ticked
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
		Block: p.Block, CrawlDelay: p.delay("CrawlDelay", p.Form.Get("CrawlDelay")), Sitemaps: lines(p.Form.Get("Sitemaps")),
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
	return slices.Contains(p.Block, string(purpose)) || slices.Contains(p.Block, token)
}

// NewGroup is the empty group that ends the list.
func (p *generatorPage) NewGroup() groupForm { return groupForm{} }
