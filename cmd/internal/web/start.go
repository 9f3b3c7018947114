package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
)

// An auditForm is the settings of an audit as they were typed. None of them
// can name a file or a folder on this machine.
type auditForm struct {
	Form       url.Values
	Faults     faults
	PublicOnly bool

	hadList, hadPassword bool
}

// formSettings are the settings that the form may give, by their flags' names.
func formSettings() []string {
	return []string{"max-pages", "rate", "include", "exclude", "no-crawl", "fetch-blocked", "render", "same-origin"}
}

// Crawlers are those chosen.
func (f *auditForm) Crawlers() choice { return choiceIn(f.Form) }

// askAgain points out what a page cannot fill in again, so that no audit goes without it unnoticed.
func (f *auditForm) askAgain() {
	if f.hadList {
		f.Faults.note("urls", errors.New("choose the list again"))
	}
	if f.hadPassword {
		f.Faults.note("password", errors.New("type the password again"))
	}
}

// HasMore reports whether any of the rarer settings is in use.
func (f *auditForm) HasMore() bool {
	isFilled := func(field string) bool { return f.Form.Get(field) != "" }
	return f.hadPassword || isFilled("user") || slices.ContainsFunc(formSettings(), isFilled)
}

func (s *server) startAudit(w http.ResponseWriter, r *http.Request) error {
	f := &auditForm{Form: r.PostForm, PublicOnly: s.publicOnly(), hadPassword: r.PostForm.Get("password") != ""}
	f.hadList = r.MultipartForm != nil && r.MultipartForm.File["urls"] != nil
	site, name := f.read(s.settings(), s.folder)
	if f.Faults == nil {
		s.begin(r, f, site, name)
	}
	if f.Faults != nil {
		f.askAgain()
		return s.showAudits(w, f)
	}
	http.Redirect(w, r, auditPath(name), http.StatusSeeOther)
	return nil
}

// begin starts the audit, or notes in the form why it cannot.
func (s *server) begin(r *http.Request, f *auditForm, site settings.Site, name string) {
	f.Form.Del("password")
	started := &run{name: name, form: *f, state: runState{Name: name, Started: time.Now()}}
	console := job.Console{Say: started.say, Progress: started.progress}

	field := "site"
	if list, upload, err := r.FormFile("urls"); err == nil { // an uploaded list is the job's standard input
		defer list.Close()
		field, site.List.File, site.List.Name, console.Stdin = "urls", settings.Stdin, upload.Filename, list
	}
	prepared, err := job.Prepare(r.Context(), site, console)
	if err != nil {
		f.Faults = append(f.Faults, fault{field, err.Error() + "."})
		return
	}
	f.Faults.note("site", s.runs.start(started, prepared))
}

// read overrides some settings with the fields, and returns the name of the site's folder too.
func (f *auditForm) read(site settings.Site, out folder) (_ settings.Site, name string) {
	var err error
	site.Address, name, err = siteIn(f.Form.Get("site"))
	if err == nil {
		site.Out, err = out.dirFor(name)
	}
	f.Faults.note("site", err)
	site.Agents = []string{f.Crawlers().list()}
	_, err = site.Catalogue.Choose(site.AgentList())
	f.Faults.note("tokens", err)
	for _, setting := range site.Table() {
		if slices.Contains(formSettings(), setting.Flag) {
			_, err := setting.Replace(lines(f.Form.Get(setting.Flag)))
			f.Faults.note(setting.Flag, err)
		}
	}
	if login := strings.TrimSpace(f.Form.Get("user")) + ":" + f.Form.Get("password"); login != ":" {
		site.Connection.Auth = login
	}
	return site, name
}

// siteIn returns a typed address in a form that cannot be taken for a folder's path.
func siteIn(typed string) (site, name string, err error) {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return "", "", errors.New("give the site's address, such as https://example.com")
	}
	address, err := weburl.ParseTyped(typed)
	if err != nil {
		return "", "", err
	}
	site = address.String()
	if before, _, found := strings.Cut(typed, "@"); found && !strings.Contains(strings.Replace(before, "//", "", 1), "/") {
		return "", "", errors.New("take the login out of the address, and give it under More settings")
	}
	if !weburl.HasScheme(typed) && weburl.StartsWithHost(typed) {
		site = strings.TrimPrefix(site, "https://") // so that http is tried too
	}
	return site, audit.Source{Start: address}.Name(), nil
}
