package term

import (
	"cmp"
	"slices"

	"robotaudit/matcher/agents"
	"robotaudit/matcher/words"
	"robotaudit/report"
	"robotaudit/report/tabular"
)

// Agents prints entries of the catalogue: in full when they are few, and otherwise a line each.
func (s Screen) Agents(list []agents.Agent, format Format) error {
	return s.show(format, report.JSON(list), agentsTable(list), func(t *terminal) {
		if len(list) <= 3 {
			for i, agent := range list {
				if i > 0 {
					t.line()
				}
				t.agent(agent)
			}
			return
		}

		var rows [][]string
		for _, a := range slices.SortedStableFunc(slices.Values(list), func(a, b agents.Agent) int { return a.Purpose.Compare(b.Purpose) }) {
			token := a.Token
			if a.Core && a.Token != agents.UsageToken {
				token += " *"
			}
			remark := ""
			switch {
			case a.Successor != "":
				remark = "retired"
			case a.Kind == agents.ControlToken:
				remark = "control token"
			case a.Evidence == agents.Unchecked:
				remark = agents.Unchecked
			}
			rows = append(rows, []string{token, words.Clip(a.Operator, 16), string(a.Purpose), string(a.Obeys), remark})
		}
		t.table([]string{"Token", "Operator", "Purpose", "Obeys", ""}, rows)
		t.paragraph(faint, 0, "* judged by default. A control token sends no requests: it governs the use of what another crawler fetched. "+
			"For what blocking an agent does, and the source, run: robotaudit agents TOKEN")
	})
}

func (t *terminal) agent(a agents.Agent) {
	t.line(t.styled(bold, a.Token), t.styled(faint, "  "+a.Operator+", "+string(a.Purpose)+", "+string(a.Kind)))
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
		{"Note", a.Note}, {"Source", cmp.Or(a.Source, "none") + " (" + a.Evidence + ")"},
	} {
		if field[1] != "" {
			t.paragraph(normal, 2, field[0]+": "+field[1])
		}
	}
}

func agentsTable(list []agents.Agent) tabular.Table {
	return tabular.Table{Header: agents.Header(), Rows: func(add tabular.AddRow) {
		for _, agent := range list {
			add(agent.Row()...)
		}
	}}
}
