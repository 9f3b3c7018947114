package accesslog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// samples returns the logs in testdata/formats, by name.
func samples(t testing.TB) map[string]string {
	t.Helper()
	files, err := os.ReadDir("testdata/formats")
	if err != nil {
		t.Fatal(err)
	}
	logs := map[string]string{}
	for _, file := range files {
		logs[strings.TrimSuffix(file.Name(), ".log")] = sample(t, "formats/"+file.Name())
	}
	return logs
}

func read(log string, fields Fields, visit func(*Entry)) (Summary, error) {
	return Read(strings.NewReader(log), fields, func(e *Entry) error {
		visit(e)
		return nil
	})
}

// request returns what every format says. IIS cannot tell a plus from a space.
func request(e *Entry) string {
	return fmt.Sprintf("%s %s %s %s %d %s", e.Time, e.Client(), e.Method(), e.Target(), e.Status, strings.ReplaceAll(e.UserAgent(), "+", " "))
}

func wantRequests() []string {
	const prefix = "2027-01-02 17:53:40 +0000 UTC 127.0.0.1 "
	return []string{
		prefix + `GET /caf%C3%A9/a%20b?q=%22x%22&y=1 404 A "q" b\s é Googlebot/2.1`,
		prefix + `HEAD /abs?x 200 `,
		prefix + `POST //double/100%25?a=%E9 403 x] "y" ( http://site.test/bot) \`,
	}
}

func checkRequests(t *testing.T, name, log string, fields Fields, want []string) {
	t.Helper()
	var got []string
	summary, err := read(log, fields, func(e *Entry) { got = append(got, request(e)) })
	if diff := cmp.Diff(want, got); diff != "" || err != nil || summary.Unreadable > 0 || summary.Unfinished {
		t.Errorf("%s: %+v, %v\n%s", name, summary, err, diff)
	}
}

func TestEveryFormatGivesOneResult(t *testing.T) {
	var all strings.Builder
	for name, log := range samples(t) {
		checkRequests(t, name, log, Fields{}, wantRequests())
		all.WriteString(log)
	}
	checkRequests(t, "all in one stream", all.String(), Fields{}, slices.Repeat(wantRequests(), len(samples(t))))
}

func TestWhatOnlySomeFormatsSay(t *testing.T) {
	for name, log := range samples(t) {
		var got []string
		if _, err := read(log, Fields{}, func(e *Entry) {
			got = append(got, e.Referrer(), e.Query(), e.Host(), fmt.Sprint(e.Forwarded()))
		}); err != nil {
			t.Fatal(err)
		}
		valueFor := func(formats, value, otherwise string) string {
			if slices.Contains(strings.Fields(formats), name) {
				return value
			}
			return otherwise
		}
		want := []string{
			valueFor("alb", "", "https://chatgpt.com/?q=a%20b"), "q=%22x%22&y=1",
			valueFor("apache-combined apache-forwarded-first iis nginx-main traefik-text", "", "www.site.test"),
			valueFor("apache-forwarded-first caddy cloudfront cloudfront-json nginx-host nginx-json nginx-main", "[2001:db8::7 198.51.100.2]", "[]"),
		}
		if diff := cmp.Diff(want, got[:len(want)]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestHostAndClientOfATextLine(t *testing.T) {
	const middle = `[02/Jan/2027:10:12:24 +0000] "GET / HTTP/1.1" 200 5 "-" "Bot"`
	for layout, want := range map[string]string{
		`2001:db8::1 - - %s`:                                           " 2001:db8::1 []",
		`::ffff:192.0.2.1 - - %s `:                                     " 192.0.2.1 []",
		`192.0.2.1:5000 - - %s`:                                        " 192.0.2.1 []",
		`- - - %s`:                                                     " invalid IP []",
		`crawl.example.com - - %s`:                                     " invalid IP []",
		`unknown,192.0.2.9,192.0.2.1 - - %s`:                           " 192.0.2.1 [invalid IP 192.0.2.9]",
		`192.0.2.1 - 66.249.66.1 - - %s`:                               " 192.0.2.1 []",
		`Shop.Example 192.0.2.1 - ann %s`:                              "shop.example 192.0.2.1 []",
		`127.0.0.1:80 192.0.2.1 - - %s`:                                "127.0.0.1 192.0.2.1 []",
		`192.0.2.1 shop.example ann %s`:                                "shop.example 192.0.2.1 []",
		`192.0.2.1 - - %s host=shop.example 0.004`:                     "shop.example 192.0.2.1 []",
		`192.0.2.1 - - %s "10.0.0.5:8080" TLSv1.3`:                     " 192.0.2.1 []",
		`Jan  2 10:12:24 10.0.0.1 nginx[7]: 192.0.2.1 - - %s`:          " 192.0.2.1 []",
		`<134>1 2027-01-02T10:12:24Z a.b nginx - - - 192.0.2.1 - - %s`: " 192.0.2.1 []",
		`web-1  | 2027-01-02T10:12:24.5Z 192.0.2.1 - - %s`:             " 192.0.2.1 []",
	} {
		var got string
		if _, err := read(fmt.Sprintf(layout, middle), Fields{}, func(e *Entry) {
			got = fmt.Sprintf("%s %s %s", e.Host(), e.Client(), e.Forwarded())
		}); got != want || err != nil {
			t.Errorf("%s gives %q and %v, want %q", layout, got, err, want)
		}
	}
}

func TestTargets(t *testing.T) {
	for request, want := range map[string]string{
		"GET /a b HTTP/1.1": "/a%20b", "GET /old": "/old", "GET HTTP://a.test?q HTTP/1.1": "/?q", "GET http://a.test HTTP/2": "/",
		"OPTIONS * HTTP/1.0": "", "CONNECT a.test:443 HTTP/1.1": "", `\x16\x03\x01`: "", "-": "", "": "",
	} {
		got := "no entry"
		line := `192.0.2.1 - - [02/Jan/2027:10:12:24 +0000] "` + request + `" 400 5 "-" "-"`
		if _, err := read(line, Fields{}, func(e *Entry) { got = e.Target() }); got != want || err != nil {
			t.Errorf("%s gives %q and %v, want %q", request, got, err, want)
		}
	}
}

func TestMappedFields(t *testing.T) {
	fields, err := ParseFields("time=at, Client=ip,status=code,method=req.verb,target=req.url,agent=req.ua,")
	if err != nil {
		t.Fatal(err)
	}
	checkRequests(t, "own keys", sample(t, "own-keys.log"), fields, wantRequests())

	if fields, err = ParseFields("client=real-ip"); err != nil {
		t.Fatal(err)
	}
	checkRequests(t, "one column", strings.ReplaceAll(sample(t, "formats/iis.log"), "c-ip", "Real-IP"), fields, wantRequests())

	for text, want := range map[string]string{"ts": "maps no field", "ua=agent": `"ua" is not a field`, "id=a,id=b": "id is mapped twice"} {
		if _, err := ParseFields(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestALogWithNoUserAgentsSaysHowToTurnThemOn(t *testing.T) {
	for log, want := range map[string]string{
		sample(t, "refused/no-agents-apache.log"):                                       "CustomLog",
		sample(t, "refused/no-agents-traefik-text.log"):                                 "User-Agent=keep",
		sample(t, "refused/no-agents-traefik-json.log"):                                 "User-Agent=keep",
		strings.ReplaceAll(sample(t, "formats/iis.log"), "User-Agent", "Cookie"):        "IIS Manager",
		strings.ReplaceAll(sample(t, "formats/nginx-json.log"), "http_user_agent", "x"): "log_format",
	} {
		_, err := read(log, Fields{}, func(*Entry) {})
		if problem, ok := errors.AsType[*NoAgentsError](err); !ok || !strings.Contains(problem.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFileThatIsNoLogSaysWhatItIs(t *testing.T) {
	for file, want := range map[string]string{
		sample(t, "refused/error-nginx.log"):                             "error log",
		sample(t, "refused/error-apache.log"):                            "error log",
		sample(t, "own-keys.log"):                                        "map the fields",
		strings.ReplaceAll(sample(t, "formats/iis.log"), "#Fields", "#"): "#Fields",
		"PK\x03\x04\x14":                                                 "unpack it",
		"User-agent: *\nDisallow: /\n":                                   "a web server's or CDN's own file",
	} {
		_, err := read(file, Fields{}, func(*Entry) {})
		if problem, ok := errors.AsType[*NotLogError](err); !ok || !strings.Contains(problem.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTimesAsJSONLogsWriteThem(t *testing.T) {
	for _, written := range []string{
		`1798912420`, `1.798912420e+09`, `"1798912420250"`, `1798912420000005`, `1798912420000000005`,
		`"2027-01-02T18:53:40.9+01:00"`, `"2027-01-02T12:53:40-0500"`, `"2027-01-02 17:53:40"`, `"03/Jan/2027:06:53:40 +1300"`,
	} {
		log := `{"time":` + written + `,"remote_addr":"127.0.0.1","request":"HEAD /abs?x HTTP/2.0","status":200.0,"user_agent":"Bot"}`
		checkRequests(t, written, log, Fields{}, []string{wantRequests()[1] + "Bot"})
	}
}
