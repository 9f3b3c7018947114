package render

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// The page's clock is virtual: it stands still while a request is open, and
// otherwise jumps to the next timer. So a page's seconds cost next to no time.
const (
	firstGrant = 5 * time.Second
	stepGrant  = 500 * time.Millisecond
	maxSteps   = 8
)

var errHung = errors.New("its scripts did not finish in time")

// render shows a page, reads it, and leaves the tab ready for the next.
func (t *tab) render(ctx context.Context, l *load) *Result {
	showing, abandon := context.WithCancelCause(t)
	defer abandon(nil)
	defer context.AfterFunc(ctx, func() { abandon(ctx.Err()) })()
	requesting, stopRequests := context.WithCancel(showing)
	defer stopRequests()
	go watchTime(showing, l, stopRequests, abandon)

	v := &visit{load: l, requesting: requesting, abandon: abandon}
	t.current.Store(v)
	t.pages++
	result, err := t.draw(showing, v)
	t.current.Store(nil)
	if err != nil {
		result = l.soFar()
		if result.Worst().Problem != store.NotRendered {
			result.Troubles = notRendered(cmp.Or(context.Cause(showing), err).Error())
		}
	} else if t.forget(showing, l.job.Address.Origin()) != nil {
		t.close() // the next page gets a new one
	}
	return result
}

// watchTime first fails the requests of a page that is out of time, which lets most finish with what they have.
func watchTime(ctx context.Context, l *load, stopRequests func(), abandon func(error)) {
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for started := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		over := time.Since(started) - l.allowance()
		if over > 0 {
			stopRequests()
		}
		if over > l.client.Timeout()/4 {
			abandon(errHung)
		}
	}
}

func (t *tab) draw(ctx context.Context, v *visit) (*Result, error) {
	if err := call(ctx, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{Policy: emulation.VirtualTimePolicyPause}); err != nil {
		return nil, err
	}
	t.clock = time.Now()
	opened, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: v.job.Address.String()})
	if err == nil && opened.ErrorText != "" {
		err = errors.New("the browser did not open it: " + opened.ErrorText)
	}
	if err != nil {
		return nil, err
	}
	if err := t.grant(ctx, firstGrant); err != nil {
		return nil, err
	}
	state, err := t.settle(ctx, v)
	if err != nil {
		return nil, err
	}
	if state.Elements > maxElements || state.Text > fetch.Page().MaxBytes {
		return nil, errors.New("its scripts made it larger than the limit")
	}
	result := v.soFar()
	result.Location, _ = weburl.Parse(state.Address) // none for about:blank and the like
	if result.DOM, err = readDOM(ctx); err == nil && v.job.WantsScreenshot() {
		result.Screenshot, err = t.screenshot(ctx)
	}
	return result, err
}

// grant lets some of the page's time pass.
func (t *tab) grant(ctx context.Context, length time.Duration) error {
	const tasksInARow = 1000 // after which the clock moves on, though the page is never idle
	err := call(ctx, emulation.SetVirtualTimePolicy, emulation.SetVirtualTimePolicyParams{
		Policy: emulation.VirtualTimePolicyPauseIfNetworkFetchesPending, Budget: new(float64(length.Milliseconds())), MaxVirtualTimeTaskStarvationCount: tasksInARow,
	})
	if err != nil {
		return err
	}
	select {
	case <-t.elapsed:
		t.clock = t.clock.Add(length)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// catchUp puts the page's time ahead of real time, which slow answers let pass it. Until then Chromium may draw no frame.
func (t *tab) catchUp(ctx context.Context) (err error) {
	const lead = time.Second
	for err == nil && time.Until(t.clock) < lead {
		err = t.grant(ctx, 2*lead-time.Until(t.clock))
	}
	return err
}

// A state is what tells whether a page is still changing.
type state struct {
	Address  string `json:"address"`
	Elements int    `json:"elements"`
	Text     int64  `json:"text"`
}

// afterFrame gives the state once a frame is drawn. Lazy content waits for one, and frames take real time.
const afterFrame = `new Promise(requestAnimationFrame).then(() => (
	{address: location.href, elements: document.getElementsByTagName("*").length, text: document.documentElement?.textContent.length ?? 0}))`

// settle goes by frames and requests, and not by the clock, so that a busy machine gives the same page.
func (t *tab) settle(ctx context.Context, v *visit) (now state, err error) {
	for step := range maxSteps {
		before := now
		if now, err = t.nextFrame(ctx); err != nil {
			return now, err
		}
		if isActive := v.takeActivity(); step > 0 && now.Elements == before.Elements && !isActive {
			break
		}
		if v.hasNewWorker.Swap(false) {
			time.Sleep(500 * time.Millisecond) // a worker keeps real time
		}
		if err := t.grant(ctx, stepGrant); err != nil {
			return now, err
		}
	}
	return now, nil
}

// nextFrame runs in a world of its own, where the page cannot have replaced what it calls.
func (t *tab) nextFrame(ctx context.Context) (now state, err error) {
	if err := t.catchUp(ctx); err != nil {
		return now, err
	}
	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: t.mainFrame, WorldName: fetch.Token})
	if err != nil {
		return now, err
	}
	answer, err := chromedp.Call(ctx, runtime.Evaluate, runtime.EvaluateParams{
		Expression: afterFrame, ContextID: world.ExecutionContextID, AwaitPromise: new(true), ReturnByValue: new(true),
	})
	if err != nil {
		return now, err
	}
	return now, json.Unmarshal(answer.Result.Value, &now)
}

// readDOM flattens shadow roots, as Googlebot does.
func readDOM(ctx context.Context) ([]byte, error) {
	document, err := chromedp.Call(ctx, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))})
	if err != nil {
		return nil, err
	}
	outer, err := chromedp.Call(ctx, dom.GetOuterHTML, dom.GetOuterHTMLParams{NodeID: document.Root.NodeID, IncludeShadowDOM: new(true)})
	return []byte(outer.OuterHTML), cmp.Or(err, call(ctx, dom.Disable, cdp.Empty{}))
}

// screenshot shows the first screen of a phone.
func (t *tab) screenshot(ctx context.Context) ([]byte, error) {
	const phoneHeight = 640
	if err := cmp.Or(resize(ctx, phoneHeight), t.grant(ctx, stepGrant), t.catchUp(ctx)); err != nil {
		return nil, err
	}
	shot, err := chromedp.Call(ctx, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: page.CaptureScreenshotFormatJpeg, Quality: new(int64(60))})
	return shot.Data, cmp.Or(err, resize(ctx, screenHeight))
}

// forget clears what the page left, as Googlebot keeps nothing from one page to the next. It leaves the page first, which may store more as it goes.
func (t *tab) forget(ctx context.Context, origin weburl.Origin) error {
	return cmp.Or(
		call(ctx, page.Navigate, page.NavigateParams{URL: "about:blank"}),
		t.grant(ctx, stepGrant),
		call(ctx, runtime.Evaluate, runtime.EvaluateParams{Expression: `window.name = ""`}),
		call(ctx, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: string(origin), StorageTypes: "all"}),
		call(ctx, network.ClearBrowserCookies, cdp.Empty{}))
}
