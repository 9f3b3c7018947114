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
	"sync"
	"time"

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
	Say              func(message string) // tells whoever started the server
}

type server struct {
	Options
	pages  pages
	folder folder
	runs   *runs
	turns  render.Turns

	// The audit that was used last is kept, since a search asks for it at each keystroke.
	loading sync.Mutex // held while one loads, which bounds memory and loads none twice
	cached  *loaded

	importing sync.Mutex // held while a log is read, which bounds memory too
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
	s := &server{Options: options, pages: pages, folder: folder(options.Out), runs: &runs{ctx: ctx, say: options.Say}, turns: render.NewTurns()}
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

// routes keep to one rule: only a POST changes anything or contacts a site.
func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"GET /{$}":                       s.generator,
		"POST /{$}":                      s.generator,
		"POST /generated/download":       s.downloadGenerated,
		"POST /generated/test":           s.testGenerated,
		"GET /test":                      s.tester,
		"POST /test":                     s.tester,
		"POST /test/download":            s.downloadTested,
		"GET /audits":                    s.audits,
		"POST /audits":                   s.startAudit,
		"GET /audits/{site}":             s.audit,
		"POST /audits/{site}/stop":       s.stopAudit,
		"POST /audits/{site}/logs":       s.uploadLog,
		"GET /audits/{site}/file/{name}": s.reportFile,
		"GET /audits/{site}/urls":        s.search,
		"GET /audits/{site}/what-if":     s.whatIf,
		"POST /audits/{site}/what-if":    s.whatIf,
		"POST /audits/{site}/download":   s.downloadWhatIf,
		"GET /help":                      func(w http.ResponseWriter, _ *http.Request) error { return writePage(w, s.pages.help, nil) },
		"GET /":                          func(http.ResponseWriter, *http.Request) error { return errNoPage },
	} {
		mux.Handle(pattern, s.answer(handle))
	}
	for _, name := range []string{"style.css", "web.css", "web.js"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, templates.Files(), name) })
	}
	return mux
}

// settings are the defaults for a site that was typed into a form. They hold
// nothing from the environment, whose login is not meant for such a site.
func (s *server) settings() settings.Site {
	site := settings.New(s.Catalogue)
	site.Connection.PublicOnly = s.publicOnly()
	site.Render.NoSandbox, site.Render.Turns = s.NoBrowserSandbox, s.turns
	return site
}
