package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"robotaudit/audit/sitetest"
	"robotaudit/matcher/agents"
)

const shopRules = "User-agent: *\r\nDisallow: /cart/\r\nNoindex: /old\r\n# caf\xe9\r\n"

func shop() sitetest.Pages {
	return sitetest.Pages{
		"/robots.txt":     shopRules,
		"/":               sitetest.Links("/blog/oak", "/blog/caf%C3%A9", "/cart/saved"),
		"/blog/oak":       "<title>Oiling oak &lt;img src=x onerror=alert(1)&gt;</title>",
		"/blog/caf%C3%A9": `<meta name="robots" content="noindex">`,
	}
}

// A served is a server on a loopback port, with a client for it.
type served struct {
	t        *testing.T
	url, out string
	password string
	stop     func() // returns once the server has ended
}

func start(t *testing.T, access Access) *served { return startWith(t, Options{Access: access}) }

func startWith(t *testing.T, options Options) *served {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	options.Out = cmp.Or(options.Out, filepath.Join(t.TempDir(), "audits"))
	options.Catalogue, options.Address, options.Say = agents.Builtin(), net.IPv4(127, 0, 0, 1), func(string) {}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- Serve(ctx, listener, options) }()
	s := &served{t: t, url: "http://" + listener.Addr().String(), out: options.Out, password: options.Password}
	s.stop = sync.OnceFunc(func() {
		stop()
		must(t, <-ended)
	})
	t.Cleanup(s.stop)
	return s
}

func (s *served) restarted() *served {
	s.stop()
	return startWith(s.t, Options{Out: s.out})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type reply struct {
	t      *testing.T
	status int
	header http.Header
	path   string // after redirects
	body   string
	*goquery.Document
}

func (s *served) do(method, path, body string, header ...string) reply {
	s.t.Helper()
	request, err := http.NewRequest(method, s.url+path, strings.NewReader(body))
	must(s.t, err)
	request.SetBasicAuth("anyone", s.password)
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(s.t, err)
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(content))
	must(s.t, err)
	return reply{s.t, response.StatusCode, response.Header, response.Request.URL.Path, string(content), document}
}

func (s *served) get(path string) reply { return s.do(http.MethodGet, path, "") }

func (s *served) post(path string, form url.Values, header ...string) reply {
	return s.do(http.MethodPost, path, form.Encode(), append(header, "Content-Type", "application/x-www-form-urlencoded")...)
}

// upload starts an audit with a list of URLs.
func (s *served) upload(site, list string) reply {
	var body strings.Builder
	form := multipart.NewWriter(&body)
	must(s.t, form.WriteField("site", site))
	file, err := form.CreateFormFile("urls", "clicks.csv")
	must(s.t, err)
	_, err = io.WriteString(file, list)
	must(s.t, err)
	must(s.t, form.Close())
	return s.do(http.MethodPost, "/audits", body.String(), "Content-Type", form.FormDataContentType())
}

// ended returns an audit's page once it is no longer running.
func (s *served) ended(page reply) reply {
	s.t.Helper()
	eventually(s.t, "the audit's end", func() bool {
		page = s.get(page.path)
		return page.Find("[data-poll]").Length() == 0
	})
	return page
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func oneLine(texts []string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}

func (r reply) text(selector string) string {
	return oneLine(r.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() }))
}

func (r reply) says(selector, want string) reply {
	r.t.Helper()
	if got := r.text(selector); !strings.Contains(got, want) {
		r.t.Errorf("%s (status %d) has %q at %s, want %q", r.path, r.status, got, selector, want)
	}
	return r
}

func (r reply) lacks(selector string) reply {
	r.t.Helper()
	if r.Find(selector).Length() > 0 {
		r.t.Errorf("%s should not have %s: %q", r.path, selector, r.text(selector))
	}
	return r
}
