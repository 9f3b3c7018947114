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
	root, err := os.OpenRoot(filepath.Join(dir, "site"))
	if err != nil {
		t.Fatal(err)
	}
	client := New(t.Context(), Options{Site: home, LiveURL: weburl.Restore(home + "/docs/"), Folder: root})
	defer client.Close()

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
