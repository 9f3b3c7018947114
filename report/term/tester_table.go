package term

import (
	"fmt"
	"strconv"
	"strings"

	"robotaudit/audit/access"
	"robotaudit/audit/tester"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// A verdictRow is one line of the table, without its URL.
type verdictRow struct {
	verdict        access.Verdict
	crawlers, rule string
}

// verdictRows has a row for each rule that blocks, and one for all the other crawlers.
func verdictRows(outcomes []tester.Outcome) (rows []verdictRow) {
	for i, outcome := range outcomes {
		row := verdictRow{verdict: outcome.Verdict, crawlers: andMore(outcome.Agents[0], len(outcome.Agents))}
		if outcome.Rule != nil {
			row.rule = fmt.Sprintf("%-4s %s", andMore(strconv.Itoa(outcome.Lines[0]), len(outcome.Lines)), outcome.Rule)
		}
		if outcome.Verdict == access.Blocked && len(outcomes) > 1 {
			rows = append(rows, row)
			continue
		}
		row.crawlers = "all"
		if i > 0 {
			row.crawlers = "the rest"
		}
		if i < len(outcomes)-1 {
			row.rule = "     (varies)"
		}
		return append(rows, row)
	}
	return rows
}

func andMore(first string, of int) string {
	if of == 1 {
		return first
	}
	return first + "+" + strconv.Itoa(of-1)
}

// verdictColumns are the widths of the table's columns; 0 leaves one out.
type verdictColumns struct{ url, clicks, crawlers, screen int }

func (c verdictColumns) cells(url, clicks string, row verdictRow) string {
	const leastRule = 16
	text := fmt.Sprintf("  %-*s  ", c.url, url)
	if c.clicks > 0 {
		text += fmt.Sprintf("%*s  ", c.clicks, clicks)
	}
	if c.crawlers > 0 {
		text += fmt.Sprintf("%-*s  ", c.crawlers, row.crawlers)
	}
	if room := c.screen - len("Verdict") - len(text); room >= leastRule {
		row.rule = words.Clip(row.rule, room)
	}
	return strings.TrimRight(text+row.rule, " ")
}

// verdictTable streams, so its columns are as wide as its first rows need.
func (t *terminal) verdictTable(test *tester.Test) {
	const measured, widest = 1000, 60
	heading, show := "URL", weburl.URL.Shown
	if t.screen.Width > 0 && len(test.Origins()) == 1 { // leave room for the rule
		heading, show = "Path", weburl.URL.Target
	}
	rowsOf := access.PerRuling(func(ruling *access.Ruling) []verdictRow { return verdictRows(test.Outcomes(ruling)) })
	columns := verdictColumns{url: len(heading), screen: t.screen.Width}
	for _, entry := range lists.First(test.Entries, measured) {
		columns.url = max(columns.url, min(len(show(entry.URL)), widest))
		if test.HasClicks {
			columns.clicks = max(columns.clicks, len("Clicks"), len(words.Number(entry.Clicks)))
		}
	}
	for _, ruling := range test.Rulings {
		for _, row := range rowsOf(ruling.Ruling) {
			if len(test.Agents) > 1 {
				columns.crawlers = max(columns.crawlers, len("Crawlers"), len(row.crawlers))
			}
		}
	}

	t.line(t.styled(faint, "Verdict"+columns.cells(heading, "Clicks", verdictRow{crawlers: "Crawlers", rule: "Line Rule"})))
	for entry, ruling := range test.Results() {
		for _, row := range rowsOf(ruling.Ruling) {
			t.line(t.styled(verdictStyle(row.verdict), row.verdict.String()), words.Plain(columns.cells(show(entry.URL), words.Number(entry.Clicks), row)))
		}
	}
}
