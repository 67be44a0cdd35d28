package queueing

import (
	"math"

	"github.com/netdse/netdse/simcore/model"
)

// gap is an idle time: the least, and an exponential time on top.
type gap struct{ least, mean float64 }

// beyond returns the chance that the gap outlasts a time, and the first two moments of what is then left of it.
func (g gap) beyond(time float64) (chance, left, squares float64) {
	if sure := g.least - time; sure > 0 {
		return 1, sure + g.mean, float64((sure+g.mean)*(sure+g.mean)) + float64(g.mean*g.mean)
	}
	chance = math.Exp((g.least - time) / g.mean)
	return chance, chance * g.mean, 2 * chance * g.mean * g.mean
}

// spent is the mean time in each state for one gap. slept is the chance that the link began to sleep, and setUp and
// squares are the first two moments of the next packet's wait.
type spent struct{ entering, low, deep, waking, slept, setUp, squares float64 }

// spend returns how a link with the given threshold spends one such gap.
func (g gap) spend(p *model.Profile, threshold float64) (s spent) {
	// mode adds one that the link starts to enter at a time, and returns the chance that it does and the time in it or
	// beyond.
	mode := func(from, entering, wake, until float64) (chance, within float64) {
		chance, left, squares := g.beyond(from)
		_, within, beyondSquares := g.beyond(from + entering)
		ended, _, _ := g.beyond(until)
		// The moments of what is unfinished of entering, when a packet cuts in.
		unfinished := max(0, float64(chance*entering)-left+within)
		unfinishedSquares := max(0, float64(chance*entering*entering)-float64(2*entering*left)+squares-beyondSquares)
		woken := float64((chance - ended) * wake)
		s.entering += float64(chance * entering)
		s.waking += woken
		s.setUp += unfinished + woken
		s.squares += float64(woken*wake) + float64(2*wake*unfinished) + min(unfinishedSquares, entering*unfinished)
		return chance, within
	}
	deeper := math.Inf(1)
	if p.Deep != nil {
		deeper = threshold + float64(p.Sleep+p.Deep.After)
	}
	s.slept, s.low = mode(threshold, float64(p.Sleep), float64(p.Wake), deeper)
	if p.Deep != nil {
		_, later, _ := g.beyond(deeper)
		s.low -= later
		_, s.deep = mode(deeper, float64(p.Deep.Sleep), float64(p.Deep.Wake), math.Inf(1))
	}
	return s
}
