// Package render runs a page's scripts as Googlebot does. The browser has no
// network: each of its requests is judged here, and made through our HTTP stack.
package render

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"robotaudit/audit/browser"
	"robotaudit/audit/fetch"
	"robotaudit/audit/weburl"
	"robotaudit/store"
)

// Limits on one page. docs/limits.md explains them.
const (
	MaxRequests = 400  // for scripts, styles and data
	maxHosts    = 40   // that those go to
	maxFiles    = 3000 // of any kind, images included
	maxElements = 200_000
	maxWait     = 3 * time.Minute // however slowly the site asks to be crawled
)

// A Mode says which pages are rendered.
type Mode uint8

// The modes.
const (
	Off      Mode = iota
	Auto          // a sample of each template, and all of those whose scripts matter
	Thorough      // every page with scripts, within the limit of Auto
	All
)

// Options say whether and how to render.
type Options struct {
	Mode      Mode
	AllowPost []string // patterns, as in robots.txt
	NoSandbox bool
	Turns     Turns // nil for a site that is audited alone
}

// Turns are shared by sites that are audited at once, so that few have a browser at a time.
type Turns chan struct{}

// NewTurns allows as many browsers as the machine can keep busy.
func NewTurns() Turns { return make(Turns, max(2, runtime.GOMAXPROCS(0)/3)) }

// ErrBlocked is how a [Job] refuses a request that robots.txt forbids Googlebot.
var ErrBlocked = errors.New("it is blocked by robots.txt")

// A Job is one rendering of a page.
type Job struct {
	Address weburl.URL
	// Permit returns why a request is not to be made: [ErrBlocked], or a reason of our own. Any goroutine may call it.
	Permit          func(ctx context.Context, address weburl.URL) error
	WantsScreenshot func() bool // is asked once the page is finished
}

// A Result is what came of a job.
type Result struct {
	Document *fetch.Response // as it was served; nil if it was not
	DOM      []byte          // as HTML; nil unless the page was finished
	Location weburl.URL      // the address that it ended with, which a router may have changed
	Redirect weburl.URL      // the other page that it tried to load
	Requests []Request       // each once, in order of address

	Troubles   []Trouble // the worst first, and of equals the same one in every run
	Screenshot []byte    // JPEG
}

// A Trouble is one thing that went wrong. A page may do well despite it.
type Trouble struct {
	Problem store.Problem
	Detail  string
}

// Worst returns the first trouble, or the zero Trouble.
func (r *Result) Worst() Trouble {
	if len(r.Troubles) == 0 {
		return Trouble{}
	}
	return r.Troubles[0]
}

func notRendered(why string) []Trouble { return []Trouble{{store.NotRendered, why}} }

// A Request is a file that a page asked for.
type Request struct {
	URL     weburl.URL
	Kind    Kind
	Blocked bool
}

// A Kind is what a page wants a file for.
type Kind uint8

// The kinds.
const (
	Script Kind = iota
	Style
	Call  // for data, or the content of a frame
	Media // an image, a font or a recording, which is never fetched
)

// A Renderer is a browser and its tabs. It is safe for concurrent use.
type Renderer struct {
	options Options
	client  *fetch.Client
	mayPost func(weburl.URL) bool
	cache   *cache
	idle    chan *tab // holds nil for a tab that is yet to be opened

	mu      sync.Mutex
	browser *browser.Sealed
}

// Start launches the browser, once it is this site's turn. The caller closes the renderer.
func Start(ctx context.Context, client *fetch.Client, options Options, mayPost func(weburl.URL) bool) (*Renderer, error) {
	if options.Turns == nil {
		options.Turns = NewTurns()
	}
	select {
	case options.Turns <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// A tab waits for part of each page, so one more than there are cores keeps them busy.
	r := &Renderer{options: options, client: client, mayPost: mayPost, cache: newCache(), idle: make(chan *tab, min(runtime.GOMAXPROCS(0)+1, 4, client.Concurrency()))}
	for range cap(r.idle) {
		r.idle <- nil
	}
	if _, err := r.liveBrowser(ctx); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// Tabs returns how many pages can be rendered at once.
func (r *Renderer) Tabs() int { return cap(r.idle) }

// Close ends the browser.
func (r *Renderer) Close() (err error) {
	if r.browser != nil {
		err = r.browser.Close()
	}
	<-r.options.Turns
	return err
}

// liveBrowser replaces a browser that has died.
func (r *Renderer) liveBrowser(ctx context.Context) (_ *browser.Sealed, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.browser != nil && r.browser.Err() == nil {
		return r.browser, nil
	}
	if r.browser != nil {
		err = r.browser.Close()
	}
	if err == nil {
		r.browser, err = browser.StartSealed(context.WithoutCancel(ctx), r.options.NoSandbox)
	}
	return r.browser, err
}

// Render draws a page. Whatever goes wrong is part of the result.
func (r *Renderer) Render(ctx context.Context, job Job) *Result {
	const pagesPerTab = 100 // a tab's memory grows with each
	t := <-r.idle
	defer func() { r.idle <- t }()
	if ctx.Err() != nil {
		return &Result{Troubles: notRendered("the audit stopped first")}
	}
	if t == nil || t.Err() != nil {
		parent, err := r.liveBrowser(ctx)
		if err == nil {
			t, err = openTab(parent)
		}
		if err != nil {
			return &Result{Troubles: notRendered("the browser failed: " + err.Error())}
		}
	}
	result := t.render(ctx, newLoad(r, job))
	if t.pages == pagesPerTab || result.Worst().Problem == store.NotRendered {
		t.close()
	}
	return result
}
