package audit_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"robotaudit/audit"
	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/weburl"
	"robotaudit/matcher/agents"
)

type pages = sitetest.Pages

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// auditPages serves a site and audits it from its home page.
func auditPages(t *testing.T, handler http.Handler, options ...sitetest.Option) *audit.Result {
	t.Helper()
	return sitetest.Audit(t, sitetest.Serve(t, handler).URL, options...)
}

func with(change func(*audit.Request)) sitetest.Option {
	return func(request *audit.Request, _ *audit.JudgeOptions) { change(request) }
}

func judgedFor(t *testing.T, list string) sitetest.Option {
	chosen, err := agents.Builtin().Choose(list)
	must(t, err)
	return func(_ *audit.Request, options *audit.JudgeOptions) { options.Agents = chosen }
}

// resolving sends the hosts to loopback.
func resolving(hosts ...string) sitetest.Option {
	return with(func(request *audit.Request) {
		request.Fetch.Resolve = map[string]netip.Addr{}
		for _, host := range hosts {
			request.Fetch.Resolve[host] = netip.MustParseAddr("127.0.0.1")
		}
	})
}

// auditedAs audits a staging host or a folder as the live site.
func auditedAs(t *testing.T, live, staged string) sitetest.Option {
	base, err := weburl.ParseTyped(live)
	must(t, err)
	source, err := audit.ParseSource(staged, base)
	must(t, err)
	return with(func(request *audit.Request) { request.Source = source })
}

// named returns a server's origin under a host name.
func named(origin, host string) string { return strings.Replace(origin, "127.0.0.1", host, 1) }

// rows returns each URL's status, or "-", and its verdict for the first agent.
func rows(result *audit.Result) map[string]string {
	return sitetest.ByTarget(result, func(u *site.URL) string {
		status := "-"
		if u.Answer != nil {
			status = fmt.Sprint(u.Answer.Status)
		}
		return status + " " + u.Ruling.Verdict(result.Site.Agents[0]).String()
	})
}

// says checks that a finding has a cause with this text in it.
func says(t *testing.T, result *audit.Result, id, text string) {
	t.Helper()
	if said := sitetest.Causes(result, id); !strings.Contains(said, text) {
		t.Errorf("%s says %q, want %q", id, said, text)
	}
}

func numbered(format string, count int) (texts []string) {
	for n := range count {
		texts = append(texts, fmt.Sprintf(format, n))
	}
	return texts
}

// filled adds the same content at each path.
func filled(all pages, content string, paths ...string) pages {
	for _, path := range paths {
		all[path] = content
	}
	return all
}

// except answers one path with a handler of its own.
func except(rest http.Handler, path string, handler http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == path {
			handler(w, r)
		} else {
			rest.ServeHTTP(w, r)
		}
	})
}

func redirect(status int, location string) string {
	return fmt.Sprintf("HTTP %d\nLocation: %s", status, location)
}

// cutShort sends the start of a longer body and hangs up.
func cutShort(start string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "99999999")
		sitetest.Answer(w, r, start)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
