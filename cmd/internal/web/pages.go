package web

import (
	"bytes"
	"errors"
	"fmt"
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

const maxFormBytes = 16 << 20

type pages struct{ generator, tester, audits, audit, search, whatIf, help, trouble *template.Template }

func parsePages(known agents.Catalogue) (p pages, err error) {
	functions := template.FuncMap{
		"plain":      words.Plain,
		"remarks":    view.RemarkSentences,
		"severities": view.SeverityCounts,
		"tokens":     func(list []agents.Agent) string { return strings.Join(agents.Tokens(list), ", ") },
		"weight":     words.Number[int64],
		"when":       func(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04") },
		"families":   func() []family { return families(known) },
		"auditPath":  auditPath,
	}
	parse := func(name string) *template.Template {
		page, parseErr := templates.Page(functions, "web.html", "web-parts.html", "web-topics.html", "web-"+name+".html")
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

// A handler answers a request whose form has been read, or says why it cannot.
type handler func(http.ResponseWriter, *http.Request) error

// A refusal is an error that is no fault of the server's.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

var errNoPage = refusal{http.StatusNotFound, "there is no such page, audit or report"}

// answer reads the form for a handler, and makes a page of its error.
func (s *server) answer(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := readForm(r)
		if err == nil {
			err = handle(w, r)
		}
		if err == nil {
			return
		}
		status := http.StatusInternalServerError
		if refused, ok := errors.AsType[refusal](err); ok {
			status = refused.status
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		if err := writePage(w, s.pages.trouble, words.Sentence(err.Error())); err != nil {
			s.Say(err.Error())
		}
	}
}

func readForm(r *http.Request) error {
	if isLogUpload(r) {
		return nil
	}
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(maxFormBytes)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("a form can hold at most %d MB: use the command line for more", maxFormBytes>>20)}
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return refusal{http.StatusBadRequest, "the form could not be read: " + err.Error()}
	}
	return nil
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
	_, _ = w.Write(body) // it fails only when the browser has gone
}

// A fault is something typed that cannot be used.
type fault struct{ Field, Message string }

// faults are shown beside their fields, in a page that keeps what was typed.
type faults []fault

func (f *faults) note(field string, err error) {
	if err != nil {
		*f = append(*f, fault{field, words.Sentence(err.Error())})
	}
}

// At returns a field's first fault, with no Message if it has none.
func (f faults) At(field string) fault {
	for _, found := range f {
		if found.Field == field {
			return found
		}
	}
	return fault{Field: field}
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
