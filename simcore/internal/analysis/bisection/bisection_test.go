package bisection

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/unit"
)

// randomFabric is connected. In every other one the endpoints differ in their rates.
func randomFabric(r *rand.Rand) *fabric.Fabric {
	chips := 1 + r.IntN(6)
	mixed := r.IntN(2)
	b := fabric.NewBuilder(chips, func(chip int) fabric.Chip {
		return fabric.Chip{Ports: chips, Endpoints: max(r.IntN(3), 2-chip)}
	})
	for x := range chips {
		for y := range x {
			if y == x-1 || r.IntN(2) == 0 {
				b.Connect(fabric.Port{Chip: x, Port: y}, fabric.Port{Chip: y, Port: x}, "any")
			}
		}
	}
	f := testkit.Must(b.Fabric())
	return f.WithCables(func(link int32) fabric.Cable {
		if link >= int32(f.Ports()) {
			return fabric.Cable{Parallel: 1, Rate: unit.Rate(4+mixed*r.IntN(3)) * unit.Gbps}
		}
		return fabric.Cable{Parallel: 1 + r.Int32N(2), Rate: unit.Rate(1+r.IntN(4)) * unit.Gbps}
	})
}

// capacityAround returns that of the cut around some endpoints and chips, which are given as bits.
func capacityAround(f *fabric.Fabric, endpoints, chips uint) (sum float64) {
	for link := range int32(f.Links()) {
		l := f.Link(link)
		partsEndpoint := l.Kind == fabric.Injection && endpoints>>l.From&1 != chips>>l.To&1
		leavesChips := l.Kind == fabric.Network && chips>>l.From&1 > chips>>l.To&1
		if partsEndpoint || leavesChips {
			sum += float64(l.Rate) * float64(l.Parallel)
		}
	}
	return sum
}

// byTrial puts every chip and every endpoint on either side.
func byTrial(f *fabric.Fabric) float64 {
	least := math.Inf(1)
	for endpoints := range uint(1) << f.Endpoints() {
		if bits.OnesCount(endpoints) != f.Endpoints()/2 {
			continue
		}
		for chips := range uint(1) << f.Chips() {
			least = min(least, capacityAround(f, endpoints, chips))
		}
	}
	return least
}

func TestEveryBoundHoldsAgainstAllCuts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 150 {
		f := randomFabric(r)
		want := byTrial(f)
		g := newGraph(f)
		got := Find(f, Hints{})
		mustBeExact := g.slowestRate() == g.fastestRate()
		if float64(got.Lower) > want || float64(got.Upper) < want || mustBeExact && got.Lower != got.Upper {
			t.Fatalf("the bounds are %v, want %v", got, want)
		}
		if flow := g.roundedUp(g.flowBound()); flow > want {
			t.Fatalf("it carries %v, but the bisection is %v", flow, want)
		}
		if cut := g.bestCut(nil, 0, math.Inf(1)); cut < want {
			t.Fatalf("it has a cut of %v, but the bisection is %v", cut, want)
		}
		if f.Chips() > 1 && g.roundedUp(g.spectralBound()) > want {
			t.Fatalf("the spectral bound is %v, above %v", g.spectralBound(), want)
		}
	}
}

// The chips are numbered out of order, so that the search must find the cut, and they are too many to try every one.
func TestBothBoundsMeetAtTheTwoLinksOfARing(t *testing.T) {
	const chips, stride = 40, 17
	b := fabric.NewBuilder(chips, func(int) fabric.Chip { return fabric.Chip{Ports: 2, Endpoints: 1} })
	for chip := range chips {
		b.Connect(fabric.Port{Chip: chip, Port: 0}, fabric.Port{Chip: (chip + stride) % chips, Port: 1}, "any")
	}
	f := testkit.Must(b.Fabric()).WithCables(func(int32) fabric.Cable {
		return fabric.Cable{Parallel: 1, Rate: unit.Gbps}
	})
	if got := Find(f, Hints{}); got.Lower != 2*unit.Gbps || got.Upper != 2*unit.Gbps {
		t.Errorf("the bounds are %v, want 2 Gb/s", got)
	}
}
