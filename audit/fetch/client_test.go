package fetch

import (
	"compress/gzip"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"robotaudit/audit/weburl"
)

func TestTheJudgedURLIsTheOneRequested(t *testing.T) {
	client, _ := connectTo(t, Options{}, nil, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RequestURI) })
	for _, target := range []string{"/a%2Fb", "/a|b;c=[d]", "/list?sort=up&page=2", "/empty?", "/q?50%-off", "//twice"} {
		if got := string(mustGet(t, client, home+target).Body); strings.TrimPrefix(got, home) != target {
			t.Errorf("asked for %q, want %q", got, target)
		}
	}
}

func TestCredentialsGoToTheSiteAlone(t *testing.T) {
	header := http.Header{"Authorization": {"secret"}, "Cookie": {"a=b"}}
	client, _ := connectTo(t, Options{Header: header}, nil, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery != "" {
			http.Redirect(w, r, r.URL.RawQuery, http.StatusFound)
			return
		}
		fmt.Fprint(w, r.Header.Get("Authorization"), r.Header.Get("Cookie"))
	})
	for address, want := range map[string]string{
		home + "/":                      "secreta=b",
		home + "/?http://other.test/":   "",
		home + ":8080/":                 "",
		"http://www.site.test/":         "",
		"http://other.test/?" + home:    "secreta=b",
		"http://site.test.other.test/a": "",
	} {
		response, _, err := client.Follow(t.Context(), weburl.Restore(address), Text(), 5)
		if err != nil || string(response.Body) != want {
			t.Errorf("%s: %v, %v; want %q", address, response, err, want)
		}
	}
}

func TestStagingAnswersForEveryFormOfTheLiveName(t *testing.T) {
	client, fake := connectTo(t, Options{LiveURL: weburl.Restore("https://live.test/")}, nil, answerOK)
	for _, address := range []string{"https://live.test/p", "http://live.test/p", "https://www.live.test/p"} {
		mustGet(t, client, address)
	}
	if len(fake.arrivals) != 1 || len(fake.times("site.test/p")) != 3 {
		t.Errorf("requests went to %v", fake.arrivals)
	}
}

func TestSameOrigin(t *testing.T) {
	client, fake := connectTo(t, Options{SameOrigin: true}, nil, answerOK)
	if _, err := get(t, client, "http://www.site.test/"); !errors.Is(err, ErrOtherOrigin) || fake.dialled != nil {
		t.Errorf("%v after dialling %v", err, fake.dialled)
	}
}

func TestTheSizeLimitIsAfterDecompression(t *testing.T) {
	client, _ := connectTo(t, Options{Header: http.Header{"Accept-Encoding": {"br"}}}, nil, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", r.Header.Get("Accept-Encoding"))
		packer := gzip.NewWriter(w)
		defer packer.Close()
		fmt.Fprint(packer, strings.Repeat("a", 3<<20))
	})
	for kind, want := range map[Kind]struct {
		size int64
		cut  error
	}{Text(): {Text().MaxBytes, ErrTooLarge}, Sitemap(): {3 << 20, nil}} {
		response, err := client.Get(t.Context(), weburl.Restore(home+"/"), kind)
		if err != nil {
			t.Fatal(err)
		}
		if int64(len(response.Body)) != want.size || response.Body[0] != 'a' || !errors.Is(response.Cut, want.cut) {
			t.Errorf("%d bytes and %v, want %v", len(response.Body), response.Cut, want)
		}
	}
}

func TestChallenges(t *testing.T) {
	for _, c := range []struct {
		status       int
		header, body string
		want         string
	}{
		{202, "X-Amzn-Waf-Action", "", "AWS WAF"},
		{200, "", "<title>Just a moment...</title>", "Cloudflare"},
		{403, "", `<script src="https://ct.captcha-delivery.com/c.js">`, "DataDome"},
		{403, "Cf-Ray", "Forbidden", ""},
		{200, "", "<title>How px-captcha works</title>", ""},
		{404, "", `<link rel=preconnect href="https://ct.captcha-delivery.com">`, ""},
	} {
		client, _ := connectTo(t, Options{}, nil, func(w http.ResponseWriter, _ *http.Request) {
			if c.header != "" {
				w.Header().Set(c.header, "challenge")
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if got := mustGet(t, client, home).Challenge; got != c.want {
			t.Errorf("%v: got %q", c, got)
		}
	}
}

func TestHTTP2WithAPrivateAuthority(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto, " ", r.RequestURI) }))
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	options := Options{Site: weburl.Origin(server.URL)}
	if _, err := get(t, New(t.Context(), options), server.URL); !Untrusted(err) || !UnknownAuthority(err) {
		t.Errorf("without the authority: %v", err)
	}

	options.RootCAs = x509.NewCertPool()
	options.RootCAs.AddCert(server.Certificate())
	client := New(t.Context(), options)
	defer client.Close()
	for _, target := range []string{"/a%2Fb?c", "//twice"} {
		if got := string(mustGet(t, client, server.URL+target).Body); got != "HTTP/2.0 "+target {
			t.Errorf("the server saw %q", got)
		}
	}

	options.Resolve = map[string]netip.Addr{"other.test": netip.MustParseAddr("127.0.0.1")}
	_, err := get(t, New(t.Context(), options), strings.Replace(server.URL, "127.0.0.1", "other.test", 1))
	if !Untrusted(err) || Describe(err) != "its certificate is for another host name" {
		t.Errorf("under another name: %v", err)
	}
}

func TestAProxyFromTheEnvironment(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, r.RequestURI, " ", r.Header.Get("Proxy-Authorization"))
	}))
	defer proxy.Close()
	setProxy(t, strings.Replace(proxy.URL, "//", "//u:p@", 1))
	client := New(t.Context(), Options{Site: home, network: &fakeNetwork{names: map[string][]string{"inner.test": {"10.1.2.3"}}}})
	defer client.Close()
	if got, want := string(mustGet(t, client, home+"/a%2Fb?c").Body), home+"/a%2Fb?c Basic dTpw"; got != want {
		t.Errorf("the proxy saw %q, want %q", got, want)
	}
	if _, err := get(t, client, "http://inner.test/"); !errors.Is(err, ErrPrivate) {
		t.Errorf("a private host through the proxy gives %v", err)
	}
}
