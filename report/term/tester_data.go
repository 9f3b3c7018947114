package term

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"robotaudit/audit/access"
	"robotaudit/audit/tester"
	"robotaudit/report/tabular"
	"robotaudit/store"
)

// A verdictRecord is one crawler's verdict, as scripts get it.
type verdictRecord struct {
	Agent   string         `json:"agent"`
	Verdict access.Verdict `json:"verdict"`
	Line    int            `json:"line,omitempty"`
	Rule    string         `json:"rule,omitempty"`
	Group   string         `json:"group,omitempty"`
}

func verdictRecords(ruling *access.Ruling, crawlers []access.Agent) []verdictRecord {
	records := make([]verdictRecord, len(crawlers))
	for i, agent := range crawlers {
		records[i] = verdictRecord{Agent: agent.Token, Verdict: ruling.Verdict(agent), Group: ruling.Origin.Selection(agent).Token}
		if rule := ruling.Rule(agent); rule != nil {
			records[i].Line, records[i].Rule = rule.Line, rule.String()
		}
	}
	return records
}

func verdictsTable(test *tester.Test) tabular.Table {
	return tabular.Table{Header: []string{"url", "agent", "verdict", "line", "rule", "group"}, Rows: func(add tabular.AddRow) {
		rowsOf := access.PerRuling(func(ruling *access.Ruling) (rows [][]string) {
			for _, r := range verdictRecords(ruling, test.Agents) {
				rows = append(rows, []string{"", r.Agent, r.Verdict.String(), tabular.Positive(r.Line), r.Rule, r.Group})
			}
			return rows
		})
		for entry, ruling := range test.Results() {
			for _, row := range rowsOf(ruling.Ruling) {
				row[0] = entry.URL.Shown()
				add(row...)
			}
		}
	}}
}

type fileRecord struct {
	Name    string        `json:"name"`
	Outcome store.Outcome `json:"outcome"`
	Status  int           `json:"status,omitempty"`
	Caveats []string      `json:"caveats,omitempty"`
}

// writeVerdictsJSON writes one document, with a URL on each line, so that it never holds them all.
func writeVerdictsJSON(w io.Writer, test *tester.Test) error {
	files := make([]fileRecord, len(test.Files))
	for i, file := range test.Files {
		files[i] = fileRecord{file.Name, file.Robots.Outcome, file.Robots.Status, file.Caveats()}
	}
	out := bufio.NewWriterSize(w, 1<<16) // keeps the first error until Flush
	fmt.Fprintf(out, "{\n  \"format\": 1,\n  \"files\": %s,\n  \"urls\": %s,\n  \"results\": [", oneLine(files), oneLine(test.Tally()))
	verdicts := access.PerRuling(func(ruling *access.Ruling) []byte { return oneLine(verdictRecords(ruling, test.Agents)) })
	comma := ""
	for entry, ruling := range test.Results() {
		fmt.Fprintf(out, "%s\n    {\"url\":%s,", comma, oneLine(entry.URL.Shown()))
		if test.HasClicks {
			fmt.Fprintf(out, `"clicks":%d,`, entry.Clicks)
		}
		fmt.Fprintf(out, `"verdicts":%s}`, verdicts(ruling.Ruling))
		comma = ","
	}
	fmt.Fprint(out, "\n  ]\n}\n")
	return out.Flush()
}

func oneLine[T string | access.Tally | []fileRecord | []verdictRecord](value T) []byte {
	text, _ := json.Marshal(value) // these types cannot fail to encode
	return text
}
