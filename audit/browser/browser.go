// Package browser finds a Chromium, Chrome or Edge on this machine, and runs it without a window or a network.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

// Variable names the environment variable that chooses the browser.
const Variable = "ROBOTAUDIT_BROWSER"

// ErrMissing means that no browser is installed where [Find] looks.
var ErrMissing = errors.New("no Chromium, Chrome or Edge was found")

// Find returns the path of a browser.
func Find() (string, error) { return find(slices.Concat(fullBrowsers(), headlessShells())) }

func fullBrowsers() []string {
	return []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge",
		// The macOS and Windows installers leave PATH alone.
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
		`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
	}
}

// headlessShells render a page in half the time and memory.
func headlessShells() []string { return []string{"chromium-headless-shell", "chrome-headless-shell"} }

func find(names []string) (string, error) {
	where := "on PATH"
	if chosen := os.Getenv(Variable); chosen != "" {
		names, where = []string{chosen}, "at "+Variable
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w %s", ErrMissing, where)
}

// Start launches a browser for our own pages, and returns a chromedp context for its first tab.
// The caller ends the browser with stop. It keeps its sandbox unless it is run as root.
func Start(ctx context.Context) (tab context.Context, stop context.CancelFunc, err error) {
	path, err := Find()
	if err != nil {
		return nil, nil, err
	}
	return launch(ctx, path, offline("MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
}

// offline lets no host name resolve but those that the rules spare. They bind bare addresses too.
func offline(rules string) []chromedp.ExecAllocatorOption {
	return []chromedp.ExecAllocatorOption{chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", rules)}
}

// launch talks to the browser through a pipe, and the browser exits when that closes. So it cannot outlive us.
func launch(ctx context.Context, path string, options []chromedp.ExecAllocatorOption) (tab context.Context, stop context.CancelFunc, err error) {
	own := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.Flag("disable-component-update", true)}
	allocator, stopBrowser := chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], own, options)...)
	// chromedp logs the events that it does not know, which are no concern of the user's.
	tab, closeTab := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	stop = func() { closeTab(); stopBrowser() }
	defer time.AfterFunc(time.Minute, stopBrowser).Stop() // a deadline on the context would end the browser later too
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
