package route_test

import (
	"testing"

	"github.com/netdse/netdse/simcore/route"
)

func TestAPacketGoesTheShortWayRoundAndTiesFollowTheirRule(t *testing.T) {
	for side := int32(2); side <= 7; side++ {
		for from := range side {
			for steps := int32(1); steps < side; steps++ {
				for ties, onTie := range map[route.Ties][2]bool{
					route.Split:    {true, true},
					route.Positive: {true, false},
					route.Parity:   {from%2 == 0, from%2 == 1},
				} {
					want := [2]bool{steps < side-steps, steps > side-steps}
					if steps == side-steps {
						want = onTie
					}
					rising, falling := ties.Ways(from, (from+steps)%side, side)
					if got := [2]bool{rising, falling}; got != want {
						t.Errorf("%s, %d on from %d of %d: got %v, want %v", ties, steps, from, side, got, want)
					}
				}
			}
		}
	}
}

func TestAHopHasAtLeastOnePortAndIsAdaptiveOnlyIfMarked(t *testing.T) {
	plain := route.Hop{Class: route.Adaptive - 1}
	marked := route.Hop{Ports: 3, Class: 1 + route.Adaptive}
	if plain.Width() != 1 || plain.IsAdaptive() || marked.Width() != 3 || !marked.IsAdaptive() {
		t.Errorf("%+v has %d ports, and %+v has %d", plain, plain.Width(), marked, marked.Width())
	}
}
