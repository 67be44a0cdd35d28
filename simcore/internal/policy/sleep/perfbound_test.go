package sleep

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

func TestPerfBoundEqualsACountOverItsWindow(t *testing.T) {
	const window, bound, routeLinks = 50, 0.1, 4
	for _, ageing := range []string{"none", "clear", "ring"} {
		p := &model.Power{Profile: &model.Profile{Wake: unit.Microsecond}, Bound: bound, Ageing: ageing, Window: window}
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
