package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/netdse/netdse/dse"
)

// progress shows a bar on a terminal, and elsewhere a plain line every few seconds.
type progress struct {
	app       *app
	container *mpb.Progress
	bar       *mpb.Bar

	mutex sync.Mutex
	state dse.Progress
	// replayed counts the designs done before the first fresh one, which say nothing of the pace.
	replayed        int
	start, lastLine time.Time
}

func (a *app) newProgress() *progress {
	p := &progress{app: a, start: time.Now(), lastLine: time.Now()}
	if file, ok := a.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.container = mpb.New(mpb.WithOutput(file), mpb.WithWidth(40))
		caption := decor.Any(func(decor.Statistics) string { return p.String() })
		p.bar = p.container.AddBar(0, mpb.AppendDecorators(caption))
	}
	return p
}

func (p *progress) String() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	text := strings.TrimSpace(fmt.Sprintf("%s %d of %d designs", p.state.Step, p.state.Done, p.state.Total))
	if paced := p.state.Done - p.replayed; paced > 0 {
		const longest = 1e9 // seconds, which a time.Duration still holds
		seconds := time.Since(p.start).Seconds() / float64(paced) * float64(p.state.Total-p.state.Done)
		text += fmt.Sprintf(", about %s left", time.Duration(min(seconds+0.5, longest))*time.Second)
	}
	return text
}

func (p *progress) show(state dse.Progress) {
	const lineEvery = 5 * time.Second
	p.mutex.Lock()
	p.state = state
	if state.Fresh == 0 { // as at the start of each step
		p.replayed = state.Done
		p.start = time.Now()
	}
	p.mutex.Unlock()
	if p.bar != nil {
		p.bar.SetTotal(int64(state.Total), false)
		p.bar.SetCurrent(int64(state.Done))
	} else if time.Since(p.lastLine) >= lineEvery {
		p.lastLine = time.Now()
		p.app.sayf("%s", p)
	}
}

func (p *progress) end() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.container.Wait()
	}
}
