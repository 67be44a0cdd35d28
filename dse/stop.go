package dse

import (
	"fmt"
	"time"

	"github.com/netdse/netdse/dse/internal/screen"
)

// stopper is what ends a search before its budget does.
type stopper struct {
	start              time.Time
	outOfTime, stalled bool
	// front is that of the last generation which gained; idle counts those since.
	front [][]float64
	idle  int
	// estimates and evaluations are where the survey, if cut short, and the main search ended.
	estimates, evaluations int
}

func (s *stopper) spent(limit time.Duration) bool { return limit > 0 && time.Since(s.start) >= limit }

// leastGrowth is the share of the hypervolume below which a gain is taken for noise.
const leastGrowth = 0.002

// digest lets the screen learn from a batch. Between two calls, what happens to a design does not depend on the others.
func (x *exploration) digest() {
	x.sieve.Learn()
	x.short.review()
	x.misjudged = x.doubt
	clear(x.proposed)
}

// endBatch follows each batch of the main search, and reports whether that is over.
func (x *exploration) endBatch() bool {
	s := &x.clock
	x.digest()
	if front := x.sieve.Front(); x.plan.patience > 0 && !x.lenient && len(front) > 0 && x.evaluations > s.evaluations {
		s.idle++
		if screen.Growth(s.front, front) >= leastGrowth {
			s.front = front
			s.idle = 0
		}
		s.stalled = s.idle >= x.plan.patience
	}
	s.evaluations = x.evaluations
	s.outOfTime = !s.stalled && x.evaluations > 0 && s.spent(x.study.Search.Time)
	return s.outOfTime || s.stalled || x.unfinished
}

func (x *exploration) whyItEnded() (notes []string) {
	s := &x.clock
	if x.unfinished {
		return []string{"the exploration has not finished, so these are the designs simulated so far; run explore again to go on"}
	}
	if s.stalled {
		notes = append(notes, fmt.Sprintf("the search ended since the front had stopped growing; a search.patience above %d goes on", x.plan.patience))
	}
	cutByTime := s.estimates > 0 && x.study.Search.Time > 0
	switch repeat := x.plan.withClosing(s.evaluations); {
	case s.outOfTime && cutByTime:
		notes = append(notes, fmt.Sprintf("search.time ended the search; search.evaluations: %d with search.estimates: %d repeats it", repeat, s.estimates))
	case s.outOfTime:
		notes = append(notes, fmt.Sprintf("search.time ended the search; search.evaluations: %d repeats it", repeat))
	case cutByTime:
		notes = append(notes, fmt.Sprintf("search.time ended the estimates; search.estimates: %d repeats the search", s.estimates))
	case s.estimates > 0:
		notes = append(notes, fmt.Sprintf("the space has so many networks that only %d designs were estimated first; search.estimates sets more", s.estimates))
	}
	return notes
}
