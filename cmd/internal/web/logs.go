package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"robotaudit/audit"
	"robotaudit/cmd/internal/job"
	"robotaudit/cmd/internal/settings"
	"robotaudit/matcher/words"
	"robotaudit/report/view"
	"robotaudit/store"
)

const (
	maxLogBytes   = 2 << 30
	maxUploadTime = 30 * time.Minute
)

func (s *server) uploadLog(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxLogBytes)
	p := auditPage{siteState: siteState{place: place{Name: r.PathValue("site")}}}
	if !s.folder.has(p.Name, store.FileName) {
		return errNoPage
	}
	if !s.importing.TryAcquire(1) {
		return refusal{http.StatusConflict, "another log is being imported: wait for it, and upload this one again"}
	}
	defer s.importing.Release(1)
	if err := http.NewResponseController(w).SetReadDeadline(time.Now().Add(maxUploadTime)); err != nil {
		return err
	}
	err := s.importLog(r, &p)
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("a log can have at most %d GB: compress it, or split it", maxLogBytes>>30)}
	case errors.Is(err, job.ErrBusy):
		return refusal{http.StatusConflict, "the site is being audited: wait for that, and upload the log again"}
	case job.IsInputError(err):
		return refusal{http.StatusBadRequest, "nothing was imported: " + inFormTerms(err.Error())}
	case err != nil:
		return err
	}
	return s.showAudit(r.Context(), w, p)
}

// importLog tells the page what came of it.
func (s *server) importLog(r *http.Request, p *auditPage) error {
	upload := job.Import{Site: s.settings(), StdinName: "the log"}
	log, err := readUpload(r, &upload)
	if err != nil {
		return audit.BadInput(err)
	}
	stored, err := job.OpenStored(r.Context(), filepath.Join(s.Out, p.Name, store.FileName), store.Filter{Current: true, PreferLive: true})
	if err != nil {
		return err
	}
	if err := cmp.Or(stored.Close(), s.useLastSettings(p.Name, &upload.Site)); err != nil {
		return err
	}
	upload.Site.Agents, upload.Site.Logs.Paths = []string{stored.Run.Agents}, []string{settings.Stdin}
	upload.Console = job.Console{Stdin: log, Say: func(message string) { p.Imported = append(p.Imported, words.Sentence(message)) }}
	result, totals, err := upload.Into(r.Context(), stored.Dir, stored.Run)
	if err == nil {
		p.Imported = append([]string{view.LinesSentence(totals), "The report now has " + view.VisitsSentence(result.Visits)}, p.Imported...)
	}
	return err
}

// readUpload reads a form as far as its file.
func readUpload(r *http.Request, upload *job.Import) (log *multipart.Part, err error) {
	form, err := r.MultipartReader()
	for err == nil {
		if log, err = form.NextPart(); err != nil || log.FileName() != "" {
			break
		}
		text, readErr := io.ReadAll(io.LimitReader(log, 300))
		switch value := strings.TrimSpace(string(text)); {
		case value == "":
		case log.FormName() == "robots-since":
			upload.RobotsSince, err = settings.PastDay(value)
		case log.FormName() == "replace":
			upload.Replace = true
		case log.FormName() == "host", log.FormName() == "fields":
			table := upload.Site.Logs.Table()
			err = table[slices.IndexFunc(table, func(s settings.Setting) bool { return s.Flag == log.FormName() })].Set(value)
		}
		err = cmp.Or(readErr, err)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, http.ErrNotMultipart) {
		err = errors.New("choose a log file")
	}
	return log, err
}
