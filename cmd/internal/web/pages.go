package web

import (
	"bytes"
	"errors"
	"html/template"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"robotaudit/matcher/agents"
	"robotaudit/matcher/lists"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
	"robotaudit/templates"
)

type pages struct{ generator, tester, audits, audit, search, whatIf, help, trouble *template.Template }

func parsePages(known agents.Catalogue) (p pages, err error) {
	functions := template.FuncMap{
		"plain":        words.Plain,
		"remarks":      view.RemarkSentences,
		"severities":   view.SeverityCounts,
		"tokens":       func(list []agents.Agent) string { return strings.Join(agents.Tokens(list), ", ") },
		"agree":        words.Agree[int],
		"weight":       words.Number[int64],
		"when":         func(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04") },
		"families":     func() []family { return families(known) },
		"ignoringStar": func() string { return view.IgnoringStar(known) },
		"tallies":      talliesOf,
		"inFormTerms":  inFormTerms,
		"clock":        func(t time.Time) string { return t.Local().Format("15:04:05 MST on 2 Jan") },
		"auditPath":    auditPath,
	}
	parse := func(name string) *template.Template {
		page, parseErr := templates.Page(functions, "web.html", "web-parts.html", "web-audit-parts.html", "web-topics.html", "web-"+name+".html")
		err = errors.Join(err, parseErr)
		return page
	}
	p = pages{
		generator: parse("generator"), tester: parse("tester"), audits: parse("audits"), audit: parse("audit"),
		search: parse("search"), whatIf: parse("whatif"), help: parse("help"), trouble: parse("trouble"),
	}
	return p, err
}

func auditPath(site string) string { return "/audits/" + url.PathEscape(site) }

// A handler answers a request or says why it cannot.
type handler func(http.ResponseWriter, *http.Request) error

// answer makes a page of a handler's error.
func (s *server) answer(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := handle(w, r)
		if err == nil || r.Context().Err() != nil {
			return
		}
		status := http.StatusInternalServerError
		if refused, ok := errors.AsType[refusal](err); ok {
			status = refused.status
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		if err := writePage(w, s.pages.trouble, s.explain(err)); err != nil {
			s.Say(err.Error())
		}
	}
}

// writePage sends a page whole or not at all.
func writePage(w http.ResponseWriter, page *template.Template, data any) error {
	var body bytes.Buffer
	if err := page.Execute(&body, data); err != nil {
		return err
	}
	send(w, "text/html; charset=utf-8", body.Bytes())
	return nil
}

func sendRobots(w http.ResponseWriter, body []byte) {
	saveAs(w, "robots.txt")
	send(w, "text/plain; charset=utf-8", body)
}

func saveAs(w http.ResponseWriter, name string) {
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	// These fail only when the browser has gone. One that stops reading must not keep its turn.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Minute))
	_, _ = w.Write(body)
}

// fewOf cuts a list that may be too long for a page.
func fewOf[T any](list []T) lists.Excerpt[T] { return lists.ExcerptOf(list, 30) }

// lines splits a text box into its values.
func lines(text string) (values []string) {
	for line := range strings.Lines(text) {
		if value := strings.TrimSpace(line); value != "" {
			values = append(values, value)
		}
	}
	return values
}
