package urllist

import (
	"fmt"
	"slices"
	"strings"

	"robotaudit/matcher/words"
)

// An ImportSummary says how a file was understood, so that the user can check it.
type ImportSummary struct {
	Sitemap      bool
	Sheet        string // the sheet of a workbook, or the file in a zip
	URLColumn    string // such as `column "Top pages"`; empty for a plain list
	WeightColumn string

	Rows       int // below the headings, not counting blank rows and comments
	Merged     int // rows that repeat a URL; their weights are added to it
	Spaced     int // rows whose address holds a space, which may be a slip
	Weightless int // rows with no number in the weight column, which count as 0
	Skipped    []Skip

	Unread []string // other columns and sheets that hold URLs
	Notes  []string // a sitemap's warnings
}

// A Skip is the rows that were left out for one reason.
type Skip struct {
	Reason    string // such as "with no web address"
	Count     int
	FirstRow  int
	FirstCell string
}

func (a *ImportSummary) skip(why error, row int, cell string) {
	reason := why.Error()
	i := slices.IndexFunc(a.Skipped, func(s Skip) bool { return s.Reason == reason })
	if i < 0 {
		i = len(a.Skipped)
		a.Skipped = append(a.Skipped, Skip{Reason: reason, FirstRow: row, FirstCell: strings.Clone(cell)})
	}
	a.Skipped[i].Count++
}

// Summary gives the account in plain words: what was read, and then anything
// that was merged or left out.
func (l List) Summary() string {
	sentences := []string{"Read " + words.Count(len(l.Entries), "URL") + " from " + l.Import.source() + "."}
	if remarks := strings.Join(l.Import.remarks(), "; "); remarks != "" {
		sentences = append(sentences, words.Sentence(remarks))
	}
	return strings.Join(append(sentences, l.Import.Notes...), " ")
}

func (a ImportSummary) source() string {
	if a.Sitemap {
		return "a sitemap"
	}
	source := words.Count(a.Rows, "row")
	if a.Sheet != "" {
		source += fmt.Sprintf(" of %.60q", a.Sheet)
	}
	if a.URLColumn != "" {
		source += ", in " + a.URLColumn
	}
	if a.WeightColumn != "" {
		source += ", weighted by " + a.WeightColumn
	}
	return source
}

func (a ImportSummary) remarks() []string {
	var remarks []string
	if a.Merged > 0 {
		remarks = append(remarks, "merged "+words.Count(a.Merged, "repeat"))
	}
	for _, skip := range a.Skipped {
		remarks = append(remarks, skip.String())
	}
	if a.Weightless > 0 {
		remarks = append(remarks, "gave a weight of 0 to "+words.Count(a.Weightless, "row")+" with no number")
	}
	if a.Spaced > 0 {
		remarks = append(remarks, "took spaces as part of the address in "+words.Count(a.Spaced, "row"))
	}
	if len(a.Unread) > 0 {
		remarks = append(remarks, "did not read the URLs in "+words.List(a.Unread))
	}
	return remarks
}

// String says what was skipped, with the first case.
func (s Skip) String() string {
	where := fmt.Sprintf("row %d", s.FirstRow)
	if s.Count > 1 {
		where = "first " + where
	}
	if s.FirstCell != "" {
		where += fmt.Sprintf(": %.60q", s.FirstCell)
	}
	return fmt.Sprintf("skipped %s %s (%s)", words.Count(s.Count, "row"), s.Reason, where)
}
