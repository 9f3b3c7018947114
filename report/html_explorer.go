package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/site"
	"robotaudit/matcher"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
)

const (
	maxExplorerURLs  = 10_000
	maxExplorerBytes = 2 << 20
	maxStaticURLs    = 50 // drawn without JavaScript
)

// An explorer is the data of the URL explorer. Its JSON names are short, as
// explorer.js is their only reader and there are many rows.
type explorer struct {
	Origin    string           `json:"origin"`
	Total     int              `json:"total"`
	HasClicks bool             `json:"weighted"`
	Tokens    []string         `json:"agents"`
	Columns   []explorerColumn `json:"columns"`
	Reasons   []reason         `json:"reasons"`
	Rulings   [][]int          `json:"rulings"` // for each agent, an index into Reasons
	URLs      []explorerURL    `json:"urls"`

	page     *page
	rulingAt func(*access.Ruling) int
	reasonAt map[reason]int
	size     int // of the JSON so far, roughly
}

// An explorerColumn is agents whose verdicts are the same on every URL.
type explorerColumn struct {
	Agents []int    `json:"agents"`
	Tokens []string `json:"-"`
	Label  string   `json:"label"`
}

type reason struct {
	Verdict access.Verdict `json:"verdict"`
	Why     string         `json:"why"`
	Href    string         `json:"href,omitempty"`
}

type explorerURL struct {
	Address string `json:"u"`
	Title   string `json:"t,omitempty"`
	Status  string `json:"s"`
	Noindex bool   `json:"n,omitempty"`
	Asset   bool   `json:"a,omitempty"`
	Matters bool   `json:"m,omitempty"`
	FoundIn string `json:"f"`
	FoundOn string `json:"o,omitempty"`
	Clicks  int64  `json:"c,omitempty"`
	Ruling  int    `json:"r"`
	State   string `json:"i,omitempty"` // a page's indexability
	Part    int    `json:"p,omitempty"` // of the picture, from 1
}

func (p *page) explorer() *explorer {
	e := &explorer{
		Origin: string(p.Site.Home.Name), Total: p.Counts.Pages + p.Counts.Assets, HasClicks: p.Site.HasClicks,
		URLs: []explorerURL{}, page: p, reasonAt: map[reason]int{},
	}
	e.rulingAt = access.PerRuling(e.addRuling)
	e.groupAgents()
	reported := p.Site.Reported()
	for _, u := range p.sample(e.Total) {
		if e.size < maxExplorerBytes {
			e.add(u, reported)
		}
	}
	return e
}

// sample returns the URLs most worth showing first: those with clicks, then a
// few of each part, ruling and state, then the rest as they were found.
func (p *page) sample(total int) []*site.URL {
	const perKind = 40
	type kind struct {
		part   int
		ruling *access.Ruling
		state  site.Indexability
	}
	kindOf := func(u *site.URL) kind { return kind{p.partOf(u), u.Ruling, u.IfAllowed} }
	var clicked, varied, rest []*site.URL
	taken := map[kind]int{}
	for u := range p.Site.URLs() {
		switch {
		case u.Clicks > 0:
			clicked = append(clicked, u)
		case total > maxExplorerURLs && len(varied) < maxExplorerURLs && taken[kindOf(u)] < perKind:
			taken[kindOf(u)]++
			varied = append(varied, u)
		case len(rest) < maxExplorerURLs:
			rest = append(rest, u)
		}
	}
	slices.SortStableFunc(clicked, func(a, b *site.URL) int { return cmp.Compare(b.Clicks, a.Clicks) })
	half := min(len(clicked), maxExplorerURLs/2)
	return lists.First(slices.Concat(clicked[:half], varied, lists.First(clicked[half:], maxExplorerURLs), rest), maxExplorerURLs)
}

// partOf numbers a page's part of the picture from 1. It is 0 for a URL that is in none.
func (p *page) partOf(u *site.URL) int {
	if !isPictured(u) {
		return 0
	}
	return 1 + p.parts.at(u.Address)
}

// Parts returns the names of the picture's parts.
func (e *explorer) Parts() []string { return e.page.parts.Names() }

// States returns every indexability, the usual one first.
func (e *explorer) States() (states []site.Indexability) {
	for state := range site.Indexable {
		states = append(states, state)
	}
	return slices.Insert(states, 0, site.Indexable)
}

// StateGroups returns the picture's fills that stand for several states.
func (e *explorer) StateGroups() []fill {
	return slices.DeleteFunc(indexabilityFills(), func(f fill) bool { return !strings.Contains(f.Filter, " ") })
}

