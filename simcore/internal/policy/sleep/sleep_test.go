package sleep

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

func TestPOWARSettlesHigherFromAboveThanFromBelow(t *testing.T) {
	r := &model.Routing{ThresholdOn: new(0.5), ThresholdOff: new(0.25), Period: 10 * unit.Microsecond}
	const size = 8
	for _, links := range []float64{0.1, 0.3, 0.7, 1.2, 1.9, 3.3, 7} {
		g := NewGroup(size, r)
		var now, sent unit.Time
		settle := func(links float64) float64 {
			for range 2 * size {
				now += r.Period
				sent += unit.Time(min(links, float64(g.Selectable)) * float64(r.Period))
				g.Review(r, now, sent)
			}
			return float64(g.Selectable)
		}
		if got, want := settle(links), min(size, max(1, math.Ceil(links/0.5))); got != want {
			t.Errorf("a load of %v links settles from below at %v, want %v", links, got, want)
		}
		settle(size)
		if got, want := settle(links), min(size, max(1, math.Floor(links/0.25))); got != want {
			t.Errorf("a load of %v links settles from above at %v, want %v", links, got, want)
		}
		g.Review(r, now+size*r.Period, sent)
		if g.Selectable != 1 {
			t.Errorf("%d links stay selectable through a silence", g.Selectable)
		}
	}
}

func TestPerfBoundEqualsACountOverItsWindow(t *testing.T) {
	const window, bound, routeLinks = 50, 0.1, 4
	for _, ageing := range []string{"none", "clear", "ring"} {
		p := &model.Power{Policy: "perfbound", Profile: &model.Profile{Wake: unit.Microsecond}, Bound: bound, Ageing: ageing, Window: window}
		b := perfBound.Learning.New(p)
		rng := rand.New(rand.NewPCG(1, 2))
		var gaps []unit.Time
		var now unit.Time
		for i := range 500 {
			if len(gaps) == window {
				gaps = gaps[map[string]int{"clear": window, "ring": 1}[ageing]:]
			}
			gaps = append(gaps, unit.Time(math.Pow(10, 4+rng.Float64()*float64(2+i/100%2*2))))
			now += gaps[len(gaps)-1]
			var covered float64
			for _, gap := range gaps {
				covered += float64(gap)
			}
			want := lowerEdge[slices.IndexFunc(lowerEdge[:], func(edge unit.Time) bool {
				wakes := slices.DeleteFunc(slices.Clone(gaps), func(gap unit.Time) bool { return gap < edge })
				return float64(len(wakes))*float64(unit.Microsecond) <= covered*bound/routeLinks
			})]
			past := Past{Packets: 1, RouteShares: 1.0 / routeLinks}
			if got := b.Learn(past, gaps[len(gaps)-1], now); got != want {
				t.Fatalf("%s: after gap %d the threshold is %s, want %s", ageing, i, got, want)
			}
		}
	}
}
