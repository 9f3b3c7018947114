// Package browser finds a Chromium, Chrome or Edge on this machine and runs it
// without a window or a network, to open local pages.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"
)

// ErrMissing means that no browser is installed where [Find] looks.
var ErrMissing = errors.New("no Chromium, Chrome or Edge was found on PATH")

// Find returns the path of a browser.
func Find() (string, error) {
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge",
		// The macOS and Windows installers leave PATH alone.
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
		`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrMissing
}

// Start launches a browser and returns a chromedp context for its first tab.
// The caller ends the browser with stop. It keeps its sandbox unless it is run
// as root, where it cannot have one.
func Start(ctx context.Context) (tab context.Context, stop context.CancelFunc, err error) {
	path, err := Find()
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path),
		chromedp.Flag("disable-component-update", true),
		// Some background services ignore the flags that switch them off.
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	allocator, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	tab, closeTab := chromedp.NewContext(allocator)
	stop = func() { closeTab(); stopBrowser() }
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, fmt.Errorf("starting %s: %w", path, err)
	}
	return tab, stop, nil
}

// FileURL returns the address at which a browser opens a local file.
func FileURL(path string) (string, error) {
	path, err := filepath.Abs(path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return address.String(), err
}
