package generate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lint"
	"robotaudit/matcher/lists"
)

const maxPaths = 5000

// A request is a plan, checked and broken into single requirements.
type request struct {
	known              agents.Catalogue
	requirements       []*requirement // weakest first
	settings           []setting
	sitemaps, licences []string
	named              []agents.Agent // every agent that is asked for by name
	pathWarnings       []lint.Problem
}

// An audience is whom a requirement or a setting is for.
type audience struct {
	everyone bool
	agents   []agents.Agent
}

func (a audience) names(token string) bool { return agents.Has(a.agents, token) }

// A requirement is one verdict for one path.
type requirement struct {
	rule
	audience
	keepExceptions, wholeGroup, overrules bool
	position                              int // in the plan
}

// exempts reports whether the requirement is a group's "Allow: /", which frees its crawlers from the general blocks.
func (req *requirement) exempts() bool {
	return req.Allow && req.keepExceptions && !req.everyone && matcher.IsBlanket(req.Pattern)
}

func (req *requirement) blocksEveryone() bool { return req.everyone && !req.Allow }

func (p Plan) request(known agents.Catalogue) (*request, error) {
	r := &request{known: known}
	var first error
	check := func(field string, err error) {
		if first == nil && err != nil {
			first = &FieldError{Field: field, Err: err}
		}
	}
	if p.Closed {
		check("Closed", r.addStatement(Statement{}))
	}
	check("Disallow", r.addPaths(nil, p.Disallow, false))
	check("Allow", r.addPaths(nil, p.Allow, true))
	if block := filled(p.Block); len(block) > 0 {
		check("Block", r.addStatement(Statement{Agents: block}))
	}
	check("CrawlDelay", r.setDelay(nil, p.CrawlDelay))
	for _, group := range p.Groups {
		check("Groups", r.addGroup(group))
	}
	for _, statement := range p.Policy {
		check("Policy", r.addStatement(statement))
	}
	check("Signals", r.addSignals(p.Signals))
	var err error
	r.sitemaps, err = cleanAddresses(p.Sitemaps)
	check("Sitemaps", err)

	slices.SortStableFunc(r.requirements, func(a, b *requirement) int {
		if a.overrules || b.overrules {
			return lists.CompareBools(a.overrules, b.overrules)
		}
		return cmp.Or(len(a.Pattern)-len(b.Pattern), lists.CompareBools(b.everyone, a.everyone), lists.CompareBools(a.Allow, b.Allow))
	})
	return r, first
}

func (r *request) addGroup(g Group) error {
	names := filled([]string{g.Agent})
	if len(names) == 0 && (len(filled(slices.Concat(g.Disallow, g.Allow))) > 0 || g.CrawlDelay != 0) {
		return errors.New("a group names no crawler: give a token such as Googlebot")
	}
	return cmp.Or(r.addPaths(names, g.Disallow, false), r.addPaths(names, g.Allow, true), r.setDelay(names, g.CrawlDelay))
}

// addPaths adds a list of paths. A blank one is ignored, and never means the whole site.
func (r *request) addPaths(names, paths []string, allowed bool) error {
	paths = r.splitPaths(paths)
	if len(paths) == 0 {
		return nil
	}
	return r.addStatement(Statement{Agents: names, Paths: paths, Allowed: allowed, KeepExceptions: true})
}

func (r *request) addStatement(s Statement) error {
	to, err := r.audience(s.Agents)
	if err != nil {
		return err
	}
	return r.require(to, s)
}

func (r *request) require(to audience, s Statement) error {
	if len(s.Paths) == 0 {
		s.Paths = []string{"/"}
	}
	if len(r.requirements)+len(s.Paths) > maxPaths {
		return fmt.Errorf("more than %d paths: block folders, not single URLs", maxPaths)
	}
	for _, typed := range s.Paths {
		path, err := r.cleanPath(typed)
		if err != nil {
			return err
		}
		r.requirements = append(r.requirements, &requirement{
			rule: newRule(s.Allowed, path), audience: to,
			keepExceptions: s.KeepExceptions, wholeGroup: s.WholeGroup, overrules: s.Overrules, position: len(r.requirements),
		})
	}
	return nil
}

func (r *request) audience(names []string) (audience, error) {
	if len(names) == 0 {
		return audience{everyone: true}, nil
	}
	list := strings.Join(names, ",")
	if err := checkValue(list); err != nil {
		return audience{}, err
	}
	chosen, err := r.known.Choose(list)
	if err != nil {
		return audience{}, err
	}
	to := audience{everyone: slices.ContainsFunc(strings.Split(list, ","), func(name string) bool {
		return strings.EqualFold(strings.TrimSpace(name), "all")
	})}
	for _, agent := range chosen {
		switch read := compare.Name(r.known, agent.Token); {
		case read == matcher.Star:
			to.everyone = true
		case read != agent.Token:
			return audience{}, fmt.Errorf("crawlers would read %q as %q: check the name", agent.Token, read)
		default:
			to.agents = append(to.agents, agent)
		}
	}
	r.named = append(r.named, to.agents...)
	return to, nil
}

func (r *request) setDelay(names []string, delay time.Duration) error {
	if delay == 0 {
		return nil
	}
	if delay < time.Millisecond || delay > 24*time.Hour {
		return fmt.Errorf("a crawl delay of %v makes no sense: give a few seconds", delay)
	}
	to, err := r.audience(names)
	seconds := strconv.FormatFloat(delay.Round(time.Millisecond).Seconds(), 'f', -1, 64)
	r.settings = append(r.settings, setting{audience: to, field: compare.CrawlDelay, values: []string{seconds}})
	return err
}
