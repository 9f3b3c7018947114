package report

import (
	"slices"
	"strconv"

	"robotaudit/matcher/agents"
)

// An agentRecord is an agent as scripts get it.
type agentRecord struct {
	Token       string `json:"token"`
	Operator    string `json:"operator"`
	Purpose     string `json:"purpose"`
	Kind        string `json:"kind"`
	Obeys       string `json:"obeys"`
	Fallback    string `json:"fallback"`
	IgnoresStar bool   `json:"ignores_star"`
	Core        bool   `json:"core"`
	Successor   string `json:"successor"`
	Effect      string `json:"effect"`
	Source      string `json:"source"`
	Evidence    string `json:"evidence"`
	Note        string `json:"note"`
}

func kindOf(agent agents.Agent) string {
	if agent.ControlToken {
		return "control-token"
	}
	return "crawler"
}

// Agents prints entries of the catalogue: in full when they are few, and otherwise a line each.
func (s Screen) Agents(list []agents.Agent, format Format) error {
	records := make([]agentRecord, len(list))
	for i, a := range list {
		records[i] = agentRecord{
			a.Token, a.Operator, string(a.Purpose), kindOf(a), string(a.Obeys), a.Fallback, a.IgnoresStar, a.Core,
			a.Successor, a.Effect, a.Source, a.Evidence, a.Note,
		}
	}
	switch format {
	case JSON:
		return writeJSON(s.Out, records)
	case CSV:
		return agentsSheet(records).writeCSV(s.Out)
	}
	t := s.terminal()
	if len(list) <= 3 {
		for i, agent := range list {
			if i > 0 {
				t.line()
			}
			t.agent(agent)
		}
		return t.flush()
	}

	var rows [][]string
	for _, a := range slices.SortedStableFunc(slices.Values(list), func(a, b agents.Agent) int { return a.Purpose.Compare(b.Purpose) }) {
		token := a.Token
		if a.Core && a.Token != agents.UsageToken {
			token += " *"
		}
		remark := ""
		if a.Successor != "" {
			remark = "retired"
		} else if a.ControlToken {
			remark = "control token"
		}
		rows = append(rows, []string{token, shorten(a.Operator, 16), string(a.Purpose), string(a.Obeys), remark})
	}
	t.table([]string{"Token", "Operator", "Purpose", "Obeys", ""}, rows)
	t.paragraph(faint, 0, "* judged by default. A control token sends no requests: it governs the use of what another crawler fetched. "+
		"For what blocking an agent does, and the source, run: robotaudit agents TOKEN")
	return t.flush()
}

func (t *terminal) agent(a agents.Agent) {
	t.line(t.styled(bold, a.Token), t.styled(faint, "  "+a.Operator+", "+string(a.Purpose)+", "+kindOf(a)))
	reads := "its own group"
	if a.Fallback != "" {
		reads += ", else " + a.Fallback + "'s"
	}
	if a.IgnoresStar {
		reads += "; never the * group"
	} else {
		reads += ", else the * group"
	}
	for _, field := range [][2]string{
		{"Blocking it", a.Effect}, {"Obeys robots.txt", string(a.Obeys)}, {"Reads", reads}, {"Retired for", a.Successor},
		{"Note", a.Note}, {"Source", a.Source + " (" + a.Evidence + ")"},
	} {
		if field[1] != "" {
			t.paragraph(normal, 2, field[0]+": "+field[1])
		}
	}
}

func agentsSheet(records []agentRecord) sheet {
	header := []string{
		"token", "operator", "purpose", "kind", "obeys", "fallback", "ignores_star", "core", "successor", "effect", "source", "evidence", "note",
	}
	var rows [][]string
	for _, r := range records {
		rows = append(rows, []string{
			r.Token, r.Operator, r.Purpose, r.Kind, r.Obeys, r.Fallback, strconv.FormatBool(r.IgnoresStar), strconv.FormatBool(r.Core),
			r.Successor, r.Effect, r.Source, r.Evidence, r.Note,
		})
	}
	return sheet{header: header, rows: slices.Values(rows)}
}
