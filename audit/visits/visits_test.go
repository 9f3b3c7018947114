package visits_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"robotaudit/audit/site"
	"robotaudit/audit/sitetest"
	"robotaudit/audit/visits"
	"robotaudit/matcher/agents"
	"robotaudit/matcher/finding"
	"robotaudit/matcher/lists"
	"robotaudit/store"
)

const (
	home                  = "https://a.example"
	first      store.Date = 20_000
	blocksA               = "User-agent: *\nDisallow: /a\nDisallow: /robots\n"
	blocksBoth            = "User-agent: *\nDisallow: /b\nDisallow: /a\n"
)

func noon(day store.Date) store.Time {
	return store.Time{Time: (first + day).Start().Add(12 * time.Hour)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// daily returns a hit on each of some days.
func daily(from, to store.Date, crawler, url string, verification store.Verification, status int) (sums store.LogSums) {
	for day := from; day < to; day++ {
		sums.Days = append(sums.Days, store.LogDay{Day: first + day, LastLine: store.Time{Time: noon(day).Add(11 * time.Hour)}, Hits: 1})
		sums.Hits = append(sums.Hits, store.LogHit{Day: first + day, Crawler: crawler, URL: url, Verification: verification, Status: status, Hits: 1})
	}
	return sums
}

type audit struct {
	day     store.Date
	robots  string
	kind    store.Kind
	outcome store.Outcome
}

func judge(t *testing.T, audits []audit, logs ...store.LogSums) *visits.Visits {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), store.FileName))
	must(t, err)
	defer db.Close()
	var run store.Run
	for _, a := range audits {
		run, err = db.StartRun(t.Context(), store.Run{Kind: a.kind, Owner: store.User, StartURL: home + "/", Home: home, Started: noon(a.day)})
		must(t, err)
		writer := db.Writer(run.ID)
		must(t, writer.Write(store.Batch{Robots: []store.Robots{{Origin: home, Outcome: a.outcome, Body: []byte(a.robots)}}}))
		must(t, writer.Wait())
	}
	for _, sums := range logs {
		must(t, db.ImportLogs(t.Context(), func(i store.LogImport) error { return i.Add(t.Context(), sums) }))
	}
	audited, err := site.Load(t.Context(), db, run, site.Options{Catalogue: agents.Builtin()})
	must(t, err)
	v, err := visits.Load(t.Context(), db, audited)
	must(t, err)
	return v
}

func TestViolationsNeedTheFileOfTheirTime(t *testing.T) {
	v := judge(t, []audit{
		{2, blocksBoth, store.Staging, store.RobotsFound}, {3, blocksBoth, store.Live, store.RobotsSupplied},
		{10, blocksA, store.Live, store.RobotsFound}, {15, "", store.Live, store.RobotsUnreachable},
		{20, blocksBoth, store.Live, store.RobotsFound}, {30, blocksBoth, store.Live, store.RobotsFound},
	},
		daily(0, 40, "GPTBot", home+"/a", store.Verified, 200), daily(0, 40, "GPTBot", home+"/b", store.Unverifiable, 200),
		daily(0, 40, "GPTBot", home+"/robots.txt", store.Verified, 200), daily(0, 40, "GPTBot", home+"/a", store.Impostor, 200),
		daily(0, 40, "DuckAssistBot", home+"/b", store.Verified, 200), daily(0, 40, "ClaudeBot", "https://www.a.example/a", store.Verified, 200),
	)
	sitetest.Equal(t, lists.Map(v.Violations, func(v *visits.Violation) string {
		return fmt.Sprintf("%s, line %d, days %d to %d, %d verified", v.Crawler.Token, v.Rule.Line, v.First-first, v.Last-first, v.Verified)
	}), []string{
		"GPTBot, line 3, days 12 to 29, 18 verified",
		"GPTBot, line 2, days 22 to 29, 0 verified",
		"DuckAssistBot, line 2, days 24 to 29, 6 verified",
	})
	gpt := v.Crawler("GPTBot")
	sitetest.Equal(t, []int{gpt.Hits, gpt.Impostors, gpt.Violations, gpt.BlockedNow, gpt.Unjudged}, []int{160, 40, 26, 80, 66})
	sitetest.Equal(t, v.Edits, []store.Date{first + 20})
}

func TestAbsenceAndRefusal(t *testing.T) {
	audits := []audit{{40, blocksA, store.Live, store.RobotsFound}}
	everyDay := daily(0, 20, "GPTBot", home+"/", store.Verified, 200)
	unusual := func(logs ...store.LogSums) (tokens []string) {
		for _, a := range judge(t, audits, logs...).Absences() {
			if a.IsUnusual {
				tokens = append(tokens, a.Token)
			}
		}
		return tokens
	}
	regular, rare := daily(0, 16, "Googlebot", home+"/", store.Verified, 200), daily(9, 10, "bingbot", home+"/", store.Verified, 200)
	sitetest.Equal(t, unusual(everyDay, regular, rare, daily(16, 20, "Googlebot", home+"/", store.Impostor, 200)), []string{"Googlebot"})
	sitetest.Equal(t, unusual(regular, daily(30, 32, "GPTBot", home+"/", store.Verified, 200)), nil) // days with no log say nothing

	healthCheck := daily(0, 20, "Googlebot", home+"/", store.Unverifiable, 200)
	sitetest.Equal(t, unusual(append(slices.Repeat([]store.LogSums{regular}, 10), healthCheck)...), []string{"Googlebot"})

	refusals := judge(t, audits, regular, daily(16, 22, "Googlebot", home+"/", store.Verified, 429),
		daily(0, 22, "bingbot", home+"/", store.Verified, 200), daily(0, 22, "bingbot", home+"/.env", store.Unverifiable, 403),
		daily(0, 22, "GPTBot", home+"/a", store.Verified, 403), daily(0, 22, "Applebot", home+"/admin/", store.Verified, 403),
		daily(0, 10, "ClaudeBot", home+"/", store.Verified, 403),
	).Refusals()
	sitetest.Equal(t, lists.Map(refusals, func(r visits.Refusal) string { return fmt.Sprint(r.Crawler.Token, r.Refused, r.Hits, r.Severity()) }), []string{"Googlebot6 6 critical"})

	often := func(log store.LogSums) []store.LogSums { return slices.Repeat([]store.LogSums{log}, 30) }
	for name, logs := range map[string][]store.LogSums{
		"503 to 6 of 6 requests verified": append(often(regular), daily(16, 22, "Googlebot", home+"/robots.txt", store.Verified, 503)),
		"403 to 6 of 6 requests for pages, verified": append(often(daily(0, 22, "Googlebot", home+"/app.js", store.Verified, 200)),
			regular, daily(16, 22, "Googlebot", home+"/", store.Verified, 403)),
	} {
		refusals = judge(t, audits, logs...).Refusals()
		if len(refusals) != 1 || refusals[0].Severity() != finding.Critical || !strings.Contains(refusals[0].Sentence(), name) {
			t.Errorf("got %v, want a critical one with %q", refusals, name)
		}
	}

	for _, status := range []int{401, 406, 444, 503} {
		refusals = judge(t, audits, daily(0, 5, "Googlebot", home+"/", store.Verified, 200), daily(5, 30, "Googlebot", home+"/robots.txt", store.Verified, status)).Refusals()
		sitetest.Equal(t, lists.Map(refusals, func(r visits.Refusal) visits.Answers { return r.Answers }), []visits.Answers{{Since: first + 5, Hits: 25, Refused: 25}})
	}
}
