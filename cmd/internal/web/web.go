// Package web serves the generator, the tester and audits as pages.
//
// Every page is a plain form that the server answers with the whole page.
// web.js posts the same form as the user types, and swaps in the parts that changed.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"golang.org/x/sync/semaphore"

	"robotaudit/audit/render"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/agents"
	"robotaudit/templates"
)

// Options say what a server holds, and who may reach it.
type Options struct {
	Out       string // the folder that holds a folder for each site
	Catalogue agents.Catalogue
	Access
	NoBrowserSandbox bool
	CACert           string               // a PEM file with a private certificate authority
	Say              func(message string) // tells whoever started the server
}

type server struct {
	Options
	pages  pages
	folder folder
	runs   *runs
	turns  render.Turns
	logins *logins

	// Each bounds how many requests do something at once.
	largeForms, judging, loading, importing *semaphore.Weighted

	cached *loaded // the audit that was used last, since a search asks for it at each keystroke; guarded by loading
}

// Serve answers requests until ctx ends. Then it stops the running audits,
// and waits while they write what they have seen. Check the Access first.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	pages, err := parsePages(options.Catalogue)
	if err != nil {
		return err
	}
	s := &server{
		Options: options, pages: pages, folder: folder(options.Out), runs: &runs{ctx: ctx, say: options.Say},
		turns: render.NewTurns(), logins: newLogins(options.Password),
		largeForms: semaphore.NewWeighted(maxLargeForms), judging: semaphore.NewWeighted(maxJudging),
		loading: semaphore.NewWeighted(1), importing: semaphore.NewWeighted(1),
	}
	httpServer := &http.Server{
		Handler: s.guard(s.routes()), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	context.AfterFunc(ctx, func() { httpServer.Close() })
	err = httpServer.Serve(listener)
	stop()
	s.runs.wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

// routes keep to one rule: only a POST changes an audit or contacts a site.
func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	route := func(pattern string, handle handler) { mux.Handle(pattern, s.answer(s.withForm(handle))) }
	for pattern, handle := range map[string]handler{
		"GET /{$}":                    s.heavy(s.generator),
		"POST /{$}":                   s.heavy(s.generator),
		"POST /generated/download":    s.heavy(s.downloadGenerated),
		"POST /generated/test":        s.heavy(s.testGenerated),
		"GET /test":                   s.tester,
		"POST /test":                  s.tester,
		"POST /test/download":         s.heavy(s.downloadTested),
		"GET /audits":                 s.audits,
		"POST /audits":                s.startAudit,
		"POST /audits/{site}/stop":    s.stopAudit,
		"POST /audits/{site}/resume":  s.resumeAudit,
		"POST /audits/{site}/dismiss": s.dismissFailure,
		"GET /help":                   func(w http.ResponseWriter, _ *http.Request) error { return writePage(w, s.pages.help, nil) },
		"GET /":                       func(http.ResponseWriter, *http.Request) error { return errNoPage },
	} {
		route(pattern, handle)
	}
	for _, audit := range []string{"/audits/{site}", "/audits/{site}/runs/{run}"} {
		route("GET "+audit, s.audit)
		route("GET "+audit+"/file/{name}", s.reportFile)
		route("GET "+audit+"/urls", s.withLoaded(s.search))
		route("GET "+audit+"/what-if", s.withLoaded(s.whatIf))
		route("POST "+audit+"/what-if", s.withLoaded(s.whatIf))
		route("POST "+audit+"/download", s.withLoaded(downloadWhatIf))
	}
	mux.Handle("POST /audits/{site}/logs", s.answer(s.uploadLog)) // a log is read as it comes, and never held
	for _, name := range []string{"style.css", "web.css", "web.js", "web-drafts.js"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, templates.Files(), name) })
	}
	return mux
}

// settings are the defaults for a site that was typed into a form. They hold
// nothing from the environment, whose login is not meant for such a site.
func (s *server) settings() settings.Site {
	site := settings.New(s.Catalogue)
	site.Connection.PublicOnly, site.Connection.CACert = s.publicOnly(), s.CACert
	site.Render.NoSandbox, site.Render.Turns = s.NoBrowserSandbox, s.turns
	return site
}

// useLastSettings keeps the brand and policy that a command gave a site's reports, as no form can give them.
func (s *server) useLastSettings(name string, site *settings.Site) error {
	return site.KeepLastReports(filepath.Join(s.Out, name))
}
