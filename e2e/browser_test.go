package e2e

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/tieout/tieout/internal/testenv"
)

// patience only ends a test that hangs.
const patience = 5 * time.Minute

// startChromium returns the context of a browser that lasts as long as the test.
func startChromium(t *testing.T, more ...chromedp.ExecAllocatorOption) context.Context {
	t.Helper()
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testenv.Chromium(t)), chromedp.StartTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium has no sandbox for root
		// As in the browser, a sandboxed frame gets a process of its own. The headless shell has to be told.
		chromedp.Flag("site-per-process", true), chromedp.Flag("enable-features", "IsolateSandboxedIframes"),
	}
	for flag := range strings.FieldsSeq(`headless disable-gpu disable-quic no-first-run disable-background-networking
		disable-component-update disable-sync disable-dev-shm-usage`) {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(options, more...)...)
	t.Cleanup(stop)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(browser, chromedp.Navigate("about:blank")); err != nil {
		t.Fatal(err)
	}
	return browser
}

// tab is a page that was opened from disk.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// openTab opens a file after any steps that prepare the tab. The test fails if
// the page requests anything, breaks its content security policy or throws.
func openTab(browser context.Context, t *testing.T, path string, prepare ...chromedp.Action[chromedp.Void]) tab {
	t.Helper()
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
	ctx, closeTab := chromedp.NewContext(browser)
	var lock sync.Mutex
	var requests, faults []string
	err := chromedp.Listen(ctx, func(event any) {
		lock.Lock()
		defer lock.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			requests = append(requests, e.Request.URL)
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Text+" "+e.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		}
	})
	t.Cleanup(func() {
		closeTab()
		lock.Lock()
		defer lock.Unlock()
		if len(requests) != 1 || len(faults) > 0 {
			t.Errorf("want a request for the page alone, and no fault; got %q and %q", requests, faults)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	limited, cancel := context.WithTimeout(ctx, patience)
	t.Cleanup(cancel)
	page := tab{t, limited}
	page.do(append(prepare, chromedp.Navigate(address))...)
	if _, err := chromedp.Call(limited, cdppage.BringToFront, cdp.Empty{}); err != nil {
		t.Fatal(err)
	}
	return page
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// await waits until a JavaScript expression is true.
func (b tab) await(expression string) {
	b.t.Helper()
	for !evaluate[bool](b, expression) {
		b.do(chromedp.Sleep(20 * time.Millisecond))
	}
}

func evaluate[T any](b tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

// focus moves the keyboard to an element.
func (b tab) focus(selector string) {
	b.t.Helper()
	evaluate[bool](b, fmt.Sprintf("document.querySelector(%q).focus(), true", selector))
}

// enter types text into a field.
func (b tab) enter(selector, text string) {
	b.t.Helper()
	b.focus(selector)
	if _, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		b.t.Fatal(err)
	}
}

// text returns what a person can see.
func (b tab) text() string {
	b.t.Helper()
	return evaluate[string](b, "document.body.innerText")
}
