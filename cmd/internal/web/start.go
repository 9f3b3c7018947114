package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/site"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
)

// An order is an audit that has been asked for.
type order struct {
	name    string // of the site's folder
	site    settings.Site
	saved   savedAudit
	list    []byte     // of URLs; nil if there is none
	resumed *storedRun // nil for a new run

	replacesList bool
}

func (s *server) startAudit(w http.ResponseWriter, r *http.Request) error {
	f := &auditForm{Form: r.PostForm, PublicOnly: s.publicOnly()}
	var err error
	if f.Again, err = s.folderToRepeat(r.Context(), r.PostForm); err != nil {
		return err
	}
	o := order{saved: savedAudit{Fields: f.withoutSecrets(), HadLogin: f.login() != ""}}
	o.site, o.name = f.read(s.settings(), s.folder)
	if err := s.chooseList(r, f, &o); err != nil {
		return err
	}
	if f.Faults == nil {
		s.begin(r.Context(), f, o)
	}
	return s.showStarted(w, r, f, o.name)
}

// folderToRepeat returns the folder that a form was filled in from or, if another site has been typed since, any that holds that site.
func (s *server) folderToRepeat(ctx context.Context, form url.Values) (string, error) {
	last, _, err := s.folder.lastAudit(ctx, form.Get("again"))
	if err != nil || form.Get("again") != "" && last.Fields.Get("site") == form.Get("site") {
		return form.Get("again"), err
	}
	return s.folder.namedOtherwise(ctx, form.Get("site")), nil
}

// chooseList takes the uploaded list or else the site's last, so that no audit goes without clicks unasked.
func (s *server) chooseList(r *http.Request, f *auditForm, o *order) error {
	last, list, err := s.folder.lastAudit(r.Context(), o.name)
	if err != nil {
		return err
	}
	f.ListName = last.ListName
	if hasUpload(r) {
		file, upload, err := r.FormFile("urls")
		if err != nil {
			return err
		}
		defer file.Close()
		o.saved.ListName, o.list, o.replacesList = upload.Filename, make([]byte, upload.Size), list != nil
		_, err = io.ReadFull(file, o.list)
		return err
	}
	if !f.Form.Has("without-list") {
		o.saved.ListName, o.list = last.ListName, list
	}
	return nil
}

func hasUpload(r *http.Request) bool {
	return r.MultipartForm != nil && r.MultipartForm.File["urls"] != nil
}

// resumeAudit goes on with a site's last run, under that run's settings.
func (s *server) resumeAudit(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("site")
	h, err := s.folder.history(r.Context(), name)
	if err != nil {
		return err
	}
	o := order{name: name, resumed: h.Resumable()}
	if o.resumed == nil {
		return refusal{http.StatusConflict, "this site has no audit to resume: audit it again"}
	}
	if o.saved, o.list, err = s.folder.lastAudit(r.Context(), name); err != nil {
		return err
	}
	f := &auditForm{Form: o.saved.Fields, Again: name, PublicOnly: s.publicOnly(), ListName: o.saved.ListName}
	f.Form.Set("user", r.PostForm.Get("user"))
	f.Form.Set("password", r.PostForm.Get("password"))
	o.saved.Fields, o.saved.HadLogin = f.withoutSecrets(), f.login() != ""
	o.site, _ = f.read(s.settings(), s.folder)
	o.site.Address, o.site.Scope, o.site.Resume = o.resumed.StartURL, o.resumed.Settings, true
	if result := o.resumed.Result; result != nil && result.URLs.Fetched >= o.site.MaxPages {
		o.site.MaxPages = 0 // or there would be nothing to go on with
	}
	if f.Faults == nil {
		s.begin(r.Context(), f, o)
	}
	return s.showStarted(w, r, f, name)
}

// showStarted leads to the audit's page, or shows the form with its faults. It points out
// what a page cannot fill in again, so that no audit goes without it unnoticed.
func (s *server) showStarted(w http.ResponseWriter, r *http.Request, f *auditForm, name string) error {
	if f.Faults == nil {
		http.Redirect(w, r, auditPath(name), http.StatusSeeOther)
		return nil
	}
	if hasUpload(r) {
		f.Faults.note("urls", errors.New("choose "+r.MultipartForm.File["urls"][0].Filename+" again, as a browser cannot keep it"))
	}
	if f.Form.Get("password") != "" {
		f.Faults.note("password", errPasswordAgain)
	}
	return s.showAudits(w, f)
}

// begin starts the audit, or notes in the form why it cannot. Its list is read
// only once it is admitted, so the limit on audits bounds that work too.
func (s *server) begin(ctx context.Context, f *auditForm, o order) {
	started := &run{name: o.name, state: runState{Name: o.name, Started: time.Now()}}
	if err := s.useLastSettings(o.name, &o.site); err != nil {
		f.Faults.note("site", err)
		return
	}
	runCtx, err := s.runs.admit(started)
	if err != nil {
		f.Faults.note("site", err)
		return
	}
	console, field := job.Console{Say: started.say, Progress: started.progress}, "site"
	if o.list != nil { // the list is the job's standard input
		field, o.site.List.File, o.site.List.Name, console.Stdin = "urls", settings.Stdin, o.saved.ListName, bytes.NewReader(o.list)
	}
	prepared, err := job.Prepare(ctx, o.site, console)
	if err == nil && o.replacesList {
		err = s.requireOwnList(ctx, prepared, o)
	}
	if err = cmp.Or(err, ctx.Err()); err == nil { // nobody waits for the audit of an abandoned form
		// The failure stands unless the audit lives to take it back.
		o.saved.Started, o.saved.Ended, o.saved.Failure = time.Now(), time.Time{}, "robotaudit was closed before the audit ended."
		field, err = "site", errors.Join(s.folder.saveList(o.name, o.list), s.folder.save(o.name, o.saved))
	}
	if err != nil {
		s.runs.end(started)
		f.Faults = append(f.Faults, fault{field, s.explain(err)})
		return
	}
	go func() {
		defer s.runs.end(started)
		s.runAudit(runCtx, prepared, o)
	}()
}

// requireOwnList keeps another client's export from taking the place of a site's own.
func (s *server) requireOwnList(ctx context.Context, prepared *job.Job, o order) error {
	h, err := s.folder.history(ctx, o.name)
	if err != nil || len(h) == 0 || prepared.ListsPageOf(site.ScopeOf(h[0].Run)) {
		return err
	}
	return audit.BadInputf("%s has no page of this site, so the earlier list is kept: choose this site's export", o.saved.ListName)
}

// runAudit runs an audit, and saves how it ended.
func (s *server) runAudit(ctx context.Context, prepared *job.Job, o order) {
	err := s.keepReports(ctx, o.name, o.resumed)
	if err == nil {
		_, err = prepared.Run(ctx)
	}
	o.saved.Ended, o.saved.Failure = time.Now(), ""
	if err != nil {
		o.saved.Failure = s.explain(err)
	}
	s.Say(o.name + ": " + cmp.Or(o.saved.Failure, "its reports are written"))
	if err := s.folder.save(o.name, o.saved); err != nil {
		s.Say(job.Explain(err))
	}
}
