package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"robotaudit/audit"
	"robotaudit/report"
	"robotaudit/store"
)

// A report holds a site's text and runs its own script, so it gets no more
// right to this server than any other site has.
const reportPolicy = "sandbox allow-scripts allow-forms allow-modals allow-popups allow-downloads; default-src 'none'; " +
	"style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; form-action 'none'; frame-ancestors 'none'"

// A reportFile is a file that an audit writes for people.
type reportFile struct{ Name, Holds string }

// reportFiles returns all that is ever served from the output folder.
func reportFiles() []reportFile {
	return []reportFile{
		{report.HTMLFile, "The report, as one file to send on"},
		{"report.pdf", "The report, for print"},
		{"report.xlsx", "Every table, as a workbook"},
		{report.SuggestedFile, "robots.txt with every safe fix"},
		{"urls.csv", "Every URL, with each crawler's verdict"},
		{"blocked.csv", "Blocked URLs, and the rules that block them"},
		{"findings.csv", "Every URL or line that a finding concerns"},
		{"ai-exposure.csv", "What each AI crawler may crawl, by section"},
		{"rules.csv", "Each rule, and how many URLs it decides"},
		{"crawler-visits.csv", "Each crawler's hits, by day"},
		{"violations.csv", "URLs that crawlers asked for while they were blocked"},
		{"crawled-urls.csv", "Every URL that crawlers asked for"},
		{"ai-visits.csv", "What AI operators took, and the visitors that they sent"},
		{"unknown-bots.csv", "Bots that the catalogue lacks"},
		{"junit.xml", "The checks, for CI"},
		{report.SummaryFile, "The totals, for programs"}, // last, as it stands for the rest in a copy
	}
}

// A place is where the reports of one of a site's runs are.
type place struct {
	Name  string      // of the site's folder
	RunID store.RunID // 0 for the latest reports, which are in that folder itself
}

// Path returns the address of the run's page.
func (p place) Path() string {
	if p.RunID == 0 {
		return auditPath(p.Name)
	}
	return fmt.Sprintf("%s/runs/%d", auditPath(p.Name), p.RunID)
}

// file returns a report's path within the site's folder.
func (p place) file(name string) string {
	if p.RunID == 0 {
		return name
	}
	return filepath.Join("runs", fmt.Sprint(p.RunID), name)
}

// placeOf returns the place that a request's path names, with its reports in it.
func (s *server) placeOf(r *http.Request) (place, error) {
	p := place{Name: r.PathValue("site")}
	if r.PathValue("run") == "" {
		return p, nil
	}
	id, err := strconv.ParseInt(r.PathValue("run"), 10, 64)
	if err != nil {
		return p, errNoPage
	}
	p.RunID = store.RunID(id)
	return p, s.provideReports(r.Context(), p)
}

// A reported audit is one whose reports are written.
type reported struct {
	audit.Summary
	place
	Written time.Time
}

func (f folder) reported(p place) (*reported, error) {
	file, info, err := f.open(p.Name, p.file(report.SummaryFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := &reported{place: p, Written: info.ModTime()}
	if err := json.NewDecoder(file).Decode(&r.Summary); err != nil {
		return nil, refusal{http.StatusInternalServerError, fmt.Sprintf("the %s of %s is damaged: audit the site again", report.SummaryFile, p.Name)}
	}
	return r, nil
}

// reportsIn returns the files that a place has.
func (f folder) reportsIn(p place) []reportFile {
	return slices.DeleteFunc(reportFiles(), func(file reportFile) bool { return !f.has(p.Name, p.file(file.Name)) })
}

func (s *server) reportFile(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	if !slices.ContainsFunc(reportFiles(), func(file reportFile) bool { return file.Name == name }) {
		return errNoPage
	}
	p, err := s.placeOf(r)
	if err != nil {
		return err
	}
	file, info, err := s.folder.open(p.Name, p.file(name))
	if err != nil {
		return err
	}
	defer file.Close()
	w.Header().Set("Content-Security-Policy", reportPolicy)
	if name != report.HTMLFile {
		saveAs(w, name)
	}
	// Two audits can end within the one second that Last-Modified tells apart.
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, info.ModTime().UnixNano()))
	http.ServeContent(w, r, name, info.ModTime(), file)
	return nil
}
