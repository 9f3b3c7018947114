package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/tabular"
)

// The files that list the sites of a many-site audit.
const (
	IndexFile  = "index.html"
	IndexSheet = "index.csv"
)

// An Index is the outcome of auditing many sites.
type Index struct {
	Catalogue agents.Catalogue `json:"-"`
	Format    int              `json:"format"`
	Started   time.Time        `json:"started"`
	Notes     []string         `json:"notes,omitempty"`
	Sites     []audit.SiteRow  `json:"sites"` // worst first
}

// WriteIndex puts the index into the folder that holds the sites' folders.
func WriteIndex(dir string, index Index, brand Brand) error {
	return replace(dir, []file{{IndexFile, indexPage{index, brand}.write}, {IndexSheet, index.Table().WriteCSV}})
}

// Count returns how many sites have a status.
func (x Index) Count(status audit.Status) (sites int) {
	for _, site := range x.Sites {
		if site.Status == status {
			sites++
		}
	}
	return sites
}

// Headline sums the sites up. It is all clear only if every one is.
func (x Index) Headline() audit.Headline {
	var clauses []string
	var headline audit.Headline
	for _, kind := range []struct {
		status    audit.Status
		severity  finding.Severity
		one, many string
	}{
		{audit.NotChecked, finding.Critical, "could not be checked", "could not be checked"},
		{audit.Critical, finding.Critical, "has a critical problem", "have critical problems"},
		{audit.Partial, finding.Warning, "was seen only in part", "were seen only in part"},
		{audit.Warning, finding.Warning, "has things to fix", "have things to fix"},
		{audit.Clear, 0, "is clear", "are clear"},
	} {
		if n := x.Count(kind.status); n > 0 {
			headline.Severity = max(headline.Severity, kind.severity)
			clauses = append(clauses, words.Number(n)+" "+words.Agree(n, kind.one, kind.many))
		}
	}
	all, notClear := words.Count(len(x.Sites), "site"), len(x.Sites)-x.Count(audit.Clear)
	if notClear == 0 {
		return audit.Headline{Text: "No problems found on " + all + "."}
	}
	headline.Text = fmt.Sprintf("%s of %s %s attention.", words.Number(notClear), all, words.Agree(notClear, "needs", "need"))
	headline.Detail = words.Sentence(words.List(clauses))
	return headline
}

// aiAgents returns each AI crawler that was judged for any site.
func (x Index) aiAgents() (tokens []string) {
	for _, purpose := range agents.AIPurposes() {
		for _, site := range x.Sites {
			for _, agent := range site.Use(purpose).Agents {
				tokens = lists.AppendNew(tokens, agent.Token)
			}
		}
	}
	return tokens
}

func reportOf(site audit.SiteRow) string {
	if !site.Reported {
		return ""
	}
	return site.Name + "/" + HTMLFile
}

// Table is index.csv.
func (x Index) Table() tabular.Table {
	header := []string{"name", "site", "status", "problem", "report"}
	counts := []string{"critical", "warning", "notice", "complete", "pages", "google_allowed", "google_blocked"}
	for _, purpose := range agents.AIPurposes() {
		prefix := strings.ReplaceAll(string(purpose), "-", "_")
		counts = append(counts, prefix+"_open", prefix+"_judged")
	}
	tokens := x.aiAgents()
	return tabular.Table{Header: slices.Concat(header, counts, tokens), Rows: func(add tabular.AddRow) {
		for _, site := range x.Sites {
			row := []string{site.Name, site.Site, string(site.Status), site.Problem, reportOf(site)}
			if site.SiteCounts != nil {
				row = append(row, countCells(site, tokens)...)
			}
			add(row...)
		}
	}}
}

func countCells(site audit.SiteRow, tokens []string) []string {
	cells := []string{
		strconv.Itoa(site.Critical), strconv.Itoa(site.Warning), strconv.Itoa(site.Notice), strconv.FormatBool(site.Complete),
		strconv.Itoa(site.Pages), strconv.Itoa(site.Google.Allowed), strconv.Itoa(site.Google.Blocked),
	}
	for _, purpose := range agents.AIPurposes() {
		use := site.Use(purpose)
		cells = append(cells, tabular.NumberIf(use.Agents != nil, use.Allowed), strconv.Itoa(len(use.Agents)))
	}
	for _, token := range tokens {
		if tally := site.Tally(token); tally != nil {
			cells = append(cells, strconv.Itoa(tally.Allowed))
		} else {
			cells = append(cells, "")
		}
	}
	return cells
}
