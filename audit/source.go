package audit

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// A Source is what to audit: a site, or a folder or staging host that is audited as one.
type Source struct {
	Start  weburl.URL    // the live address to start from
	Server weburl.Origin // where requests go
	Folder string        // answers them instead, if set
	Staged bool          // Server or Folder is audited as the live site

	guessedScheme bool
	login         *url.Userinfo // typed as part of the address
}

// ErrNeedsBaseURL marks a folder that was given with no address to serve it at.
var ErrNeedsBaseURL = errors.New("is a folder: say where it will be served")

// ParseSource reads a URL, a bare host name or a folder. base, which may be
// zero, is the address that a folder or a staging host will have.
func ParseSource(site string, base weburl.URL) (Source, error) {
	source := Source{Start: base, Staged: !base.IsZero()}
	// A folder of reports is often named after its site, so a bare name
	// is a folder only if it was given an address or cannot be a host.
	info, statErr := os.Stat(site)
	if statErr == nil && (source.Staged || !info.IsDir() || !strings.Contains(filepath.Clean(site), ".") || looksLikePath(site)) {
		return source.inFolder(site, info)
	}
	if looksLikePath(site) {
		return source, fmt.Errorf("there is no folder %s: check the path, or give the site's address", site)
	}

	served, err := weburl.ParseTyped(site)
	if err != nil {
		return source, err
	}
	source.Server, source.guessedScheme = served.Origin(), !weburl.HasScheme(site)
	if typed, err := url.Parse(withScheme(site)); err == nil {
		source.login = typed.User
	} else if strings.Contains(site, "@"+served.Origin().Hostname()) {
		return source, errors.New("the login in the address cannot be read: leave it out, and give the password in ROBOTAUDIT_AUTH")
	}
	if served.RequestURI() == "/robots.txt" {
		served = served.Origin().Root()
	}
	if !source.Staged {
		source.Start = served
	} else if served.RequestURI() != "/" {
		source.Start = served.On(source.Start.Origin())
	}
	return source, nil
}

func (s Source) inFolder(name string, info os.FileInfo) (Source, error) {
	switch {
	case !info.IsDir():
		return s, fmt.Errorf("%s is a file: give a site's address or a folder of built files (a list of URLs goes in --urls)", name)
	case !s.Staged:
		return s, fmt.Errorf("%s %w", name, ErrNeedsBaseURL)
	}
	if !strings.HasSuffix(s.Start.Path(), "/") {
		s.Start = s.Start.Origin().At(s.Start.Path() + "/")
	}
	s.Folder, s.Server = name, s.Start.Origin()
	return s, nil
}

func looksLikePath(text string) bool {
	return strings.HasPrefix(text, ".") || filepath.IsAbs(text) && !strings.HasPrefix(text, "//")
}

func withScheme(typed string) string {
	typed = strings.TrimSpace(typed)
	if weburl.HasScheme(typed) {
		return typed
	}
	return "https://" + typed
}

// Name returns the site's host as a folder name.
func (s Source) Name() string {
	return strings.NewReplacer(":", "_", "[", "", "]", "").Replace(s.Start.Origin().Host())
}

// kind says where pages come from, and names that unless it is the live site.
func (s Source) kind() (store.Kind, string) {
	switch {
	case s.Folder != "":
		return store.Folder, "folder " + filepath.Base(s.Folder) // the rest of the path is no business of the report's readers
	case s.Staged:
		return store.Staging, string(s.Server)
	}
	return store.Live, ""
}

// overHTTP returns the source on plain http.
func (s Source) overHTTP() Source {
	s.Server = weburl.Origin("http://" + s.Server.Host())
	if !s.Staged {
		s.Start = s.Start.On(s.Server)
	}
	return s
}
