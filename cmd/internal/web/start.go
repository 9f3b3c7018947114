package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/audit/urllist"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/input"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
)

// An auditForm is the settings of an audit as they were typed. None of them
// can name a file or a folder on this machine.
type auditForm struct {
	Form       url.Values
	Faults     faults
	PublicOnly bool

	hadList, hadPassword bool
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
	for _, field := range []string{"max-pages", "rate", "include", "exclude", "no-crawl", "fetch-blocked", "same-origin", "user"} {
		if f.Form.Get(field) != "" {
			return true
		}
	}
	return f.hadPassword
}

func (s *server) startAudit(w http.ResponseWriter, r *http.Request) error {
	f := &auditForm{Form: r.PostForm, PublicOnly: s.publicOnly(), hadPassword: r.PostForm.Get("password") != ""}
	f.hadList = r.MultipartForm != nil && r.MultipartForm.File["urls"] != nil
	settings, name := f.settings(s.Catalogue, s.connection(), s.folder)
	if f.Faults == nil {
		s.begin(r, f, settings, name)
	}
	if f.Faults != nil {
		f.askAgain()
		return s.showAudits(w, f)
	}
	http.Redirect(w, r, auditPath(name), http.StatusSeeOther)
	return nil
}

// begin starts the audit, or notes in the form why it cannot.
func (s *server) begin(r *http.Request, f *auditForm, settings job.Settings, name string) {
	f.Form.Del("password")
	started := newRun(name, *f)
	console := job.Console{Say: started.say, Progress: started.progress}

	// An uploaded list is the job's standard input, and goes by its own name in messages.
	field, rename := "site", strings.NewReplacer()
	if list, upload, err := r.FormFile("urls"); err == nil {
		defer list.Close()
		field, rename = "urls", strings.NewReplacer(input.Name(input.Stdin)+": ", upload.Filename+": ")
		settings.List.File, console.Stdin = input.Stdin, list
		console.Say = func(message string) { started.say(rename.Replace(message)) }
	}
	prepared, err := settings.Prepare(r.Context(), console)
	if err != nil {
		f.Faults = append(f.Faults, fault{field, rename.Replace(err.Error()) + "."})
		return
	}
	f.Faults.note("site", s.runs.start(started, prepared))
}

// settings reads the fields, and returns the name of the site's folder too.
func (f *auditForm) settings(known agents.Catalogue, connection input.Connection, out folder) (s job.Settings, name string) {
	var err error
	if s.Address, name, err = siteIn(f.Form.Get("site")); err == nil {
		s.Out, err = out.dirFor(name)
	}
	f.Faults.note("site", err)

	s.Catalogue, s.Agents = known, f.Crawlers().list()
	_, err = known.Choose(s.Agents)
	f.Faults.note("tokens", err)

	s.Scope.NoCrawl, s.Scope.FetchBlocked, s.Scope.SameOrigin = f.Form.Has("no-crawl"), f.Form.Has("fetch-blocked"), f.Form.Has("same-origin")
	s.Scope.Include, s.Scope.Exclude = f.patterns("include"), f.patterns("exclude")
	s.MaxPages = f.maxPages()
	s.Connection = connection
	s.Connection.Rate = f.rate()
	if login := strings.TrimSpace(f.Form.Get("user")) + ":" + f.Form.Get("password"); login != ":" {
		s.Connection.Auth = login
	}
	return s, name
}

// siteIn returns a typed address in a form that cannot be taken for a folder's path.
func siteIn(typed string) (site, name string, err error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return "", "", errors.New("give the site's address, such as https://example.com")
	}
	address, err := audit.ParseAddress(typed)
	if err != nil {
		return "", "", err
	}
	site = address.String()
	if before, _, found := strings.Cut(typed, "@"); found && !strings.Contains(strings.Replace(before, "//", "", 1), "/") {
		return "", "", errors.New("take the login out of the address, and give it under More settings")
	}
	if !weburl.HasScheme(typed) && urllist.StartsWithHost(typed) {
		site = strings.TrimPrefix(site, "https://") // so that http is tried too
	}
	return site, audit.Target{Start: address}.Name(), nil
}

func (f *auditForm) patterns(field string) []string {
	patterns := lines(f.Form.Get(field))
	f.Faults.note(field, crawl.CheckPatterns(patterns...))
	return patterns
}

func (f *auditForm) maxPages() int {
	typed := strings.TrimSpace(f.Form.Get("max-pages"))
	pages, err := strconv.Atoi(strings.ReplaceAll(typed, ",", ""))
	if typed != "" && (err != nil || pages < 1) {
		f.Faults.note("max-pages", fmt.Errorf("%.20q is no number of pages: give one such as 5000", typed))
	}
	return pages
}

func (f *auditForm) rate() *float64 {
	typed := strings.TrimSpace(f.Form.Get("rate"))
	if typed == "" {
		return nil
	}
	rate, err := strconv.ParseFloat(typed, 64)
	if err != nil || !(rate >= 0) {
		f.Faults.note("rate", errors.New("give a number, such as 2 or 0.5"))
	}
	return &rate
}
