package logcount_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"robotaudit/audit/logcount"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/verify"
	"robotaudit/audit/weburl"
	"robotaudit/matcher"
	"robotaudit/matcher/agents"
	"robotaudit/store"
)

// imports are one site's, each by a counter of its own.
type imports struct {
	options logcount.Options
	pieces  [][]byte
	sums    map[string]int
}

func optionsFor(t *testing.T) logcount.Options {
	known := agents.Builtin()
	verifier, err := verify.New(verify.Options{Catalogue: known, Folder: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return logcount.Options{
		Catalogue: known, Proxies: verify.NewProxies(nil), Verifier: verifier, Progress: func(int) {},
		Site: logcount.Site{Scope: weburl.Scope{Start: "https://a.example", Home: "https://a.example"}, Hosts: []string{"web1"}},
	}
}

func (i *imports) take(sums store.LogSums) error {
	for _, hit := range sums.Hits {
		i.sums[hit.Crawler+" "+hit.URL] += hit.Hits
	}
	for _, referral := range sums.Referrals {
		i.sums[referral.Assistant+" "+referral.Section] += referral.Visits
	}
	for _, bot := range sums.UnknownBots {
		i.sums[bot.Name] += bot.Hits
	}
	return nil
}

func (i *imports) add(t rapid.TB, files ...[]string) {
	if i.sums == nil {
		i.sums = map[string]int{}
	}
	counter, err := logcount.New(i.options, i.pieces, i.take)
	for _, lines := range files {
		if err == nil {
			_, err = counter.Read(context.Background(), strings.NewReader(strings.Join(lines, "")))
		}
	}
	var pieces [][]byte
	if err == nil {
		pieces, err = counter.Finish(context.Background())
	}
	if err != nil {
		t.Fatalf("%v", err)
	}
	i.pieces = append(i.pieces, pieces...)
}

func lineOf(second int, request, referrer, agent string) string {
	when := time.Unix(1_800_000_000+int64(second), 0).UTC().Format("02/Jan/2006:15:04:05 -0700")
	return fmt.Sprintf("203.0.113.9 - - [%s] \"%s HTTP/1.1\" 200 5 %q %q\n", when, request, referrer, agent)
}

// TestCuttingAndRotating holds for files that begin and end between requests of different seconds.
func TestCuttingAndRotating(t *testing.T) {
	options := optionsFor(t)
	rapid.Check(t, func(t *rapid.T) {
		// The lines come in threes, of which two are identical.
		threes, jumpEvery := rapid.SampledFrom([]int{2, 10, 100, 700}).Draw(t, "threes"), rapid.IntRange(1, 2000).Draw(t, "jumpEvery")
		var log []string
		for i := range threes {
			second := i + i/jumpEvery*7200
			twin := lineOf(second, fmt.Sprint("GET /twin/", i), "-", "Googlebot")
			log = append(log, twin, lineOf(second, fmt.Sprint("GET /", i), "-", "GPTBot"), twin)
		}
		place := func(from, to int) int { return 3 * rapid.IntRange(from/3, to/3).Draw(t, "place") }

		whole, inParts := imports{options: options}, imports{options: options}
		whole.add(t, log)
		var rotated [][]string // newest first
		start, end := 0, 0     // of the file that is being written
		for step := 0; end < len(log); step++ {
			earlierEnd := end
			if end = place(end+3, len(log)); step == 6 {
				end = len(log)
			}
			current := log[start:end]
			switch rapid.IntRange(0, 4).Draw(t, "how") {
			case 0: // the folder
				inParts.add(t, append([][]string{current}, rotated...)...)
			case 1: // an export that reaches back some way
				inParts.add(t, log[place(0, earlierEnd):end])
			case 2: // the file, and an older copy of it
				inParts.add(t, current, log[:place(0, end)])
			default:
				inParts.add(t, current)
			}
			if rapid.Bool().Draw(t, "rotates") {
				rotated, start = append([][]string{current}, rotated...), end
			}
		}
		inParts.add(t, log)
		if diff := cmp.Diff(whole.sums, inParts.sums); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestRepeats(t *testing.T) {
	options := optionsFor(t)
	run := func(from, to int) (lines []string) {
		for second := from; second < to; second++ {
			lines = append(lines, lineOf(second, "GET /", "-", "Googlebot"))
		}
		return lines
	}
	join := slices.Concat[[]string]
	same := run(0, 1)
	for name, c := range map[string]struct {
		files [][]string
		want  int
	}{
		"identical lines, growing":       {[][]string{same, join(same, same), join(same, same, same, same)}, 4},
		"identical lines, rotated":       {[][]string{join(run(-5, 0), same, same), join(same, same, run(1, 6))}, 14},
		"two servers with lines alike":   {[][]string{join(run(0, 3), run(10, 15), run(20, 23)), join(run(3, 6), run(10, 15), run(23, 26))}, 22},
		"the later part first":           {[][]string{run(50, 150), run(0, 100)}, 150},
		"from the middle of a long file": {[][]string{run(0, 3000), run(1001, 1999)}, 3000},
		"joined, newest first":           {[][]string{join(run(9000, 9100), run(0, 700)), join(run(20000, 20010), run(9000, 9900), run(0, 700))}, 1610},
	} {
		site := imports{options: options}
		for _, file := range c.files {
			site.add(t, file)
		}
		if got := site.sums["Googlebot https://a.example/"]; got != c.want {
			t.Errorf("%s: %d hits, want %d", name, got, c.want)
		}
	}
}

func TestWhatIsKept(t *testing.T) {
	const browser = "Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120"
	site := imports{options: optionsFor(t)}
	site.add(t, []string{
		lineOf(0, "GET /reset?token=s3cret&to=ann%40mail.example&from=203.0.113.9&page=2", "-", "ChatGPT-User/1.0"),
		lineOf(0, "GET /whois/2001:db8::1/logo@2x.png", "-", "ChatGPT-User/1.0"),
		lineOf(0, "GET /factory-reset/how-to-reset-your-router-in-2027", "-", "GPTBot"),
		lineOf(0, "GET http://www.a.example/x", "-", "GPTBot"),
		lineOf(0, "GET http://web1/x", "-", "GPTBot"),
		lineOf(0, "GET http://b.example/x", "-", "GPTBot"),
		lineOf(0, "OPTIONS *", "-", "GPTBot"),
		lineOf(0, "GET /blog/a?ann@mail.example", "https://www.perplexity.ai/search/private", browser),
		lineOf(0, "GET /?utm_source=chatgpt.com", "-", browser),
		lineOf(0, "GET /?utm_source=chatgpt.com", "https://a.example/", browser),
		lineOf(0, "GET /style.css", "https://chatgpt.com/", browser),
		lineOf(0, "POST /form", "https://chatgpt.com/", browser),
		lineOf(0, "GET /", "https://chatgpt.com.evil.example/", browser),
		lineOf(0, "GET /", "https://chatgpt.com/", "Mozilla/5.0 (compatible; NewBot/1.0; ann@mail.example; 203.0.113.9)"),
		lineOf(0, "GET /", "-", "Tiny Reader/1.0 (+http://203.0.113.9/)"),
	})
	sitetest.Equal(t, site.sums, map[string]int{
		"ChatGPT-User https://a.example/reset?token=REDACTED&to=REDACTED&from=REDACTED&page=2": 1,
		"ChatGPT-User https://a.example/whois/REDACTED/logo@2x.png":                            1,
		"GPTBot https://www.a.example/x":                                                       1, "GPTBot https://a.example/x": 1,
		"GPTBot https://a.example/factory-reset/how-to-reset-your-router-in-2027": 1,
		"Perplexity /blog/": 1, "ChatGPT /": 1, "NewBot": 1, "Tiny Reader": 1,
	})
}

func TestRedactingHidesSecretsAndKeepsTheVerdict(t *testing.T) {
	options := optionsFor(t)
	options.Robots = []byte("User-agent: *\nDisallow: /docs/\nAllow: /docs/4.2\nDisallow: /*?key=old$\nDisallow: /x/*RED")
	rules := matcher.Parse(options.Robots).Select(matcher.Crawler{Token: "GPTBot"}).Compile()
	for _, target := range []string{
		"/reset-password/s3cret6c5b4a39281706f5e4", "/accounts/reset/MQ/bz1x-s3cret6c5b4a39281706f5e4/", "/f?X-Amz-Credential=s3cret",
		"/Account/ResetPassword/s3cret6C5B4A39281706F5E4",
		"/docs/4.2.1.7/intro", "/docs/5.2.1.7/intro", "/a?key=old", "/a?key=s3cret", "/x/a?token=s3cret", "/a;jsessionid=s3cret/b", "/(S(s3cret))/a.aspx",
		"/a?next=%2Freset%3Ftoken%3Ds3cret", "/a?next=/reset?token=s3cret", "/a?user%5Bpassword%5D=s3cret", "/a?u=https://bob:s3cret@h/", "/v/eyJhbGciOiJIUzI1.s3cret.x",
	} {
		site := imports{options: options}
		site.add(t, []string{lineOf(0, "GET "+target, "-", "GPTBot")})
		kept := strings.TrimPrefix(strings.Join(slices.Collect(maps.Keys(site.sums)), ""), "GPTBot https://a.example")
		if kept == "" || strings.Contains(kept, "s3cret") || strings.Contains(kept, ".1.7") || rules.Decide(kept).Rule != rules.Decide(target).Rule {
			t.Errorf("%s is kept as %s", target, kept)
		}
	}
}

func TestAProxyIsToldFromAScanner(t *testing.T) {
	const suspect, google = "203.0.113.9", "192.0.2.1"
	options, ranges := optionsFor(t), t.TempDir()
	for _, token := range []string{"Googlebot", "GPTBot"} {
		list := `{"creationTime": "2027-01-15", "prefixes": [{"ipv4Prefix": "192.0.2.0/24"}]}`
		if err := os.WriteFile(filepath.Join(ranges, token+".json"), []byte(list), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var err error
	if options.Verifier, err = verify.New(verify.Options{Catalogue: options.Catalogue, Folder: ranges}); err != nil {
		t.Fatal(err)
	}
	requests := func(n int, address, agent, status string) (log string) { // "#" is each one's number
		for i := range n {
			log += strings.NewReplacer(suspect, strings.ReplaceAll(address, "#", fmt.Sprint(i+1)), " 200 ", " "+status+" ").
				Replace(lineOf(i, "GET /", "-", strings.ReplaceAll(agent, "#", fmt.Sprint(i))))
		}
		return log
	}
	claims, browsers := requests(3, suspect, "Googlebot", "200")+requests(3, suspect, "GPTBot", "200"), requests(20, suspect, "Firefox/#", "200")
	for name, c := range map[string]struct {
		rest                    string
		impostors, unverifiable int
	}{
		"a proxy":                      {browsers, 0, 6},
		"one of several":               {browsers + requests(30, "203.0.113.10", "Firefox/#", "200") + requests(30, "203.0.113.11", "Firefox/#", "200"), 0, 6},
		"beside a health check":        {browsers + requests(99, "10.0.0.1", "HealthChecker", "200"), 0, 6},
		"a scanner that goes round it": {browsers + requests(2, "198.51.100.1", "Googlebot", "200"), 2, 6},
		"a scanner alone":              {"", 6, 0},
		"with one browser's name":      {requests(99, suspect, "Firefox", "200"), 6, 0},
		"that is seldom served":        {browsers + requests(99, suspect, "Firefox/#", "404"), 6, 0},
		"among more visitors":          {browsers + requests(30, "198.51.100.#", "Firefox", "200"), 6, 0},
		"beside the real crawler":      {browsers + requests(1, google, "Googlebot", "200"), 6, 0},
	} {
		hits := map[store.Verification]int{}
		counter, err := logcount.New(options, nil, func(sums store.LogSums) error {
			for _, hit := range sums.Hits {
				hits[hit.Verification] += hit.Hits
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		_, readErr := counter.Read(t.Context(), strings.NewReader(claims+c.rest))
		_, err = counter.Finish(t.Context())
		if readErr != nil || err != nil || hits[store.Impostor] != c.impostors || hits[store.Unverifiable] != c.unverifiable {
			t.Errorf("%s: %v (%v, %v)", name, hits, readErr, err)
		}
	}
}
