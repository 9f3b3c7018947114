package render

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"robotaudit/store"
)

// Googlebot renders as a phone whose screen is tall enough for lazy content to load, and never scrolls.
const (
	screenWidth, screenHeight = 412, 10_000
	// Only scripts see this. Requests go out under our own name.
	userAgent = "Mozilla/5.0 (Linux; Android 6.0.1; Nexus 5X Build/MMB29P) AppleWebKit/537.36 (KHTML, like Gecko) " +
		"Chrome/140.0.0.0 Mobile Safari/537.36 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
)

// reportSockets tells us of each WebSocket, which no intercepted request does.
const reportSockets = `{
	const report = ` + socketBinding + `;
	WebSocket = new Proxy(WebSocket, {construct: (...call) => (report(""), Reflect.construct(...call))});
}`

const socketBinding = "robotauditSawSocket"

// A tab renders one page after another. It has cookies and storage of its own.
type tab struct {
	context.Context
	close     context.CancelFunc
	mainFrame cdp.FrameID
	pages     int
	clock     time.Time     // how far the page's virtual time has got
	elapsed   chan struct{} // gets a value when a grant of virtual time is used up
	current   atomic.Pointer[visit]
}

// A visit is the page that a tab shows.
type visit struct {
	*load
	requesting   context.Context // ends before the page's own time does
	abandon      context.CancelCauseFunc
	hasNewWorker atomic.Bool
}

// call runs a command whose result is of no use.
func call[P, R any](ctx context.Context, command cdp.Command[P, R], params P) error {
	_, err := chromedp.Call(ctx, command, params)
	return err
}

func openTab(parent context.Context) (*tab, error) {
	t := &tab{elapsed: make(chan struct{}, 1)}
	t.Context, t.close = chromedp.NewContext(parent, chromedp.WithNewBrowserContext())
	defer time.AfterFunc(time.Minute, t.close).Stop()
	if err := t.setUp(); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *tab) setUp() error {
	if err := chromedp.Listen(t, t.takeEvent); err != nil {
		return err
	}
	opened := chromedp.FromContext(t)
	t.mainFrame = cdp.FrameID(opened.Target.TargetID)
	_, err := chromedp.CallBrowser(t, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: opened.BrowserContextID,
	})
	return cmp.Or(err,
		// chromedp turns these on, and their events would be most of the work.
		call(t, css.Disable, cdp.Empty{}), call(t, dom.Disable, cdp.Empty{}), call(t, log.Disable, cdp.Empty{}), call(t, network.Disable, cdp.Empty{}),
		call(t, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{}),
		call(t, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: userAgent, AcceptLanguage: "en-US"}),
		call(t, runtime.AddBinding, runtime.AddBindingParams{Name: socketBinding}),
		call(t, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: reportSockets}),
		resize(t, screenHeight), call(t, intercept.Enable, intercept.EnableParams{}))
}

func resize(ctx context.Context, height int64) error {
	return call(ctx, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: screenWidth, Height: height, DeviceScaleFactor: 1, Mobile: true})
}

// takeEvent runs in the loop that reads the browser's messages, so it may not wait for the browser.
func (t *tab) takeEvent(event any) {
	v := t.current.Load()
	switch event := event.(type) {
	case *intercept.EventRequestPaused:
		if v != nil {
			v.opened(1)
		}
		go t.answer(v, event)
	case *page.EventJavascriptDialogOpening:
		go t.dismiss(event.Type)
	case *target.EventAttachedToTarget:
		if v != nil && event.TargetInfo.Type == "worker" {
			v.hasNewWorker.Store(true)
		}
	case *emulation.EventVirtualTimeBudgetExpired:
		select {
		case t.elapsed <- struct{}{}:
		default:
		}
	case *runtime.EventExceptionThrown:
		if v != nil {
			v.threw(event.ExceptionDetails)
		}
	case *runtime.EventBindingCalled:
		if v != nil {
			v.noteProblem(store.ScriptFailed, "it waits for a WebSocket, which Googlebot never opens")
		}
	case *inspector.EventTargetCrashed:
		if v != nil {
			v.abandon(errors.New("it crashed the browser's tab, as by running out of memory"))
		}
	}
}

// dismiss closes a dialog, which freezes the page until then.
func (t *tab) dismiss(kind page.DialogType) {
	_ = call(t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: kind == page.DialogTypeBeforeunload}) // or the page runs out of time
}
