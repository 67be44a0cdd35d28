package tables_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/route"
)

func TestSinglePathsLoadEveryLinkOfAFatTreeEqually(t *testing.T) {
	f := familytest.Build("xgft m=4x6").Fabric
	all := tables.New(f, 1)
	for name, router := range map[string]route.Router{"balanced": all.Single(), "in turn": all.SingleAsIfLarge()} {
		loads := familytest.Loads(f, router, familytest.Uniform(24))
		for leaf := range int32(6) { // whose 4 endpoints send 5/6 of their traffic up 4 links
			for port := range int32(4) {
				testkit.Near(t, name, loads[f.Out(leaf, port)], 5.0/6, 1e-9)
			}
		}
	}
}

// Each host has a cable to both leaves of its pod, and sends to the next.
func TestBondedHostsSendAndReceiveHalfOnEachCable(t *testing.T) {
	const pods, hostsPerPod = 3, 4
	var edges strings.Builder
	for leaf := range 2 * pods {
		for host := range hostsPerPod {
			fmt.Fprintf(&edges, "host%d leaf%d\n", leaf/2*hostsPerPod+host, leaf)
		}
		fmt.Fprintf(&edges, "leaf%d spine0\nleaf%[1]d spine1\n", leaf)
	}
	f := familytest.Build("file path=" + testkit.File(t, "net.edges", edges.String())).Fabric
	next := make([]int32, pods*hostsPerPod)
	for host := range next {
		next[host] = int32((host + 1) % len(next))
	}
	all := tables.New(f, 1)
	for name, router := range map[string]route.Router{"balanced": all.Single(), "in turn": all.SingleAsIfLarge()} {
		for link, load := range familytest.Loads(f, router, familytest.Permutation(next))[:f.Ports()] {
			if !f.IsHop(int32(link)) {
				testkit.Near(t, name, load, 0.5, 1e-9)
			}
		}
	}
}

func TestShortestRefusesAPathThatNeedsMoreThan64Classes(t *testing.T) {
	for switches, wantsRouter := range map[int]bool{65: true, 66: false} {
		router, longest := tables.Shortest(familytest.Build(fmt.Sprint("mesh dims=", switches)).Fabric)
		if (router != nil) != wantsRouter || longest != switches-1 {
			t.Errorf("a line of %d gives the router %v and %d hops", switches, router != nil, longest)
		}
	}
}

func TestABreadthFirstSearchFindsTheDistanceFromEachStart(t *testing.T) {
	f := familytest.Build("jellyfish switches=80 degree=3 p=1").Fabric
	starts := tables.HostChips(f)[10:][:tables.MostStarts]
	got := make([][]int, len(starts))
	for i := range got {
		got[i] = make([]int, f.Chips())
	}
	search := tables.NewBreadthFirst(f)
	for distance, reached := range search.From(starts) {
		for _, chip := range reached {
			for i := range starts {
				got[i][chip] += distance * int(search.StartsAt(chip)>>i&1)
			}
		}
	}
	for i, start := range starts {
		if want := familytest.DistancesTo(f, start); !slices.Equal(got[i], want) {
			t.Fatalf("the distances from %d are %v, want %v", start, got[i], want)
		}
	}
}
