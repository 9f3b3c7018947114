package monitor

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"robotaudit/audit/sitetest"
	"robotaudit/store"
)

// The fixtures' site, which their runs and their state name.
const fixtureHost = "127.0.0.1:8730"

// fixtureWorld holds a folder that a release wrote: the demo site, with
// an audit and with open incidents after "Disallow: /shop/" was added.
func fixtureWorld(t *testing.T, fixture string) (w *world, normalRobots string) {
	const demo = "../../../testdata/demo"
	w = &world{t: t, pages: sitetest.Pages{}, config: filepath.Join(t.TempDir(), "sites.yaml")}
	read := func(path string) string {
		content, err := os.ReadFile(path)
		w.must(err)
		return strings.ReplaceAll(string(content), "https://oakandlinen.example", "http://"+fixtureHost)
	}
	w.must(filepath.WalkDir(demo+"/site", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			w.pages[strings.TrimSuffix(strings.TrimPrefix(path, demo+"/site"), "index.html")] = read(path)
		}
		return err
	}))
	normalRobots = w.pages["/robots.txt"]
	w.robots(normalRobots + "User-agent: *\nDisallow: /shop/\n")
	listener, err := net.Listen("tcp", fixtureHost)
	w.must(err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: w}}
	server.Start()
	t.Cleanup(server.Close)

	dir := filepath.Dir(w.config)
	w.must(os.CopyFS(filepath.Join(dir, "audits", "shop"), os.DirFS("../../../store/testdata")))
	w.must(os.Rename(filepath.Join(dir, "audits", "shop", fixture), filepath.Join(dir, "audits", "shop", store.FileName)))
	w.must(os.WriteFile(filepath.Join(dir, "clicks.csv"), []byte(read(demo+"/search-console.csv")), 0o666))
	w.write("sites: [{url: 'http://" + fixtureHost + "', name: shop, urls: clicks.csv}]")
	w.now = time.Date(2027, time.January, 2, 9, 0, 0, 0, time.UTC)
	return w, normalRobots
}

func openIncidents(outcome Outcome) (kinds []string) {
	for _, item := range outcome.Open {
		kinds = append(kinds, fmt.Sprint(item.Incident, " ", item.Kind))
	}
	return kinds
}

func TestAFolderOfFormat1GoesOnWhereItWas(t *testing.T) {
	w, normalRobots := fixtureWorld(t, "version1.db")
	quiet := w.expect(time.Minute)
	sitetest.Equal(t, openIncidents(quiet), []string{"1 sitemap-url-blocked", "2 asset-blocked", "3 newly-blocked", "4 ai-exposure-changed"})
	sitetest.Equal(t, []int{quiet.Counts.Pages, quiet.Counts.Blocked}, []int{25, 14})

	w.robots(normalRobots)
	w.expect(time.Minute, "recovery newly-blocked", "recovery ai-exposure-changed")
	crawled := w.expect(25 * time.Hour)
	sitetest.Equal(t, []int{crawled.Counts.Pages, crawled.Counts.Blocked}, []int{25, 8})
}

func TestAFolderOfFormat5GoesOnWhereItWas(t *testing.T) {
	w, normalRobots := fixtureWorld(t, "version5.db")
	w.now = time.Date(2027, time.January, 4, 23, 0, 0, 0, time.UTC)
	sitetest.Equal(t, openIncidents(w.expect(time.Minute)), []string{"1 sitemap-url-blocked", "2 asset-blocked", "3 newly-blocked"})
	w.robots(normalRobots)
	w.expect(time.Minute, "recovery newly-blocked")
}

func TestPreferencesOfFormat1AreStillWatched(t *testing.T) {
	w, _ := fixtureWorld(t, "version1.db")
	w.serve("/llms.txt", "# Oak and Linen")
	outcome := w.expect(25*time.Hour, "alert preferences-changed")
	sitetest.Equal(t, outcome.Messages[0].Items[0].Details[0].Summary, "llms.txt (A reading guide for AI is published): was not stated; now yes.")
}

func TestANewerStateIsRefused(t *testing.T) {
	if _, err := parseState(fmt.Appendf(nil, `{"format": %d}`, stateFormat+1)); !errors.Is(err, store.ErrNewer) {
		t.Errorf("got %v", err)
	}
}
