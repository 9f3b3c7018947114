package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	"robotaudit/store"
)

// An auditsPage is the form that starts an audit, and the audits so far.
type auditsPage struct {
	*auditForm
	Folder  folder
	Running []runState
	Stored  []*reported
	Damaged []error
}

func (s *server) audits(w http.ResponseWriter, r *http.Request) error {
	f := &auditForm{Form: url.Values{"site": {r.Form.Get("site")}}, PublicOnly: s.publicOnly()}
	if earlier := s.runs.of(r.Form.Get("again")); earlier != nil {
		*f = earlier.form
		f.askAgain()
	}
	return s.showAudits(w, f)
}

func (s *server) showAudits(w http.ResponseWriter, f *auditForm) error {
	p := auditsPage{auditForm: f, Folder: s.folder, Running: s.runs.running()}
	p.Stored, p.Damaged = s.folder.list()
	return writePage(w, s.pages.audits, p)
}

// An auditPage is one site: its audit's progress, or its results.
type auditPage struct {
	Name     string
	Run      *runState // nil unless this server started one
	Retry    *auditForm
	Reported *reported
	Files    []reportFile
	Stored   bool     // its database is there to search
	Imported []string // what came of a log that was just uploaded
}

// Running reports whether the site is being audited.
func (p auditPage) Running() bool { return p.Run != nil && !p.Run.Ended }

func (s *server) audit(w http.ResponseWriter, r *http.Request) error {
	return s.showAudit(w, auditPage{Name: r.PathValue("site")})
}

func (s *server) showAudit(w http.ResponseWriter, p auditPage) error {
	if started := s.runs.of(p.Name); started != nil {
		p.Run = new(started.now())
		if p.Run.Failure != "" {
			p.Retry = new(started.form)
			p.Retry.Faults = faults{{"site", p.Run.Failure}}
			p.Retry.askAgain()
		}
	}
	var err error
	p.Reported, err = s.folder.reported(p.Name)
	if err != nil && (p.Run == nil || !p.Running() && !errors.Is(err, errNoPage)) {
		return err
	}
	p.Stored = s.folder.has(p.Name, store.FileName)
	p.Files = slices.DeleteFunc(reportFiles(), func(file reportFile) bool { return !s.folder.has(p.Name, file.Name) })
	return writePage(w, s.pages.audit, p)
}

func (s *server) stopAudit(w http.ResponseWriter, r *http.Request) error {
	started := s.runs.of(r.PathValue("site"))
	if started == nil {
		return errNoPage
	}
	started.interrupt()
	http.Redirect(w, r, auditPath(started.name), http.StatusSeeOther)
	return nil
}
