//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"robotaudit/audit/sitetest"
	"robotaudit/cmd/internal/fleet/fleettest"
	"robotaudit/store"
)

// sameAsOneMachine compares what was collected into "audits" with an audit of sites.yaml.
func (r *fleetRig) sameAsOneMachine(code int, names ...string) {
	r.Helper()
	r.run(code, "audit --config sites.yaml --out alone", "WORKER=alone")
	sitetest.Equal(r, r.read("audits", "index.csv"), r.read("alone", "index.csv"))
	for _, name := range names {
		for _, file := range []string{"summary.json", "urls.csv", "findings.csv", "blocked.csv"} {
			sitetest.Equal(r, r.read("audits", name, file), r.read("alone", name, file))
		}
		sitetest.Equal(r, r.runs("audits/"+name), []store.Ending{store.Finished})
	}
}

func TestFleetAuditsInSlicesThroughABucket(t *testing.T) {
	t.Parallel()
	r := newFleetRig(t, fleettest.StartBucket(t)+"/agency")
	long, short, down := serveChain(t, 40, 100*time.Millisecond), serveChain(t, 3, 0), serveChain(t, 1, 0)
	down.Close()
	r.write("list.txt", "/private/listed\n")
	r.write("draft.txt", "User-agent: *\nDisallow: /2\n")
	r.write("logo.svg", `<svg xmlns="http://www.w3.org/2000/svg"/>`)
	r.write("crawlers.csv", "token,core\nNewBot,true\n")
	r.write("sites.yaml", "catalog: crawlers.csv\nbrand: {name: Agency, logo: logo.svg}\ndefaults: {urls: list.txt}\nsites:\n"+
		long.entry("long")+long.entry("same-server", "include: /1")+short.entry("short", "robots: draft.txt")+down.entry("down"))

	r.holds(r.run(3, "fleet collect --config sites.yaml"), "has not been submitted")
	r.holds(r.run(0, "fleet submit --config sites.yaml --slice 2s"), "Queued 4 audit jobs.")
	r.holds(r.run(0, "fleet submit --config sites.yaml"), "Skipped 4 sites")
	r.holds(r.run(3, "fleet collect --config sites.yaml"), "has not ended yet")
	a, b := r.worker("a", 2), r.worker("b", 2)
	r.holds(r.run(3, "fleet status --wait"), "down: audit failed.")
	r.run(3, "fleet collect --config sites.yaml --databases")
	r.holds(a.log()+b.log(), "long: audit paused")
	r.holds(r.read("audits", "short", "report.html"), "data:image/svg")
	r.holds(r.read("audits", "short", "urls.csv"), "NewBot")
	sitetest.Equal(t, long.wasShared(), false)
	r.sameAsOneMachine(3, "long", "same-server", "short")

	r.holds(r.run(0, "fleet submit --config sites.yaml --site short"), "Queued 1 audit job.")
	r.run(3, "fleet collect --config sites.yaml --wait")
	sitetest.Equal(t, len(r.runs("audits/short")), 1) // the database here is left alone
	r.run(3, "fleet collect --config sites.yaml --databases")
	sitetest.Equal(t, len(r.runs("audits/short")), 2)

	r.holds(r.run(3, "fleet worker", "ROBOTAUDIT_S3_SECRET=wrong"), "check ROBOTAUDIT_S3_KEY")
	r.holds(r.run(3, "fleet status", "ROBOTAUDIT_DATABASE="+strings.Replace(r.postgres.URL, "@", "x@", 1)), "login was refused")
	r.holds(r.run(2, "fleet status", "ROBOTAUDIT_DATABASE="+r.postgres.URL+"x"), "cannot be read")
}

