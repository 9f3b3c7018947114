package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"robotaudit/audit"
	"robotaudit/audit/weburl"
	"robotaudit/cmd/internal/settings"
	"robotaudit/report"
)

// name returns the name that the file gives a site, if any.
func (r *reader) name(site Site) (name string) {
	if site.URL.Text == "" {
		r.fail(site.URL.Line, `a site has no "url": give each one its address`)
	}
	read(r, &name, site.Name, func(text string) (string, error) {
		return text, settings.Unless(isSafeName(text), "a name that can be a folder's, of letters, digits, dots, dashes and spaces")
	})
	return name
}

// locate works out where a site is, and what it is called if the file does not say.
func (r *reader) locate(entry *Entry, site Site) {
	source, err := audit.ParseSource(entry.Settings.Address, entry.Settings.BaseURL)
	if errors.Is(err, audit.ErrNeedsBaseURL) {
		err = fmt.Errorf("%w, with base_url: https://example.com", err)
	}
	if err != nil {
		r.fail(site.URL.Line, "%s", r.secrets.conceal(err.Error()))
		return
	}
	entry.Address, entry.Name = source.Start, cmp.Or(entry.Name, folderName(source.Start))
	if source.Folder == "" {
		entry.Server = source.Server.Site()
	}
}

// location returns a site's address, or the path of its folder of built files.
func (r *reader) location(site Site) string {
	typed := r.text(site.URL)
	if typed == "" || weburl.HasScheme(typed) {
		return typed
	}
	path, err := filepath.Abs(r.path(site.URL))
	if _, statErr := os.Stat(path); err == nil && (strings.HasPrefix(typed, ".") || statErr == nil && site.Values["base_url"] != nil) {
		return path
	}
	return typed
}

var (
	safeName     = regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN ._-]*[\pL\pM\pN_])?$`)
	windowsName  = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9._-]+`)
)

const maxNameBytes = 100

// isSafeName reports whether every system can have a folder of this name beside the index.
func isSafeName(name string) bool {
	lower := strings.ToLower(name)
	return len(name) <= maxNameBytes && safeName.MatchString(name) && !windowsName.MatchString(lower) &&
		!slices.Contains([]string{report.IndexFile, report.IndexSheet}, lower)
}

// folderName names a site by its host, and by its path if it has one.
func folderName(start weburl.URL) string {
	name := unsafeInName.ReplaceAllString(audit.Source{Start: start}.Name()+start.RequestURI(), "_")
	name = strings.TrimRight(name[:min(len(name), maxNameBytes-1)], "_.-")
	if !isSafeName(name) {
		return "_" + name
	}
	return name
}
