package web

import (
	"context"
	"net/http"
	"slices"

	"robotaudit/store"
)

// An auditPage is one site: its audit's progress or the results of one run, and its other runs.
type auditPage struct {
	siteState
	Run      *runState // nil unless this server started one
	Retry    *auditForm
	History  history
	Shown    *storedRun // the run that is reported, if that is known
	Files    []reportFile
	Stored   bool     // its database is there to search
	Imported []string // what came of a log that was just uploaded
}

// Running reports whether the site is being audited.
func (p auditPage) Running() bool { return p.Run != nil && !p.Run.Ended }

// ShowsOwnRun reports whether the results are those of the run that this server started, and not a later command's.
func (p auditPage) ShowsOwnRun() bool {
	return p.Run != nil && p.Failure == "" && (p.Shown == nil || p.Shown.Started.Before(p.Saved.Ended))
}

func (s *server) audit(w http.ResponseWriter, r *http.Request) error {
	at, err := s.placeOf(r)
	if err != nil {
		return err
	}
	return s.showAudit(r.Context(), w, auditPage{siteState: siteState{place: at}})
}

func (s *server) showAudit(ctx context.Context, w http.ResponseWriter, p auditPage) (err error) {
	at := p.place
	if started := s.runs.of(at.Name); started != nil && at.RunID == 0 {
		p.Run = new(started.now())
	}
	if p.siteState, err = s.folder.stateOf(at, p.Running()); err != nil {
		return err
	}
	// An audit that is starting may still be making its database.
	if !p.Running() || p.Run.Found > 0 {
		if p.History, err = s.folder.history(ctx, at.Name); err != nil {
			return err
		}
	}
	if p.Running() {
		p.History = slices.DeleteFunc(p.History, func(run storedRun) bool { return run.Result == nil })
	}
	if p.Reported == nil && p.Failure == "" && p.History == nil && !p.Running() {
		return errNoPage
	}
	p.Files, p.Stored = s.folder.reportsIn(at), s.folder.has(at.Name, store.FileName)
	p.Shown = p.History.find(func(run storedRun) bool { return run.ID == at.RunID || at.RunID == 0 && run.IsLatest })
	if p.Failure != "" {
		p.Retry = s.formAgain(at.Name, p.Saved)
	}
	return writePage(w, s.pages.audit, p)
}

func (s *server) stopAudit(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("site")
	if started := s.runs.of(name); started != nil {
		started.interrupt()
	}
	http.Redirect(w, r, auditPath(name), http.StatusSeeOther)
	return nil
}

// dismissFailure takes a failed audit off the list. If the site has had no other, as with a mistyped name, its folder goes.
func (s *server) dismissFailure(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("site")
	state, err := s.folder.stateOf(place{Name: name}, s.runs.isRunning(name))
	switch {
	case err != nil, state.Failure == "":
	case state.Reported != nil || s.folder.has(name, store.FileName):
		state.Saved.Failure = ""
		err = s.folder.save(name, state.Saved)
	default:
		err = s.folder.forget(name)
	}
	if err == nil {
		http.Redirect(w, r, "/audits", http.StatusSeeOther)
	}
	return err
}
