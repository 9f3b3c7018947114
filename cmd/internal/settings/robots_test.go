package settings

import (
	"os"
	"testing"
)

func TestABareHostIsAnAddressUnlessItMayBeAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("draft.new", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir("example.org", 0o777); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"example.com":           "https://example.com/robots.txt",
		"example.org":           "https://example.org/robots.txt",
		"example.com/draft.txt": "https://example.com/draft.txt",
		"http://robots.new":     "http://robots.new/robots.txt",
		"example.com/?bypass=x": "https://example.com/robots.txt",
		"example.com/?robots=1": "https://example.com/?robots=1",
		"draft.new":             "",
		"robots.live":           "",
		"draft.txt.new":         "",
		"missing.txt":           "",
		"./example.com":         "",
		"-":                     "",
	} {
		if source, err := ParseSource(typed); err != nil || source.Address.String() != want {
			t.Errorf("%q is at %q, %v; want %q", typed, source.Address, err, want)
		}
	}
}
