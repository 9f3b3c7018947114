package agents

import (
	_ "embed" // for the built-in catalogue
	"encoding/csv"
	"slices"
	"strings"
	"sync"

	"robotaudit/matcher"
)

// A Catalogue is the known agents, retired tokens and [UsageToken] included.
type Catalogue []Agent

//go:embed agents.csv
var builtin string

// Builtin returns the catalogue that ships with the program. A new crawler is one row of agents.csv.
func Builtin() Catalogue { return slices.Clone(parseBuiltin()) }

var parseBuiltin = sync.OnceValue(func() Catalogue {
	catalogue, err := Catalogue{}.extendFromCSV(builtin)
	if err != nil {
		panic("agents.csv: " + err.Error()) // a fault of the build, which any test meets
	}
	return catalogue
})

func (c Catalogue) extendFromCSV(text string) (Catalogue, error) {
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(records))
	for i, cells := range records {
		rows[i] = Row{Number: i + 1, Cells: cells}
	}
	return c.Extend(rows[0], rows[1:])
}

// Lookup finds a token in any letter case. For a token outside the catalogue
// it returns a plain crawler of that name, and false.
func (c Catalogue) Lookup(token string) (Agent, bool) {
	if i := c.index(token); i >= 0 {
		return c[i], true
	}
	return Agent{Crawler: matcher.Crawler{Token: token}, Obeys: ObeysNotKnown}, false
}

func (c Catalogue) index(token string) int {
	for i := range c { // by index, as agents are large to copy
		if strings.EqualFold(c[i].Token, token) {
			return i
		}
	}
	return -1
}

// Where returns the agents that match.
func (c Catalogue) Where(matches func(Agent) bool) []Agent {
	return slices.DeleteFunc(slices.Clone(c), func(agent Agent) bool { return !matches(agent) })
}

// SearchEngines returns Googlebot and bingbot, whose verdicts decide whether
// a block harms a site in search.
func (c Catalogue) SearchEngines() []Agent {
	google, _ := c.Lookup("Googlebot")
	bing, _ := c.Lookup("bingbot")
	return []Agent{google, bing}
}
