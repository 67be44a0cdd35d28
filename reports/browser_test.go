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

// startBrowser returns the context of a tab in a browser that ends with the test.
func startBrowser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("NETDSE_CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopBrowser)
	ctx, stopTab := chromedp.NewContext(ctx)
	t.Cleanup(stopTab)
	return ctx
}

// events holds what a page has done besides drawing itself.
type events struct {
	mutex            sync.Mutex
	faults, requests []string
}

func (e *events) record(event any) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch event := event.(type) {
	case *runtime.EventConsoleAPICalled:
		e.faults = append(e.faults, fmt.Sprintf("console.%s(%s)", event.Type, event.Args[0].Value))
	case *runtime.EventExceptionThrown:
		e.faults = append(e.faults, event.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		e.faults = append(e.faults, event.Entry.Text)
	case *network.EventRequestWillBeSent:
		e.requests = append(e.requests, event.Request.URL)
	}
}

// check fails the test unless the page has only loaded itself.
func (e *events) check(t *testing.T, url string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.faults != nil || !slices.Equal(e.requests, []string{url}) {
		t.Errorf("the page reports %q, and the requests were %q", e.faults, e.requests)
	}
}

func openPage(t *testing.T, r *dse.Ranking, width int) tab {
	t.Helper()
	p := tab{T: t, ctx: startBrowser(t)}
	var html strings.Builder
	testkit.Must(0, reports.HTML(&html, r))
	url := "file://" + testkit.File(t, "report.html", html.String())
	var seen events
	testkit.Must(0, chromedp.Listen(p.ctx, seen.record))
	t.Cleanup(func() { seen.check(t, url) })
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
	promise := frames + ".then(() => (" + expression + "))"
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](promise, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatal(err)
	}
	return result
}

func (p tab) expectRows(what string, want []string) {
	p.Helper()
	got := value[[]string](p, `[...document.querySelectorAll("#designs tbody tr")].map((row) => row.dataset.id)`)
	if len(want) == 0 || !slices.Equal(got, want) {
		p.Errorf("%s: the table has %v, want %v", what, got, want)
	}
}

// text returns what the element of an id shows.
func (p tab) text(id string) string {
	p.Helper()
	return value[string](p, fmt.Sprintf("document.getElementById(%q).innerText", id))
}

func (p tab) click(selector string) {
	p.Helper()
	p.run(chromedp.Click(chromedp.CSS(selector)))
}

func (p tab) press(selector, keys string) {
	p.Helper()
	p.run(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

// sortBy clicks the heading that starts with a word.
func (p tab) sortBy(word string) {
	p.Helper()
	p.run(chromedp.Click(fmt.Sprintf(`//table[@id="designs"]//th/button[starts-with(., %q)]`, word)))
}

// detail waits for a design's view to open, and returns its text.
func (p tab) detail() string {
	p.Helper()
	p.run(chromedp.WaitVisible(chromedp.CSS("#detail .sketch")))
	return p.text("detail")
}

// pixel returns where a chart puts a point, after scrolling it into view.
func (p tab) pixel(chart, point string) [2]float64 {
	return value[[2]float64](p, fmt.Sprintf(`((box) => {
		box.scrollIntoView({ block: "center" });
		const chart = echarts.getInstanceByDom(box), [x, y] = %s, corner = box.getBoundingClientRect();
		return [corner.x + x, corner.y + y];
	})(document.getElementById(%q))`, point, chart))
}

// brushCost drags along the cost axis, over a range in thousands.
func (p tab) brushCost(low, high float64) {
	const onAxis = `chart.getModel().getSeriesByIndex(0).coordinateSystem.dataToPoint(%v,
		"dim" + chart.getOption().parallelAxis.findIndex((a) => a.name.startsWith("cost")))`
	from := p.pixel("parallel", fmt.Sprintf(onAxis, low))
	to := p.pixel("parallel", fmt.Sprintf(onAxis, high))
	p.run(chromedp.DragAndDropXY(from[0], from[1], to[0], to[1]))
}
