package sleep

import (
	"math"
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
		want := min(size, max(1, math.Ceil(links/0.5)))
		if got := settle(links); got != want {
			t.Errorf("a load of %v links settles from below at %v, want %v", links, got, want)
		}
		settle(size)
		want = min(size, max(1, math.Floor(links/0.25)))
		if got := settle(links); got != want {
			t.Errorf("a load of %v links settles from above at %v, want %v", links, got, want)
		}
		g.Review(r, now+size*r.Period, sent)
		if g.Selectable != 1 {
			t.Errorf("%d links stay selectable through a silence", g.Selectable)
		}
	}
}