func (e *explorer) groupAgents() {
	var columns lists.Groups[string, explorerColumn]
	for i, agent := range e.page.Site.Agents {
		column := columns.At(signature(e.page.Site, func(ruling *access.Ruling) access.Verdict { return ruling.Verdict(agent) }), explorerColumn{})
		column.Agents, column.Tokens = append(column.Agents, i), append(column.Tokens, agent.Token)
		e.Tokens = append(e.Tokens, agent.Token)
	}
	e.Columns = columns.Values
	for i, column := range e.Columns {
		e.Columns[i].Label = column.Tokens[0]
		if len(column.Tokens) > 1 {
			e.Columns[i].Label += fmt.Sprint(" +", len(column.Tokens)-1)
		}
	}
}

func (e *explorer) add(u *site.URL, reported []access.Agent) {
	row := explorerURL{
		Address: e.page.link(u.Address).Text, Status: "not fetched", Asset: u.Type == site.Asset,
		FoundIn: u.FoundIn.String(), Clicks: u.Clicks, Ruling: e.rulingAt(u.Ruling),
		State: view.Indexability(e.page.Site, u), Part: e.page.partOf(u), Matters: u.Type == site.Page && e.page.Impact.Wants(u),
	}
	if u.FoundOn != nil {
		row.FoundOn = e.page.link(u.FoundOn.Address).Text
	}
	switch answer := u.Answer; {
	case answer == nil && row.Asset:
		row.Status = "asset"
	case answer == nil:
	case answer.Status == 0:
		row.Status = "no answer"
	default:
		row.Status, row.Title = strconv.Itoa(answer.Status), words.Clip(words.Plain(answer.Title), 80)
		row.Noindex = u.Noindex(reported)
	}
	e.URLs = append(e.URLs, row)
	e.size += 95 + jsonSize(row.Address, row.Title, row.FoundIn, row.FoundOn)
}

// jsonSize allows for the six bytes that each of these takes inside a script element.
func jsonSize(texts ...string) (size int) {
	for _, text := range texts {
		size += len(text)
		for _, c := range []byte(text) {
			if strings.IndexByte(`<>&"\`, c) >= 0 {
				size += 5
			}
		}
	}
	return size
}

// addRuling returns the ruling's index in Rulings.
func (e *explorer) addRuling(ruling *access.Ruling) int {
	var reasons []int
	for _, agent := range e.page.Site.Agents {
		why := e.explain(ruling, agent)
		if _, known := e.reasonAt[why]; !known {
			e.reasonAt[why], e.Reasons = len(e.Reasons), append(e.Reasons, why)
			e.size += 60 + jsonSize(why.Why)
		}
		reasons = append(reasons, e.reasonAt[why])
	}
	e.size += 5 * len(reasons)
	e.Rulings = append(e.Rulings, reasons)
	return len(e.Rulings) - 1
}

func (e *explorer) explain(ruling *access.Ruling, agent access.Agent) reason {
	origin, rule := ruling.Origin, ruling.Rule(agent)
	why, token := reason{Verdict: ruling.Verdict(agent)}, origin.Selection(agent).Token
	group := "the group that names it"
	if token == matcher.Star || token == agent.Fallback {
		group = "the " + token + " group"
	}
	switch {
	case why.Verdict == access.Unknown:
		why.Why = fmt.Sprintf("unknown, as %s was not read: %s.", origin.Name.RobotsTxt(), origin.Robots.Detail)
	case token == "":
		why.Why = "allowed, as robots.txt has no rules for it."
	case rule == nil:
		why.Why = "allowed, as no rule in " + group + " matches."
	default:
		line := e.page.lineLink(origin, rule.Line)
		why.Why, why.Href = fmt.Sprintf("%s by “%s” (%s, in %s).", why.Verdict, rule, line.Text, group), line.Href
	}
	why.Why = words.Clip(words.Plain(why.Why), maxURLRunes)
	return why
}

// Static returns the rows that are drawn without JavaScript.
func (e *explorer) Static() []explorerURL { return lists.First(e.URLs, maxStaticURLs) }

// Reason returns why a row has its verdict in a column.
func (e *explorer) Reason(row explorerURL, column explorerColumn) reason {
	return e.Reasons[e.Rulings[row.Ruling][column.Agents[0]]]
}

// JSON returns the data for a script element. The encoder escapes what could end one.
func (e *explorer) JSON() (template.JS, error) {
	data, err := json.Marshal(e)
	return template.JS(data), err
}