func TestFleetWorksThroughPgBouncer(t *testing.T) {
	t.Parallel()
	for _, connections := range []int{1, 3} {
		t.Run(fmt.Sprint(connections, " connections"), func(t *testing.T) {
			r := newFleetRig(t, t.TempDir())
			pooled := r.postgres.StartPooler(t, "transaction", connections)
			r.env = append(r.env, "ROBOTAUDIT_DATABASE="+pooled)
			workers := []fleetWorker{r.worker("a", 2), r.worker("b", 2), r.worker("c", 2)} // all find an empty database
			site := serveChain(t, 3, 0)
			r.write("list.txt", "/private/listed\n")
			r.write("sites.yaml", "sites:\n"+site.entry("one", "urls: list.txt")+site.entry("two"))
			r.run(0, "fleet submit --config sites.yaml")
			r.run(0, "fleet collect --config sites.yaml --wait --databases")
			sitetest.Equal(t, site.wasShared(), false)
			r.sameAsOneMachine(0, "one", "two")
			r.holds(r.check(1), "Open incident: Pages in your URL list are blocked")
			for _, w := range workers {
				r.until("a worker is ready", func() bool { return strings.Contains(w.log(), "ready") })
				sitetest.Equal(t, strings.Contains(w.log(), "trouble"), false)
			}

			r.run(1, "fleet status", "ROBOTAUDIT_DATABASE="+r.postgres.URL) // no lock was left behind
			r.holds(r.run(3, "fleet status", "ROBOTAUDIT_DATABASE="+strings.Replace(pooled, "@", "x@", 1)), "the password")
			r.holds(r.run(3, "fleet status", "ROBOTAUDIT_DATABASE="+r.postgres.StartPooler(t, "statement", 1)), "pool_mode")
		})
	}
}

func TestFleetOutlivesWorkersAndARestart(t *testing.T) {
	t.Parallel()
	storage := t.TempDir()
	r := newFleetRig(t, storage)
	var sites []*chainSite
	names, file := []string{"one", "two", "three"}, "sites:\n"
	for _, name := range names {
		sites = append(sites, serveChain(t, 30, 100*time.Millisecond))
		file += sites[len(sites)-1].entry(name)
	}
	r.write("sites.yaml", file)
	r.run(0, "fleet submit --config sites.yaml --slice 2s")
	inMidCrawl := func(name string) fleetWorker {
		worker := r.worker(name, 1)
		r.until(name+" crawls", func() bool { return sites[0].askedBy(name)+sites[1].askedBy(name)+sites[2].askedBy(name) > 3 })
		return worker
	}
	survivor := inMidCrawl("survivor")
	frozen := inMidCrawl("frozen")
	r.must(frozen.Process.Signal(syscall.SIGSTOP))
	r.must(inMidCrawl("killed").Process.Kill())
	r.postgres.Restart(t)
	r.run(0, "fleet status --wait")

	r.must(frozen.Process.Signal(syscall.SIGCONT))
	r.until("the frozen worker gives way", func() bool { return strings.Contains(frozen.log(), "another worker has taken over") })
	r.holds(survivor.log(), "three: audit done.")
	r.run(0, "fleet collect --config sites.yaml --databases")
	r.sameAsOneMachine(0, names...)

	r.run(0, "fleet submit --config sites.yaml")
	r.run(0, "fleet status --wait")
	r.until("old versions are swept", func() bool {
		versions, err := filepath.Glob(filepath.Join(storage, "*", "*"))
		r.must(err)
		return len(versions) == len(sites)
	})
}

func TestFleetHandsOverWhenAWorkerStops(t *testing.T) {
	t.Parallel()
	r := newFleetRig(t, t.TempDir())
	site := serveChain(t, 30, 100*time.Millisecond)
	r.write("sites.yaml", "sites:\n"+site.entry("site"))
	r.run(0, "fleet submit --config sites.yaml")
	leaving := r.worker("leaving", 2)
	r.until("the audit has begun", func() bool { return site.askedBy("leaving") > 5 })
	r.stop(leaving)
	r.holds(leaving.log(), "site: audit paused")

	r.worker("a", 1)
	r.worker("b", 1)
	r.run(0, "fleet collect --config sites.yaml --wait --databases")
	sitetest.Equal(t, r.runs("audits/site"), []store.Ending{store.Finished})
	sitetest.Equal(t, site.wasShared(), false)
}

