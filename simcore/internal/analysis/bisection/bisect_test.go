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

func randomFabric(r *rand.Rand) *fabric.Fabric {
	count, mixed := 1+r.IntN(6), r.IntN(2)
	b := fabric.NewBuilder(count, func(chip int) fabric.Chip { return fabric.Chip{Ports: count, Endpoints: max(r.IntN(3), 2-chip)} })
	for x := range count {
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

// byTrial puts every chip and every endpoint on either side.
func byTrial(f *fabric.Fabric) float64 {
	least := math.Inf(1)
	for endpoints := range uint(1) << f.Endpoints() {
		for chips := uint(0); chips < 1<<f.Chips() && bits.OnesCount(endpoints) == f.Endpoints()/2; chips++ {
			var sum float64
			for link := range int32(f.Links()) {
				l := f.Link(link)
				if l.Kind == fabric.Injection && endpoints>>l.From&1 != chips>>l.To&1 || l.Kind == fabric.Network && chips>>l.From&1 > chips>>l.To&1 {
					sum += float64(l.Rate) * float64(l.Parallel)
				}
			}
			least = min(least, sum)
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
		if float64(got.Lower) > want || float64(got.Upper) < want || g.rates[0] == g.rates[g.total-1] && got.Lower != got.Upper {
			t.Fatalf("the bounds are %v, want %v", got, want)
		}
		if flow, cut := g.roundedUp(g.carried()), g.bestCut(f, Hints{}, 0, math.Inf(1)); flow > want || cut < want {
			t.Fatalf("it carries %v and has a cut of %v, but the bisection is %v", flow, cut, want)
		}
		if f.Chips() > 1 && g.roundedUp(g.spectralBound()) > want {
			t.Fatalf("the spectral bound is %v, above %v", g.spectralBound(), want)
		}
	}
}
