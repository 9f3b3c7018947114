package web

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/report"
)

// A report holds a site's text and runs its own script, so it gets no more
// right to this server than any other site has.
const reportPolicy = "sandbox allow-scripts allow-forms allow-modals allow-popups; default-src 'none'; " +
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
		{report.SummaryFile, "The totals, for programs"},
		{"junit.xml", "The checks, for CI"},
	}
}

// A folder is the output folder. No name or link leads out of it.
type folder string

// isSiteName reports whether a name can be that of a site's folder.
func isSiteName(name string) bool {
	return filepath.IsLocal(name) && filepath.Base(name) == name && !strings.HasPrefix(name, ".")
}

// open opens a plain file in a site's folder.
func (f folder) open(site, name string) (*os.File, fs.FileInfo, error) {
	if !isSiteName(site) {
		return nil, nil, errNoPage
	}
	file, err := os.OpenInRoot(string(f), filepath.Join(site, name))
	if err != nil {
		return nil, nil, errNoPage
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, nil, errors.Join(errNoPage, file.Close())
	}
	return file, info, nil
}

func (f folder) has(site, name string) bool {
	file, _, err := f.open(site, name)
	return err == nil && file.Close() == nil
}

// dirFor returns the folder for a site's next audit.
func (f folder) dirFor(site string) (string, error) {
	if !isSiteName(site) {
		return "", fmt.Errorf("%q is not a host name: write it like https://example.com", site)
	}
	dir := filepath.Join(string(f), site)
	if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
		return "", fmt.Errorf("%s is a link or a file, so no audit is written there: move it aside", dir)
	}
	return dir, nil
}

// A reported audit is the one that a site's folder holds the reports of.
type reported struct {
	audit.Summary
	Name    string
	Written time.Time
}

func (f folder) reported(site string) (*reported, error) {
	file, info, err := f.open(site, report.SummaryFile)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := &reported{Name: site, Written: info.ModTime()}
	if err := json.NewDecoder(file).Decode(&r.Summary); err != nil {
		return nil, fmt.Errorf("the %s of %s is damaged: audit the site again", report.SummaryFile, site)
	}
	return r, nil
}

// list returns the audits, newest first, and what is wrong with any that cannot be read.
func (f folder) list() (audits []*reported, damaged []error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{err}
	}
	for _, entry := range entries {
		if found, err := f.reported(entry.Name()); err == nil {
			audits = append(audits, found)
		} else if !errors.Is(err, errNoPage) {
			damaged = append(damaged, err)
		}
	}
	slices.SortStableFunc(audits, func(a, b *reported) int { return b.Written.Compare(a.Written) })
	return audits, damaged
}

// A tally is how many findings have a severity.
type tally struct {
	Severity finding.Severity
	Findings int
}

// Tallies count the findings, the most severe first.
func (r *reported) Tallies() []tally {
	var tallies lists.Groups[finding.Severity, tally]
	for _, f := range r.Findings {
		tallies.At(f.Severity, tally{Severity: f.Severity}).Findings++
	}
	return tallies.Values
}

func (s *server) reportFile(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	if !slices.ContainsFunc(reportFiles(), func(file reportFile) bool { return file.Name == name }) {
		return errNoPage
	}
	file, info, err := s.folder.open(r.PathValue("site"), name)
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
