package reports_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/reports"
)

// tab is a ranking's page in a headless browser. Any console message, exception or request fails the test.
type tab struct {
	*testing.T
	ctx context.Context
}

func openPage(t *testing.T, r *dse.Ranking, width int) tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("NETDSE_CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	var html strings.Builder
	testkit.Must(0, reports.HTML(&html, r))
	url := "file://" + testkit.File(t, "report.html", html.String())
	var mutex sync.Mutex
	var faults, requests []string
	testkit.Must(0, chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch e := event.(type) {
		case *runtime.EventConsoleAPICalled:
			faults = append(faults, fmt.Sprintf("console.%s(%s)", e.Type, e.Args[0].Value))
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		case *network.EventRequestWillBeSent:
			requests = append(requests, e.Request.URL)
		}
	}))
	t.Cleanup(func() {
		stopTab()
		stopBrowser()
		stop()
		mutex.Lock()
		if faults != nil || !slices.Equal(requests, []string{url}) {
			t.Errorf("the page reports %q, and the requests were %q", faults, requests)
		}
	})
	p := tab{t, ctx}
	p.run(chromedp.EmulateViewport(int64(width), 900), chromedp.Navigate(url))
	return p
}

func (p tab) run(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, actions...); err != nil {
		p.Fatal(err)
	}
}

// value returns that of an expression, once the page has drawn its next frames.
func value[T any](p tab, expression string) T {
	p.Helper()
	const frames = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](frames+".then(() => ("+expression+"))", chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatal(err)
	}
	return result
}

func (p tab) expectRows(what string, want []string) {
	p.Helper()
	if got := value[[]string](p, `[...document.querySelectorAll("#designs tbody tr")].map((row) => row.dataset.id)`); len(want) == 0 || !slices.Equal(got, want) {
		p.Errorf("%s: the table has %v, want %v", what, got, want)
	}
}
