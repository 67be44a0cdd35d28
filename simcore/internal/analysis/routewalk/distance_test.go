package routewalk_test

import (
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
)

func TestDistancesEqualASearchFromEachEndpoint(t *testing.T) {
	for _, spec := range append([]string{"mesh dims=9x15", "torus dims=1 p=3"}, smallNetworks...) {
		f := familytest.Build(spec).Fabric
		var want []float64
		for dst := range int32(f.Endpoints()) {
			distances := familytest.DistancesTo(f, f.Home(dst))
			for src := range int32(f.Endpoints()) {
				distance := distances[f.Home(src)]
				for len(want) <= distance {
					want = append(want, 0)
				}
				if src != dst {
					want[distance]++
				}
			}
		}
		if got := routewalk.Measure(f); !slices.Equal(got.Pairs, want) || got.Sampled {
			t.Errorf("%s: got %+v, want %v", spec, got, want)
		}
	}
}

// Three switches in a line have an endpoint each, and a host has a cable to both ends of the line.
func TestNoPathPassesThroughAHostOrCountsItsCables(t *testing.T) {
	const host = 3
	b := fabric.NewBuilder(4, func(chip int) fabric.Chip {
		if chip == host {
			return fabric.Chip{Ports: 2, Endpoints: 1, Role: fabric.Adapter}
		}
		return fabric.Chip{Ports: 2, Endpoints: 1}
	})
	for chip := range 4 {
		b.Connect(fabric.Port{Chip: chip, Port: 0}, fabric.Port{Chip: (chip + 1) % 4, Port: 1}, "any")
	}
	got := routewalk.Measure(testkit.Must(b.Fabric()))
	if want := []float64{4, 6, 2}; !slices.Equal(got.Pairs, want) || got.Diameter() != 2 || got.Mean() != 10.0/12 {
		t.Errorf("got %v with a mean of %v, want %v", got.Pairs, got.Mean(), want)
	}
}

// A torus looks the same from every switch, so any sample has the exact mean.
func TestDistancesBeyondTheBudgetAreSampled(t *testing.T) {
	f := familytest.Build("torus dims=15x15").Fabric
	got := routewalk.MeasureWithin(f, 0, 0)
	testkit.Near(t, "the mean", got.Mean(), 7.5, 1e-12)
	if !got.Sampled || got.Pairs[1] != 64*4 || got.Diameter() != 14 {
		t.Errorf("got %+v, want the pairs from 64 switches", got)
	}
}
