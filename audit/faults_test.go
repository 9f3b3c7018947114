package audit_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"robotaudit/audit"
	"robotaudit/audit/sitetest"
)

// seededSite has pages that link at random, some of them blocked and some only in a sitemap.
func seededSite(random *rand.Rand) pages {
	paths := slices.Concat(numbered("/p%d", 130), numbered("/x%d", 15))
	site := pages{"/robots.txt": blocksX, "/sitemap.xml": index("/a.xml", "/b.xml"), "/a.xml": sitetest.Sitemap(paths[:60]...), "/b.xml": sitetest.Sitemap(paths[110:]...)}
	for _, path := range append(paths, "/") {
		for range 3 {
			site[path] += sitetest.Links(paths[random.IntN(len(paths))])
		}
	}
	return site
}

// withFaults spoils the first request for a tenth of a site's addresses, robots.txt and a sitemap among them.
func withFaults(t *testing.T, site pages, random *rand.Rand) http.Handler {
	faults := []http.HandlerFunc{
		func(w http.ResponseWriter, _ *http.Request) { // a reset
			connection, _, err := http.NewResponseController(w).Hijack()
			if err != nil || connection.(*net.TCPConn).SetLinger(0) != nil || connection.Close() != nil {
				t.Error("the connection could not be reset")
			}
		},
		func(w http.ResponseWriter, r *http.Request) { cutShort(site[r.URL.Path][:12])(w, r) },
		func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
		func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
		func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, // a stall
	}
	paths := slices.Sorted(maps.Keys(site))
	random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	var due sync.Map
	first := random.IntN(len(faults))
	for n, path := range append(paths[:len(paths)/10], "/robots.txt", "/a.xml") {
		due.Store(path, faults[(first+n)%len(faults)])
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault, isDue := due.LoadAndDelete(r.URL.Path); isDue {
			fault.(http.HandlerFunc)(w, r)
		} else {
			site.ServeHTTP(w, r)
		}
	})
}

func TestPassingFaultsChangeNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			site := seededSite(random)
			clean := auditPages(t, site)
			faulty := auditPages(t, withFaults(t, site, random), with(func(request *audit.Request) { request.Fetch.Timeout = time.Second }))
			sitetest.Equal(t, rows(faulty), rows(clean))
			sitetest.Equal(t, faulty.Agents, clean.Agents)
			if faulty.Counts != clean.Counts || !faulty.Complete || clean.Counts.Fetched < 100 {
				t.Errorf("counts are %v, want %v; complete is %t", faulty.Counts, clean.Counts, faulty.Complete)
			}
		})
	}
}
