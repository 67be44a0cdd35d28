package dse

import (
	"sync"

	"github.com/netdse/netdse/eval"
)

// Progress is how far a run has come in one of its steps. Total is an estimate, which may fall.
type Progress struct {
	// Step is "estimating", "simulating", "repeating with 4 seeds:" or "checking"; a sweep leaves it empty. Each counts
	// from 0.
	Step        string
	Done, Total int
	// Fresh counts those among Done that needed new work, and were not in the journal.
	Fresh int
}

// tracker passes on the progress of the workers.
type tracker struct {
	mutex  sync.Mutex
	state  Progress
	report func(Progress)
}

func (t *tracker) update(change func(*Progress)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change(&t.state)
	t.state.Total = max(t.state.Total, t.state.Done)
	if t.report != nil {
		t.report(t.state)
	}
}

func (t *tracker) begin(step string, total int) {
	t.update(func(p *Progress) { *p = Progress{Step: step, Total: total} })
}

func (t *tracker) count(r eval.Result) {
	t.update(func(p *Progress) {
		p.Done++
		if r.Fresh {
			p.Fresh++
		}
	})
}