func TestFleetKeepsMaxTimeAcrossSlices(t *testing.T) {
	t.Parallel()
	r := newFleetRig(t, t.TempDir())
	r.write("sites.yaml", "sites:\n"+serveChain(t, 1000, 50*time.Millisecond).entry("limited", "max_time: 5s")+
		serveChain(t, 3, 3*time.Second).entry("stuck"))
	r.run(0, "fleet submit --config sites.yaml --slice 2s")
	r.worker("a", 2)
	r.holds(r.run(3, "fleet collect --config sites.yaml --wait --databases"), "submit it with a longer --slice")
	sitetest.Equal(t, r.runs("audits/limited"), []store.Ending{store.OutOfTime})
}

func TestFleetAuditEndsDespitePagesThatAreAlwaysRefused(t *testing.T) {
	t.Parallel()
	r := newFleetRig(t, t.TempDir())
	pages := sitetest.Pages{"/robots.txt": "User-agent: *\nCrawl-delay: 1\n", "/": sitetest.Links("/no1", "/a", "/no2", "/b", "/no3", "/c", "/no4", "/d")}
	for _, path := range []string{"/a", "/b", "/c", "/d"} {
		pages[path] = sitetest.Links()
	}
	site := sitetest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if strings.HasPrefix(request.URL.Path, "/no") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		pages.ServeHTTP(w, request)
	}))
	r.write("sites.yaml", "sites:\n"+siteEntry("slow", site.URL))
	r.run(0, "fleet submit --config sites.yaml --slice 4s")
	worker := r.worker("a", 1)
	r.until("the audit ends", func() bool {
		return strings.Contains(worker.log(), "audit done") || strings.Contains(worker.log(), "audit failed")
	})
	r.holds(worker.log(), "audit paused")
	r.run(0, "fleet collect --config sites.yaml --databases")
	sitetest.Equal(t, r.runs("audits/slow"), []store.Ending{store.Finished})
}

func TestFleetStatusTellsWhenNoWorkerIsAlive(t *testing.T) {
	t.Parallel()
	r := newFleetRig(t, t.TempDir())
	r.holds(r.run(0, "fleet status"), "0 workers are alive.")
	leaving, killed := r.worker("leaving", 1), r.worker("killed", 1)
	r.until("both are alive", func() bool { return strings.Contains(r.run(0, "fleet status --format json"), `"workers": 2`) })
	r.stop(leaving)
	r.holds(r.run(0, "fleet status"), "1 worker is alive.")
	r.must(killed.Process.Kill())
	r.until("the other is missed", func() bool {
		time.Sleep(time.Second)
		return strings.Contains(r.run(0, "fleet status"), "0 workers")
	})

	r.write("sites.yaml", "sites:\n"+serveChain(t, 1, 0).entry("site"))
	r.run(0, "fleet submit --config sites.yaml")
	r.holds(r.run(3, "fleet status"), "no worker is alive")
	r.holds(r.run(3, "fleet status --format csv"), "site,audit,waiting,")
}

func TestFleetCollectKeepsADatabaseWithItsOwnRuns(t *testing.T) {
	t.Parallel()
	r := newFleetRig(t, t.TempDir())
	r.write("sites.yaml", "sites:\n"+serveChain(t, 3, 0).entry("site", "crawl_every: 1s", "keep_crawls: 2"))
	r.worker("a", 1)
	crawlAndCollect := func() string {
		for range 2 {
			time.Sleep(time.Second) // until a crawl is due
			r.check(0)
		}
		return r.run(0, "fleet collect --config sites.yaml --databases")
	}
	crawlAndCollect()
	r.lacks(crawlAndCollect(), "kept") // though the fleet has pruned all the copy's runs
	sitetest.Equal(t, len(r.runs("audits/site")), 2)

	r.run(0, "audit --config sites.yaml", "WORKER=alone")
	r.must(os.Remove(filepath.Join(r.dir, "audits", "site", "report.html")))
	r.holds(crawlAndCollect(), "it has runs that the fleet does not: to get the fleet's, move it away")
	sitetest.Equal(t, len(r.runs("audits/site")), 3)
	r.holds(r.read("audits", "site", "report.html"), "<html")
}
