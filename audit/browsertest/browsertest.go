// Package browsertest drives a real browser through our pages, for tests.
package browsertest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"robotaudit/audit/browser"
)

// A Tab is an open page. Whatever goes wrong in it fails the test.
type Tab struct {
	context.Context
	t testing.TB
}

// Start opens an empty tab. With no browser the test is skipped, except in CI.
func Start(t testing.TB) *Tab {
	t.Helper()
	Require(t)
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, stop, err := browser.Start(ctx)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return &Tab{ctx, t}
}

// Open opens an address. The test fails if the page logs anything to the
// console, or requests an address that does not start as this one does.
func Open(t testing.TB, address string) *Tab {
	t.Helper()
	var mu sync.Mutex
	var faults []string
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	tab := Start(t)
	err := chromedp.Listen(tab, func(event any) {
		if fault := faultIn(event, address); fault != "" {
			mu.Lock()
			defer mu.Unlock()
			faults = append(faults, fault)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.Navigate(address))
	return tab
}

func faultIn(event any, prefix string) string {
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		return fmt.Sprintf("uncaught exception: %s %+v", event.ExceptionDetails.Text, event.ExceptionDetails.Exception)
	case *runtime.EventConsoleAPICalled:
		return fmt.Sprintf("the page called console.%s", event.Type)
	case *log.EventEntryAdded:
		return "console: " + event.Entry.Text
	case *network.EventRequestWillBeSent:
		if asked := event.Request.URL; !strings.HasPrefix(asked, prefix) && !strings.HasPrefix(asked, "data:") {
			return "outside request for " + asked
		}
	}
	return ""
}

// Do runs actions.
func (tab *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	if err := chromedp.Do(tab, actions...); err != nil {
		tab.t.Fatal(err)
	}
}

// Texts returns the visible text of each element that a CSS selector matches.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	texts, err := chromedp.Run(tab, chromedp.Evaluate[[]string](
		fmt.Sprintf(`[...document.querySelectorAll(%q)].map((element) => element.innerText)`, selector)))
	if err != nil {
		tab.t.Fatal(err)
	}
	return texts
}

// FitsPhone fails the test if the page scrolls sideways at a phone's width.
func (tab *Tab) FitsPhone() {
	tab.t.Helper()
	const phone = 360
	tab.Do(chromedp.EmulateViewport(phone, 740))
	width, err := chromedp.Run(tab, chromedp.Evaluate[int](`document.documentElement.scrollWidth`))
	if err != nil || width > phone {
		tab.t.Errorf("the page is %d pixels wide on a screen of %d (%v)", width, phone, err)
	}
}

// ShowsEveryCell fails the test if, at the present width, a cell of some tables is even partly off screen.
func (tab *Tab) ShowsEveryCell(tables string) {
	tab.t.Helper()
	hidden, err := chromedp.Run(tab, chromedp.Evaluate[[]string](fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.filter((cell) => cell.getBoundingClientRect().right > innerWidth || cell.getBoundingClientRect().left < 0).map((cell) => cell.innerText)`, ":is("+tables+") td")))
	if err != nil || len(hidden) > 0 {
		tab.t.Errorf("cells are off screen: %q (%v)", hidden, err)
	}
}

// Choose gives a form's field a value, as a user would.
func (tab *Tab) Choose(selector, value string) {
	tab.t.Helper()
	const choose = `((field, value) => {
		field.value = [...field.options ?? []].find((option) => option.text === value)?.value ?? value;
		return field.dispatchEvent(new Event("input", {bubbles: true}));
	})(document.querySelector(%q), %+q)`
	if _, err := chromedp.Run(tab, chromedp.Evaluate[bool](fmt.Sprintf(choose, selector, value))); err != nil {
		tab.t.Fatal(err)
	}
}

// Require skips a test where there is no browser, except in CI.
func Require(t testing.TB) {
	t.Helper()
	if _, err := browser.Find(); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
}
