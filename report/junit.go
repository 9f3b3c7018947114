package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/check"
	"robotaudit/audit/migrate"
	"robotaudit/audit/policy"
	"robotaudit/audit/site"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

// A junitCase has passed unless it has one of the three reasons.
type junitCase struct {
	Class   string       `xml:"classname,attr"`
	Name    string       `xml:"name,attr"`
	Failure *junitReason `xml:"failure"`
	Error   *junitReason `xml:"error"`
	Skipped *junitReason `xml:"skipped"`
	Output  string       `xml:"system-out,omitempty"`
}

// A junitReason is given twice, as some readers show the attribute and others the text.
type junitReason struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func reasonOf(text string) *junitReason {
	return &junitReason{Message: words.Plain(text), Text: words.Plain(text)}
}

// writeJUnit writes a case for each check. Findings of the severity failOn, or worse, fail.
func writeJUnit(w io.Writer, r *audit.Result, failOn finding.Severity) error {
	suite := junitSuite{Name: string(r.Site.Home.Name)}
	for _, passed := range r.Passed {
		suite.add(junitCase{Name: passed.ID})
	}
	for _, skipped := range r.NotChecked {
		suite.add(junitCase{Name: skipped.ID, Skipped: reasonOf("Not checked: " + skipped.Reason + ".")})
	}
	suite.addFindings(r.Site, r.Findings, r.Accepted, func(f check.Finding) bool { return f.Severity >= failOn })
	if r.Inconclusive { // or a reader would show green for a site that was never seen
		suite.add(junitCase{Name: "audit", Error: reasonOf(r.Headline().Text + " " + r.Headline().Detail)})
	}
	slices.SortFunc(suite.Cases, func(a, b junitCase) int { return cmp.Compare(a.Name, b.Name) })
	return suite.write(w)
}

func (s *junitSuite) write(w io.Writer) error {
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: *s}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (s *junitSuite) addFindings(audited *site.Site, findings, accepted []check.Finding, fails func(check.Finding) bool) {
	for _, f := range findings {
		reason := &junitReason{f.Title + ": " + view.Extent(f), f.Severity.String(), findingText(audited, f)}
		switch {
		case migrate.InDoubt(f):
			s.add(junitCase{Name: f.ID, Error: reason})
		case fails(f):
			s.add(junitCase{Name: f.ID, Failure: reason})
		default:
			s.add(junitCase{Name: f.ID, Output: reason.Text})
		}
	}
	for _, f := range accepted {
		s.add(junitCase{Name: f.ID, Skipped: reasonOf(acceptedText(f.Acceptance)), Output: findingText(audited, f)})
	}
}

func (s *junitSuite) add(c junitCase) {
	c.Class = s.Name
	s.Cases = append(s.Cases, c)
	s.Tests++
	switch {
	case c.Failure != nil:
		s.Failures++
	case c.Error != nil:
		s.Errors++
	case c.Skipped != nil:
		s.Skipped++
	}
}

func acceptedText(acceptance policy.Acceptance) string {
	text := "Accepted"
	if !acceptance.Until.IsZero() {
		text += " until " + acceptance.Until.Format(time.DateOnly)
	}
	if acceptance.Note != "" {
		text += ": " + acceptance.Note
	}
	return text
}

// findingText gives enough of a finding to act on in a build log.
func findingText(s *site.Site, f check.Finding) string {
	const mostCauses, mostURLs = 10, 5
	lines := []string{fmt.Sprintf("%s (%s, %s). %s", f.Title, f.Severity, view.Extent(f), f.Explanation)}
	for _, cause := range lists.First(f.Causes, mostCauses) {
		lines = append(lines, "", cause.Summary)
		for _, subject := range lists.First(subjectsOf(s, cause), mostURLs) {
			if subject.line != "" {
				subject.url += " (line " + subject.line + ")"
			}
			lines = append(lines, "  "+subject.url)
		}
		if more := cause.Count() - mostURLs; more > 0 {
			lines = append(lines, "  and "+words.Number(more)+" more")
		}
		lines = append(lines, strings.TrimSpace("Fix: "+cmp.Or(cause.Fix, f.Fix)+" "+cmp.Or(cause.Hint, f.Hint)))
	}
	lines = append(lines, "", "findings.csv has the full list.")
	for i := range lines {
		lines[i] = words.Plain(lines[i])
	}
	return strings.Join(lines, "\n")
}
