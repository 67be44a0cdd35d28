package balance_test

import (
	"slices"
	"testing"

	"github.com/netdse/netdse/simcore/internal/analysis/balance"
)

func TestTrafficMovesOffTheBusiestLink(t *testing.T) {
	// Node 0 has link 0 alone, and node 1 has links 0 and 1. Link 1 is twice as wide.
	adaptive := balance.Routes{
		Nodes: 3, Adaptive: true, Trips: []balance.Trip{{Rate: 1, Direct: 0}, {Rate: 5, Direct: 1}},
		Steps: []balance.Step{{From: 0, To: 2, Link: 0}, {From: 1, To: 2, Link: 0}, {From: 1, To: 2, Link: 1}},
	}
	// The detour crosses link 1 twice.
	detouring := balance.Routes{
		Nodes: 3, Trips: []balance.Trip{{Rate: 6, Direct: 0, Legs: [2]int32{1, 1}, Detours: true}},
		Steps: []balance.Step{{From: 0, To: 2, Link: 0, Share: 1}, {From: 1, To: 2, Link: 1, Share: 1}},
	}
	for name, c := range map[string]struct {
		routes balance.Routes
		start  []float64
		least  float64
	}{
		"adaptive":  {routes: adaptive, start: []float64{3.5, 1.25}, least: 2},
		"detouring": {routes: detouring, start: []float64{6, 0}, least: 3},
	} {
		got := slices.Max(c.routes.Best(c.start, []float64{1, 2}, 0, 1<<20))
		if got < c.least || got > balance.Tolerance*c.least {
			t.Errorf("%s: the busiest link carries %v, want just over %v", name, got, c.least)
		}
	}
}
