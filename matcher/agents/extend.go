package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"robotaudit/matcher/words"
)

// MaxRows is the most rows that one table may add or correct.
const MaxRows = 5000

// Unchecked is the Evidence of an agent that is only a name from a public list.
const Unchecked = "unchecked"

const unknownOperator = "(unknown)"

// A Row is a line of a table of agents.
type Row struct {
	Number int
	Cells  []string // without outer white space
}

// IsHeader reports whether the row names a table's columns.
func (r Row) IsHeader() bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool { return lettersAndDigits(cell) == "token" })
}

func (r Row) atLine(err error) error { return fmt.Errorf("line %d: %w", r.Number, err) }

// Extend returns the catalogue with a table's agents added or corrected. The
// table has any of the columns of [Header], and an empty cell changes nothing.
func (c Catalogue) Extend(header Row, rows []Row) (Catalogue, error) {
	places, err := placesIn(header.Cells)
	if err != nil {
		return nil, header.atLine(err)
	}
	extended := slices.Clone(c)
	rowOf := map[int]Row{} // by index in extended
	for _, row := range rows {
		if len(row.Cells) > len(header.Cells) && strings.Join(row.Cells[len(header.Cells):], "") != "" {
			return nil, row.atLine(errors.New("it has more cells than there are headings: put quotation marks round a cell with a comma in it"))
		}
		agent := newAgent(row.cell(places[0]))
		i := extended.index(agent.Token)
		if earlier, repeated := rowOf[i]; repeated {
			return nil, row.atLine(fmt.Errorf("%s is on line %d too", agent.Token, earlier.Number))
		}
		if i < 0 {
			if err := c.checkNewToken(agent.Token); err != nil {
				return nil, row.atLine(err)
			}
			i, extended = len(extended), append(extended, agent)
		}
		if err := extended[i].read(row, places); err != nil {
			return nil, row.atLine(err)
		}
		rowOf[i] = row
	}
	for i := range extended {
		if row, changed := rowOf[i]; changed {
			if err := errors.Join(c.checkRole(extended[i]), extended.link(&extended[i])); err != nil {
				return nil, row.atLine(err)
			}
		}
	}
	for i, agent := range extended {
		extended[i].Family = ""
		if fallback, known := extended.Lookup(agent.Fallback); known && fallback.Operator == agent.Operator && agent.Operator != unknownOperator {
			extended[i].Family = fallback.Token
		}
	}
	return extended, nil
}

// WithNames returns the catalogue with more agents, marked [Unchecked]. It
// leaves out the names that it has, and those that cannot be tokens.
func (c Catalogue) WithNames(names []string) Catalogue {
	extended := slices.Clone(c)
	for _, name := range names {
		if name = strings.TrimSpace(name); !Has(extended, name) && c.checkNewToken(name) == nil {
			agent := newAgent(name)
			agent.Evidence, agent.Note = Unchecked, "A name from a public list. Nothing about it has been checked."
			extended = append(extended, agent)
		}
	}
	return extended
}

func newAgent(token string) Agent {
	agent := Agent{Operator: unknownOperator, Purpose: Other, Kind: CrawlerKind, Obeys: ObeysNotKnown, Evidence: "unverified"}
	agent.Token = token
	return agent
}

// placesIn returns where each heading of [Header] is among a table's, or -1.
// A user's own columns are ignored, but not one that looks like a typo.
func placesIn(headings []string) ([]int, error) {
	known := Header()
	places := slices.Repeat([]int{-1}, len(known))
	for place, heading := range headings {
		for i, name := range known {
			switch typos := levenshtein.ComputeDistance(lettersAndDigits(heading), lettersAndDigits(name)); {
			case typos == 0 && places[i] >= 0:
				return nil, fmt.Errorf("two columns are headed %s", name)
			case typos == 0:
				places[i] = place
			case typos == 1 && len(name) > len("note"):
				return nil, fmt.Errorf("%q is not a column: did you mean %s?", heading, name)
			}
		}
	}
	return places, nil
}

func (r Row) cell(place int) string {
	if place < 0 || place >= len(r.Cells) {
		return ""
	}
	return strings.Join(strings.Fields(r.Cells[place]), " ")
}

// read sets the fields that a row fills. The token keeps its spelling.
func (a *Agent) read(row Row, places []int) error {
	for i, column := range a.columns()[1:] {
		cell := row.cell(places[i+1])
		if cell == "" {
			continue
		}
		if strings.ContainsFunc(cell, unicode.IsControl) {
			return fmt.Errorf("%s has a control character in it", column.heading)
		}
		if err := column.set(cell); err != nil {
			return fmt.Errorf("%s %.80q %w", column.heading, cell, err)
		}
	}
	return nil
}

// checkNewToken accepts only what [Catalogue.Choose] takes for one crawler even
// with no row for it, so that a stored list of crawlers always opens.
func (c Catalogue) checkNewToken(token string) error {
	lower := strings.ToLower(token)
	switch {
	case token == "":
		return errors.New("it has no token")
	case !strings.ContainsFunc(token, unicode.IsLetter):
		return fmt.Errorf("%.80q is not a crawler's name", token)
	case len(c.family(lower)) > 0 || lower == string(Other):
		return fmt.Errorf("%q stands for several crawlers, and cannot be a token", token)
	}
	return c.checkToken(token)
}

// checkRole refuses to make something else of an agent that checks depend on.
func (c Catalogue) checkRole(agent Agent) error {
	was, known := c.Lookup(agent.Token)
	if !known || agent.Token != UsageToken && !Has(c.SearchEngines(), agent.Token) {
		return nil
	}
	if !strings.EqualFold(agent.Fallback, was.Fallback) || agent.IgnoresStar != was.IgnoresStar || agent.MediaOnly != was.MediaOnly ||
		agent.Purpose != was.Purpose || agent.Kind != was.Kind || agent.Successor != was.Successor {
		return fmt.Errorf("findings depend on what %s is, so its purpose, kind, fallback, ignores_star, media_only and successor cannot change", agent.Token)
	}
	return nil
}

// link checks the tokens that an agent refers to, and spells them as their rows do.
func (c Catalogue) link(agent *Agent) error {
	if agent.FetchedBy != "" && agent.Kind != ControlToken {
		return fmt.Errorf("fetched_by is only for an agent whose kind is %s", ControlToken)
	}
	for _, reference := range []func(*Agent) *string{
		func(a *Agent) *string { return &a.Fallback },
		func(a *Agent) *string { return &a.Successor },
		func(a *Agent) *string { return &a.FetchedBy },
	} {
		if *reference(agent) == "" {
			continue
		}
		next, known := c.Lookup(*reference(agent))
		if !known {
			return fmt.Errorf("it refers to %.80q, which has no row", next.Token)
		}
		*reference(agent) = next.Token
		for chain := []string{agent.Token}; known; next, known = c.Lookup(*reference(&next)) {
			if i := slices.Index(chain, next.Token); i >= 0 {
				return fmt.Errorf("it refers in a circle, through %s", words.List(chain[i:]))
			}
			chain = append(chain, next.Token)
		}
	}
	return nil
}
