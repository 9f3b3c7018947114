package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"robotaudit/cmd/internal/job"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// The files in a site's folder that the form keeps.
const (
	savedFormFile = "form.json"
	savedListFile = "form.list"
)

// A savedAudit is the last audit that the form started for a site. It holds no secret.
type savedAudit struct {
	Format   int        `json:"format"`
	Fields   url.Values `json:"fields"`
	ListName string     `json:"list,omitempty"`
	HadLogin bool       `json:"had_login,omitempty"`
	Started  time.Time  `json:"started"`
	Ended    time.Time  `json:"ended,omitzero"`
	Failure  string     `json:"failure,omitempty"`
}

// saved returns the zero value for a site that the form has not audited.
func (f folder) saved(site string) (saved savedAudit, err error) {
	content, err := f.read(site, savedFormFile)
	if errors.Is(err, errNoPage) {
		return saved, nil
	}
	if err == nil && json.Unmarshal(content, &saved) != nil {
		err = refusal{http.StatusInternalServerError, "the " + savedFormFile + " of " + site + " is damaged: delete it"}
	}
	return saved, err
}

func (f folder) save(site string, saved savedAudit) error {
	saved.Format = 1
	content, err := json.MarshalIndent(saved, "", "  ")
	if err != nil {
		return err
	}
	return f.write(site, savedFormFile, bytes.NewReader(content))
}

// saveList removes the saved list if it is given none.
func (f folder) saveList(site string, list []byte) error {
	if list == nil {
		return f.remove(site, savedListFile)
	}
	return f.write(site, savedListFile, bytes.NewReader(list))
}

// forget removes what the form saved, and the site's folder if that was all.
func (f folder) forget(site string) error {
	err := errors.Join(f.remove(site, savedListFile), f.remove(site, savedFormFile))
	_ = os.Remove(filepath.Join(string(f), site)) // stays if the user has files in it
	return err
}

// lastAudit returns the settings and the list of a site's last audit, whether the form or a command made it.
func (f folder) lastAudit(ctx context.Context, site string) (last savedAudit, list []byte, err error) {
	if last, err = f.saved(site); err != nil {
		return last, nil, err
	}
	h, err := f.history(ctx, site)
	if err != nil {
		return last, nil, err
	}
	isNewer := func(run storedRun) bool {
		return run.Kind == store.Live && (last.Fields == nil || run.Owner == store.User && !last.Ended.IsZero() && run.Started.After(last.Ended))
	}
	if run := h.find(isNewer); run != nil {
		last = savedAudit{Fields: fieldsOf(run.Run), ListName: last.ListName}
		if list, err = f.listOf(ctx, run); list != nil || err != nil {
			last.ListName = "the list of " + run.Started.Local().Format("2 Jan 2006")
			return last, list, err
		}
	}
	if last.ListName == "" || !f.has(site, savedListFile) {
		last.ListName = ""
		return last, nil, nil
	}
	list, err = f.read(site, savedListFile)
	return last, list, err
}

// fieldsOf returns the settings that a run records, as the form would give them.
func fieldsOf(run store.Run) url.Values {
	scope := run.Settings
	fields := url.Values{
		"site": {run.StartURL}, "sitemap": {strings.Join(scope.Sitemaps, "\n")},
		"include": {strings.Join(scope.Include, "\n")}, "exclude": {strings.Join(scope.Exclude, "\n")},
	}
	if run.Agents != agents.Default {
		fields.Set("tokens", run.Agents)
	}
	for flag, isOn := range map[string]bool{"no-crawl": scope.NoCrawl, "fetch-blocked": scope.FetchBlocked, "same-origin": scope.SameOrigin} {
		if isOn {
			fields.Set(flag, "on")
		}
	}
	return fields
}

// listOf returns the list of URLs that a run was given, as CSV, or nil if it had none.
func (f folder) listOf(ctx context.Context, run *storedRun) ([]byte, error) {
	if whole := job.ListFile(run.Owner); run.Settings.Filtered() && f.has(run.Name, whole) {
		return f.read(run.Name, whole)
	}
	stored, err := f.openRun(ctx, run.place)
	if err != nil {
		return nil, err
	}
	defer stored.Close()
	return stored.List(ctx)
}
