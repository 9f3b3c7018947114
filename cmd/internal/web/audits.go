package web

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"slices"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

// An auditsPage is the form that starts an audit, and the audits so far.
type auditsPage struct {
	*auditForm
	Folder  folder
	Running []runState
	Sites   []siteState // the newest first
	Damaged []string
}

func (s *server) audits(w http.ResponseWriter, r *http.Request) error {
	last, _, err := s.folder.lastAudit(r.Context(), r.Form.Get("again"))
	if err != nil {
		return err
	}
	if last.Fields == nil {
		last.Fields = url.Values{"site": {r.Form.Get("site")}}
	}
	return s.showAudits(w, s.formAgain(r.Form.Get("again"), last))
}

func (s *server) showAudits(w http.ResponseWriter, f *auditForm) error {
	p := auditsPage{auditForm: f, Folder: s.folder, Running: s.runs.running()}
	entries, err := os.ReadDir(s.Out)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.Damaged = append(p.Damaged, s.explain(err))
	}
	for _, entry := range entries {
		isRunning := slices.ContainsFunc(p.Running, func(run runState) bool { return run.Name == entry.Name() })
		if site, err := s.folder.stateOf(place{Name: entry.Name()}, isRunning); err != nil {
			p.Damaged = append(p.Damaged, s.explain(err))
		} else if site.Reported != nil || site.Failure != "" {
			p.Sites = append(p.Sites, site)
		}
	}
	slices.SortStableFunc(p.Sites, func(a, b siteState) int { return b.When.Compare(a.When) })
	return writePage(w, s.pages.audits, p)
}

// A siteState is a site's reports, and what has come of auditing it since.
type siteState struct {
	place
	Reported *reported // nil if it has none
	Failure  string    // of a later audit
	When     time.Time // of the later of the two
	Saved    savedAudit
}

func (f folder) stateOf(p place, isRunning bool) (state siteState, err error) {
	state.place = p
	if state.Reported, err = f.reported(p); err == nil {
		state.When = state.Reported.Written
	} else if !errors.Is(err, errNoPage) && !isRunning {
		return state, err
	}
	state.Saved, err = f.saved(p.Name)
	if p.RunID == 0 && !isRunning && state.Saved.Failure != "" && state.Saved.Started.After(state.When) {
		state.Failure, state.When = state.Saved.Failure, state.Saved.Started
	}
	return state, err
}

// namedOtherwise returns the one folder that a configuration gave a site, or "" if it has none, or has one under its host's name.
func (f folder) namedOtherwise(ctx context.Context, typed string) string {
	_, name, err := siteIn(typed)
	if err != nil || f.has(name, store.FileName) {
		return ""
	}
	address, _ := weburl.ParseTyped(typed) // siteIn has checked it
	entries, _ := os.ReadDir(string(f))    // the list of audits tells of any folder that cannot be read
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return !f.holds(ctx, entry.Name(), address) })
	if len(entries) != 1 {
		return ""
	}
	return entries[0].Name()
}

// holds reports whether a site's folder has a live audit that started at an address. It opens no other site's database.
func (f folder) holds(ctx context.Context, name string, start weburl.URL) bool {
	if reports, err := f.reported(place{Name: name}); err != nil || weburl.Origin(reports.Site).Site() != start.Origin().Site() {
		return false
	}
	h, err := f.history(ctx, name)
	live := h.find(storedRun.IsLive)
	return err == nil && live != nil && weburl.Restore(live.StartURL).RequestURI() == start.RequestURI()
}

// A tally is how many findings have a severity.
type tally struct {
	Severity finding.Severity
	Findings int
}

// talliesOf counts the findings, the most severe first.
func talliesOf(summary audit.Summary) []tally {
	var tallies lists.Groups[finding.Severity, tally]
	for _, f := range summary.Findings {
		tallies.At(f.Severity, tally{Severity: f.Severity}).Findings++
	}
	return tallies.Values
}
