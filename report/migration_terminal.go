package report

import (
	"path/filepath"
	"slices"
	"strings"

	"robotaudit/audit/migrate"
	"robotaudit/audit/weburl"
	"robotaudit/audit/whatif"
	"robotaudit/matcher/compare"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
)

// Migration prints a migration whose reports are in dir: a summary for people, migration.json or migration.csv.
func (s Screen) Migration(r *migrate.Result, format Format, dir string) error {
	switch format {
	case JSON:
		return writeJSON(s.Out, migrationRecordOf(r))
	case CSV:
		return migrationSheet(r).writeCSV(s.Out)
	}
	t := s.terminal()
	headline := r.Headline()
	t.line(t.styled(bold, migrationName(r)))
	t.paragraph(faint, 0, strings.Join(r.Notes, " "))
	t.line()
	t.paragraph(severityStyle(headline.Severity), 0, headline.Text)
	t.paragraph(normal, 0, headline.Detail)
	for _, reason := range r.Reasons {
		t.labelled(normal, "  - ", normal, 4, reason)
	}
	t.line()
	t.outcomeTable(r)
	t.findings(r.Findings, r.New.Site.Home.Name)
	if len(r.Accepted) > 0 {
		t.line(t.styled(faint, "  "+words.Count(len(r.Accepted), "accepted finding")+" not shown."))
	}
	t.line()
	for _, sentence := range slices.Concat(robotsSentences(r), crawlerSentences(r)) {
		t.paragraph(normal, 0, sentence)
	}
	t.line("Report: ", t.styled(bold, filepath.Join(dir, migrationHTML)))
	return t.flush()
}

func migrationName(r *migrate.Result) string {
	if before, after := r.Plan.Old.Host(), r.Plan.New.Host(); before != after {
		return before + " → " + after
	}
	return r.Plan.New.Host()
}

func (t *terminal) outcomeTable(r *migrate.Result) {
	header, right := []string{"Outcome", "Old URLs", "Clicks", "Share of clicks"}, []int{1, 2, 3}
	if !r.Weighted {
		header, right = []string{"Outcome", "Old URLs", "Share"}, right[:2]
	}
	var rows [][]string
	for _, outcome := range migrate.Outcomes() {
		if amount := r.ByOutcome[outcome]; amount.URLs > 0 {
			row := []string{string(outcome), words.Number(amount.URLs)}
			if r.Weighted {
				row = append(row, words.Number(amount.Clicks))
			}
			rows = append(rows, append(row, r.Share(amount)))
		}
	}
	t.table(header, rows, right...)
}

// shownOn gives an address of one origin by its path alone.
func shownOn(origin weburl.Origin, address weburl.URL) string {
	if address.Origin() == origin {
		return address.Target()
	}
	return address.String()
}

func robotsSentences(r *migrate.Result) (sentences []string) {
	if r.Robots != nil {
		sentences = append(sentences, "The launch's robots.txt "+likeness(r.Robots, "today's")+".")
	}
	if r.Served != nil {
		sentences = append(sentences, "The robots.txt being served "+likeness(r.Served, "the approved one")+".")
	}
	return sentences
}

func likeness(edit *whatif.Edit, other string) string {
	switch edit.Outcome {
	case compare.Equivalent:
		return "treats every URL and crawler as " + other + " does"
	case compare.Undecided:
		return "is too intricate to compare with " + other
	}
	changes := words.Count(len(edit.Changes), "way")
	if edit.Partial {
		changes = "at least " + changes
	}
	return "differs from " + other + " in " + changes
}

// A crawlerGroup is the crawlers whose access changes alike.
type crawlerGroup struct {
	Tokens         []string
	Closed, Opened migrate.Amount
}

func crawlerGroups(r *migrate.Result) []crawlerGroup {
	var groups lists.Groups[[2]migrate.Amount, crawlerGroup]
	for _, change := range r.Crawlers {
		group := groups.At([2]migrate.Amount{change.Closed, change.Opened}, crawlerGroup{Closed: change.Closed, Opened: change.Opened})
		group.Tokens = append(group.Tokens, change.Token)
	}
	return groups.Values
}

func crawlerSentences(r *migrate.Result) (sentences []string) {
	for _, g := range crawlerGroups(r) {
		var effects []string
		if g.Closed.URLs > 0 {
			effects = append(effects, "closes "+words.Count(g.Closed.URLs, "old URL"))
		}
		if g.Opened.URLs > 0 {
			effects = append(effects, "opens "+words.Count(g.Opened.URLs, "old URL"))
		}
		sentences = append(sentences, "For "+words.List(g.Tokens)+", the launch "+words.List(effects)+".")
	}
	return sentences
}
