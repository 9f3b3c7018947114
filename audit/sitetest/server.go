// Package sitetest serves made-up sites on loopback and audits them, for tests.
package sitetest

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Pages is a site: the content at each path and query. Anything else is a 404.
//
// "{origin}" stands for the server's own address. Content may start with a
// status and headers, which a blank line ends:
//
//	HTTP 301
//	Location: /new
type Pages map[string]string

func (p Pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if content, found := p[r.RequestURI]; found {
		Answer(w, r, content)
	} else {
		http.NotFound(w, r)
	}
}

// Answer writes content in the form that [Pages] describes.
func Answer(w http.ResponseWriter, r *http.Request, content string) {
	origin := "http://" + r.Host
	if r.TLS != nil {
		origin = "https://" + r.Host
	}
	content = strings.ReplaceAll(content, "{origin}", origin)
	status := http.StatusOK
	if rest, hasHead := strings.CutPrefix(content, "HTTP "); hasHead {
		var head string
		head, content, _ = strings.Cut(rest, "\n\n")
		lines := strings.Split(strings.TrimSpace(head), "\n")
		status, _ = strconv.Atoi(lines[0]) // WriteHeader panics on 0, which fails the test
		for _, line := range lines[1:] {
			name, value, _ := strings.Cut(line, ": ")
			w.Header().Add(name, value)
		}
	}
	if w.Header()["Content-Type"] == nil {
		w.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(r.URL.Path)), "text/html; charset=utf-8"))
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, content) // a crawler may hang up
}

// Links returns a page that links to each address.
func Links(addresses ...string) string {
	var page strings.Builder
	for _, address := range addresses {
		page.WriteString(`<a href="` + address + `">link</a>`)
	}
	return page.String()
}

// Sitemap returns a sitemap of paths on the server's own origin.
func Sitemap(paths ...string) string {
	var sitemap strings.Builder
	sitemap.WriteString(`<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">`)
	for _, target := range paths {
		sitemap.WriteString("<url><loc>{origin}" + strings.ReplaceAll(target, "&", "&amp;") + "</loc></url>")
	}
	return sitemap.String() + "</urlset>"
}

// A Server is a loopback server that remembers what it was asked.
type Server struct {
	*httptest.Server
	mu    sync.Mutex
	asked []string
}

// NewServer starts a server, which the caller closes.
func NewServer(handler http.Handler) *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.asked = append(s.asked, r.RequestURI)
		s.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	return s
}

// Serve starts a server for the length of a test.
func Serve(t testing.TB, handler http.Handler) *Server {
	server := NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

// Asked returns the path and query of each request so far.
func (s *Server) Asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.asked)
}
