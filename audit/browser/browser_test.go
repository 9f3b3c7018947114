package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"robotaudit/audit/browser"
	"robotaudit/audit/browsertest"
)

func TestOpensAFileWithAnAwkwardName(t *testing.T) {
	browsertest.Require(t)
	tab, stop, err := browser.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	path := filepath.Join(t.TempDir(), "café #1 100%.html")
	if err := os.WriteFile(path, []byte("<title>Found</title>"), 0o666); err != nil {
		t.Fatal(err)
	}
	address, err := browser.FileURL(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := chromedp.Do(tab, chromedp.Navigate(address)); err != nil {
		t.Fatal(err)
	}
	if title, err := chromedp.Run(tab, chromedp.Title()); title != "Found" {
		t.Errorf("title %q, error %v", title, err)
	}
}
