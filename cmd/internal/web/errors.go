package web

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/crawl"
	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/words"
	"robotaudit/store"
)

// A refusal is an error that is no fault of the server's.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

var errNoPage = refusal{http.StatusNotFound, "there is no such page, audit or report"}

// explain words an error for a page. One that was not worded for users goes to whoever started the server.
func (s *server) explain(err error) string {
	if refused, ok := errors.AsType[refusal](err); ok {
		return words.Sentence(refused.message)
	}
	if down, ok := errors.AsType[*crawl.DownError](err); ok {
		return words.Sentence(down.Fault())
	}
	switch {
	case errors.Is(err, context.Canceled):
		return "It was stopped before the site answered."
	case errors.Is(err, job.ErrBusy):
		return "Another robotaudit is using this site's folder: wait for it to finish."
	case errors.Is(err, audit.ErrOtherSite):
		return "The folder of this name holds another site's audits: rename it."
	case errors.Is(err, store.ErrNotOurs):
		return "The " + store.FileName + " in a site's folder is damaged, or is another program's: move it aside."
	case job.IsInputError(err):
		return inFormTerms(job.Explain(err)) + "."
	}
	s.Say(job.Explain(err))
	return "A file in " + s.Out + " could not be read or written. It may be damaged or protected, or the disk may be full. " +
		"The window in which robotaudit was started has the details."
}

// inFormTerms names the forms' fields where a message names their flags.
func inFormTerms(message string) string {
	names := []string{
		" --host, or log_hosts in a configuration", " “The site's name in the log”", " --robots-since", " “This robots.txt has stood since”",
		" --replace", " “Forget the logs that were added before”",
	}
	for _, setting := range formSettings() {
		names = append(names, " --"+setting.flag, " “"+setting.label+"”")
	}
	return strings.NewReplacer(names...).Replace(message)
}
