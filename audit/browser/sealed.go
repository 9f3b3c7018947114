package browser

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/chromedp/chromedp"
)

// ErrNoSandbox means that the browser cannot confine a page's scripts here, as in most containers.
var ErrNoSandbox = errors.New("the browser has no sandbox on this machine")

const profilePrefix = "robotaudit-browser-"

// A Sealed browser runs other people's scripts. It has no network, so a page gets only what is handed to it.
type Sealed struct {
	context.Context // of its first tab

	stop    context.CancelFunc
	profile string
}

// StartSealed launches a browser, in its sandbox unless noSandbox is set. The caller closes it.
func StartSealed(ctx context.Context, noSandbox bool) (*Sealed, error) {
	path, err := find(slices.Concat(headlessShells(), fullBrowsers()))
	if err != nil {
		return nil, err
	}
	return startConfined(ctx, path, noSandbox, seal())
}

// seal closes every way out that request interception does not see.
func seal() []chromedp.ExecAllocatorOption {
	const noUDP = "disable_non_proxied_udp"
	return append(offline("MAP * ~NOTFOUND"),
		chromedp.Flag("webrtc-ip-handling-policy", noUDP), chromedp.Flag("force-webrtc-ip-handling-policy", noUDP), // the second is the headless shell's
		chromedp.Flag("disable-popup-blocking", false), chromedp.Flag("block-new-web-contents", true))
}

func startConfined(ctx context.Context, path string, noSandbox bool, network []chromedp.ExecAllocatorOption) (_ *Sealed, err error) {
	s := &Sealed{}
	var user []chromedp.ExecAllocatorOption
	if s.profile, user, err = newProfile(); err != nil {
		return nil, err
	}
	s.Context, s.stop, err = launch(ctx, path, slices.Concat(user, network, []chromedp.ExecAllocatorOption{
		chromedp.UserDataDir(s.profile), chromedp.Flag("no-sandbox", noSandbox), chromedp.Flag("js-flags", "--max-old-space-size=256"),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-software-rasterizer", true), chromedp.Flag("deny-permission-prompts", true),
		// Each page would otherwise leave a frozen copy of itself, or get a new frame of its own.
		chromedp.Flag("disable-features", "Translate,BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess"),
	}))
	if err == nil {
		return s, nil
	}
	if !noSandbox && strings.Contains(strings.ToLower(err.Error()), "sandbox") { // the browser's own words are all there is to go by
		err = ErrNoSandbox
	}
	return nil, errors.Join(err, os.RemoveAll(s.profile))
}

// Close ends the browser, and removes its files.
func (s *Sealed) Close() error {
	ctx, cancel := context.WithTimeout(s, 2*time.Second)
	defer cancel()
	_ = chromedp.Cancel(ctx) // asks it to exit, so that it writes no more; stop kills one that does not
	s.stop()
	_, err := backoff.Retry(context.Background(), func() (struct{}, error) { return struct{}{}, os.RemoveAll(s.profile) }, backoff.WithMaxTries(4))
	return err
}
