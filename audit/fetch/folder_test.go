package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"robotaudit/audit/weburl"
)

func folderClient(t *testing.T, dir, mount string) *Client {
	base := weburl.Restore(home + mount)
	folder, err := OpenFolder(dir, base)
	if err != nil {
		t.Fatal(err)
	}
	client := New(t.Context(), Options{Site: home, LiveURL: base, Folder: folder})
	t.Cleanup(func() { client.Close() })
	return client
}

func TestAFolderAnswersByItsOwnRules(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"_redirects": {Data: []byte("no rule\r\n/old/* /new/:splat\n/kept /new/a 302\n/forced /new/a 302!\n/alias/* /new/:splat 200\n" +
			"/loop/* http://www.site.test/loop/:splat 301!\n/self /self 301!\nhttp://www.site.test/* http://site.test/:splat 301!\n" +
			"/gone 410\n/de /new/a 301 Country=de\n/api/* https://api.example/:splat 200\n/new/* /404.html 404\n/* /index.html 200\n")},
		"_headers": {Data: []byte("https://:project.pages.dev/*\n  X-Robots-Tag: none\n/new/*\n  # X-Robots-Tag: none\n  x-robots-tag: noindex\n" +
			"/new/b.css\n  ! X-Robots-Tag\n/members/*\n  Basic-Auth: ann:word\n")},
		"index.html": {Data: []byte("home")}, "kept.html": {Data: []byte("kept")}, "forced.html": {Data: []byte("forced")},
		"new/a/index.html": {Data: []byte("a")}, "new/b.css": {Data: []byte("b")},
	})
	if err != nil {
		t.Fatal(err)
	}
	client := folderClient(t, dir, "/")
	for target, want := range map[string]string{
		"/old/b.css": "301 /new/b.css []", "/kept": "200 kept []", "/forced": "302 /new/a []", "/alias/a": "200 a []", "/alias/c": "404  []",
		"/gone": "410  []", "/de": "200 home []", "/new/a/": "200 a [noindex]", "/new/b.css": "200 b []", "/new/c": "404  [noindex]", "/any?a=b": "200 home []",
		"/loop/a": "301 /loop/a []", "/self": "301 /self []", "/members/a": "401  []",
	} {
		response := mustGet(t, client, home+target)
		if got := fmt.Sprint(response.Status, " ", cmp.Or(response.Location().Target(), string(response.Body)), " ", response.Header["X-Robots-Tag"]); got != want {
			t.Errorf("%q answers %q, want %q", target, got, want)
		}
	}
	if _, err := client.Get(t.Context(), weburl.Restore(home+"/api/a"), Page()); !errors.Is(err, errProxied) {
		t.Errorf("a proxied address gave %v", err)
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(target), Mode: os.ModeSymlink}
	}
	err := os.CopyFS(dir, fstest.MapFS{
		"secret.html":            {Data: []byte("secret")},
		"site/index.html":        {Data: []byte("home")},
		"site/about.html":        {Data: []byte("about")},
		"site/a b/index.html":    {Data: []byte("spaced")},
		"site/50%-off.html":      {Data: []byte("sale")},
		"site/saved.unheard-of":  {Data: []byte("<p>saved")},
		"site/binary.unheard-of": {Data: make([]byte, 1000)},
		"site/alias.html":        link("about.html"),
		"site/leak.html":         link("../secret.html"),
		"site/absolute.html":     link(filepath.Join(dir, "secret.html")),
		"site/up":                link(".."),
	})
	if err != nil {
		t.Fatal(err)
	}
	client := folderClient(t, filepath.Join(dir, "site"), "/docs/")

	for target, want := range map[string]string{
		"/": "200 home", "": "301 /docs/", "/about": "200 about", "/about.html?a=b": "200 about", "/alias.html": "200 about",
		"/a b/": "200 spaced", "/a b?c": "301 /docs/a%20b/?c", "/50%-off": "200 sale", "/saved.unheard-of": "200 <p>saved",
		"/missing": "404 ", "/leak.html": "404 ", "/absolute.html": "404 ", "/up/secret.html": "404 ", "/..%2Fsecret.html": "404 ", "/%00": "404 ",
	} {
		response := mustGet(t, client, home+"/docs"+target)
		if got := fmt.Sprint(response.Status, " ", cmp.Or(response.Location().Target(), string(response.Body))); got != want {
			t.Errorf("%q answers %q, want %q", target, got, want)
		}
	}
	if MayBeHTML(mustGet(t, client, home+"/docs/binary.unheard-of").Header) {
		t.Error("a download of an unknown kind is read as a page")
	}
	for _, outside := range []string{home + "/docs/../secret.html", home + "/docs/%2e%2e/secret.html", home + "/docsx", "http://other.test/docs/"} {
		if _, err := get(t, client, outside); !errors.Is(err, ErrOtherOrigin) {
			t.Errorf("%s gives %v", outside, err)
		}
	}
}
