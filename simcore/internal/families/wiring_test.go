package families_test

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/families"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

// peersOf returns the chip at the far end of each wired port.
func peersOf(f *fabric.Fabric, chip int32) map[int32]int32 {
	peers := map[int32]int32{}
	for port := range int32(f.Chip(chip).Ports) {
		if l := f.Link(f.Out(chip, port)); l.Kind != fabric.Unwired {
			peers[port] = l.To
		}
	}
	return peers
}

func portsOf(hops []route.Hop) (ports []int32) {
	for _, hop := range hops {
		for i := range hop.Width() {
			ports = append(ports, hop.Port+i)
		}
	}
	return slices.Sorted(slices.Values(ports))
}

func TestArithmeticFindsJustTheShortestPaths(t *testing.T) {
	specs := []string{
		"megafly k=1", "megafly k=3", "megafly k=4 groups=3", "megafly k=4 groups=8", "megafly k=5 groups=5",
		"megafly k=2 groups=1",
	}
	formats := []string{
		"symsig q=%d p=2", "pdn q=%d p=1", "slimfly q=%d p=1", "galaxyfly n=5 q=%d a=1 p=1",
		"galaxyfly n=1 q=%d a=1 p=2",
	}
	for _, q := range []int{3, 4, 5, 7, 8, 9} {
		for _, format := range formats {
			specs = append(specs, fmt.Sprintf(format, q))
		}
	}
	for _, spec := range specs {
		n := familytest.Build(spec)
		f := n.Fabric
		for dst := range int32(f.Endpoints()) {
			distances := familytest.DistancesTo(f, f.Home(dst))
			for chip := range int32(f.Chips()) {
				// No route visits a spine that is three links from its end.
				if distances[chip] == 0 || f.Chip(chip).Endpoints == 0 && distances[chip] > 2 {
					continue
				}
				peers := peersOf(f, chip)
				maps.DeleteFunc(peers, func(_, peer int32) bool { return distances[peer] != distances[chip]-1 })
				want := slices.Sorted(maps.Keys(peers))
				if got := portsOf(n.Diverse.Next(nil, chip, dst, 0)); !slices.Equal(got, want) {
					t.Fatalf("%s: from switch %d to endpoint %d it offers the ports %v, want %v", spec, chip, dst, got, want)
				}
				got := portsOf(n.Minimal.Next(nil, chip, dst, 0))
				if f.Chip(chip).Endpoints > 0 && (len(got) != 1 || !slices.Contains(want, got[0])) {
					t.Fatalf("%s: from switch %d to endpoint %d it takes the ports %v, want one of %v", spec, chip, dst, got, want)
				}
			}
		}
	}
}

func TestAJellyfishIsConnectedRegularAndSimple(t *testing.T) {
	for switches := 1; switches <= 24; switches++ {
		for degree := min(2, switches-1); degree < switches; degree++ {
			spec := fmt.Sprintf("jellyfish switches=%d degree=%d p=1 seed=%d", switches, degree, switches*degree)
			f := familytest.Build(spec).Fabric
			unwired := 0
			for chip := range int32(switches) {
				unwired += degree - len(slices.Compact(slices.Sorted(maps.Values(peersOf(f, chip)))))
			}
			distances := familytest.DistancesTo(f, 0)
			if unwired != switches*degree%2 || slices.Contains(distances, -1) {
				t.Errorf("%s lacks %d neighbours, and has the distances %v", spec, unwired, distances)
			}
		}
	}
}

// A random d-regular graph has (d-1)³/6 triangles on average, in a Poisson distribution (Bollobás, 1980).
func TestAJellyfishIsAsRandomAsItsSeed(t *testing.T) {
	const spec, degree = "jellyfish switches=600 degree=13 seed=", 13
	f := familytest.Build(spec + "1").Fabric
	var triangles float64
	for chip := range int32(f.Chips()) {
		distances := familytest.DistancesTo(f, chip)
		for _, peer := range peersOf(f, chip) {
			for _, third := range peersOf(f, peer) {
				if distances[third] == 1 {
					triangles += 1.0 / 6
				}
			}
		}
	}
	want := float64((degree-1)*(degree-1)*(degree-1)) / 6
	testkit.Near(t, "triangles", triangles, want, 3*math.Sqrt(want))
	again := familytest.Build(spec + "1").Fabric
	other := familytest.Build(spec + "2").Fabric
	if !reflect.DeepEqual(f, again) || reflect.DeepEqual(f, other) {
		t.Error("the seed does not decide the graph")
	}
}

func TestARailJoinsTheNICsOfOneNumber(t *testing.T) {
	f := familytest.Build("rail domains=14 k=4 radix=16").Fabric
	for a := range int32(f.Endpoints()) {
		for b := range int32(f.Endpoints()) {
			sameRail := a%4 == b%4
			sameUnit := a/4/7 == b/4/7
			if (f.Home(a) == f.Home(b)) != (sameRail && sameUnit) {
				t.Fatalf("endpoints %d and %d are on switches %d and %d", a, b, f.Home(a), f.Home(b))
			}
		}
	}
}

// A dimension-order route round a ring of 4 can go either way to the opposite switch.
func TestATieGoesTheWayThatTheRequestAsks(t *testing.T) {
	torus := families.Builtin()[slices.IndexFunc(families.Builtin(), func(f topology.Family) bool {
		return f.Name == "torus"
	})]
	for ties, want := range map[route.Ties][]int32{route.Split: {0, 1}, route.Positive: {0}, route.Parity: {1}} {
		request := familytest.Request(torus, param.Values{"dims": param.Ints(4)})
		request.Ties = ties
		shape := testkit.Must(torus.Fit(request))
		got := portsOf(testkit.Must(shape.Build()).Minimal.Next(nil, 1, 3, 0))
		if !slices.Equal(got, want) || !shape.HasTies {
			t.Errorf("%s: it offers the ports %v, want %v", ties, got, want)
		}
	}
}

func TestTheToursOfAHammingMeshVisitEveryAcceleratorOnce(t *testing.T) {
	shape := testkit.Must(familytest.Fit("hammingmesh a=2 x=3 y=2"))
	for _, tour := range shape.Tours() {
		visited := slices.Compact(slices.Sorted(slices.Values(tour)))
		if len(tour) != shape.Endpoints || len(visited) != len(tour) || int(slices.Max(tour)) != len(tour)-1 {
			t.Errorf("a tour of %d accelerators is %v", shape.Endpoints, tour)
		}
	}
}
