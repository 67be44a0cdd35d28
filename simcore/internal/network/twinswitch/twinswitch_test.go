package twinswitch_test

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
	"github.com/netdse/netdse/simcore/internal/network/twinswitch"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
)

func TestAPartitionHasOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"Optimal": "optimal", "worst": "worst", "3, 0": "0 3", "0 3 / 3 0": "0 3", "1 0/2 1": "0 1 / 1 2",
	} {
		p, err := twinswitch.ParsePartition(text, 3, 2)
		if err != nil || p.String() != want || p.Ports != 4 || p.SeeksBest() != (want == "optimal") {
			t.Errorf("%q gives %v (%v), want %q", text, p, err, want)
		}
	}
}

func TestABadPartitionSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"bestest": "optimal", "0 4": "ports 0 to 3", "1 1": "listed twice", "0 1 2": "each chip has 2",
		"0 1/0 1/0 1": "3 stages",
	} {
		if _, err := twinswitch.ParsePartition(text, 4, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func build(t *testing.T, p *twinswitch.Partition, whole *topology.Network) *topology.Network {
	t.Helper()
	twins, _, err := p.Build(whole)
	if err != nil {
		t.Fatal(err)
	}
	return twins
}

// switchesOn lists the switches that a route enters by a cable.
func switchesOn(f *fabric.Fabric, r familytest.Route, chipsPerSwitch int32) (switches []int32) {
	for _, link := range r.Links {
		if l := f.Link(link); l.Kind == fabric.Network {
			switches = append(switches, l.To/chipsPerSwitch)
		}
	}
	return switches
}

func TestTwinsTakeTheRoutesOfTheWholeSwitchesAndCrossEachAtMostOnce(t *testing.T) {
	whole := familytest.Build("xgft m=2x2x3")
	for _, split := range []string{"optimal", "worst", "0 2 / 0 1 / 1 2"} {
		twins := build(t, testkit.Must(twinswitch.ParsePartition(split, 4, 3)), whole)
		for src := range int32(12) {
			for dst := range int32(12) {
				want := switchesOn(whole.Fabric, familytest.Routes(whole.Fabric, whole.Minimal, src, dst)[0], 1)
				routes := familytest.Routes(twins.Fabric, twins.Minimal, src, dst)
				if got := switchesOn(twins.Fabric, routes[0], 2); len(routes) != 1 || !slices.Equal(got, want) {
					t.Fatalf("%s: from %d to %d it passes %v, want %v", split, src, dst, got, want)
				}
				for _, r := range append(routes, familytest.Routes(twins.Fabric, twins.Diverse, src, dst)...) {
					if len(switchesOn(twins.Fabric, r, 2)) != len(want) || len(r.Links) > 2*len(want)+1 {
						t.Fatalf("%s: from %d to %d it takes the links %v to pass %v", split, src, dst, r.Links, want)
					}
				}
			}
		}
	}
}

func busiestInternalLink(twins *topology.Network, demand traffic.Demand) (peak float64) {
	for link, load := range familytest.Loads(twins.Fabric, twins.Minimal, demand) {
		if twins.Fabric.Link(int32(link)).Kind == fabric.Internal {
			peak = max(peak, load)
		}
	}
	return peak
}

// everySplit lists the ways to put half of six ports on chip 0, with port 0 among them.
func everySplit() (all []string) {
	for mask := uint(1); mask < 1<<6; mask += 2 {
		if bits.OnesCount(mask) != 3 {
			continue
		}
		var ports []string
		for rest := mask; rest != 0; rest &= rest - 1 {
			ports = append(ports, fmt.Sprint(bits.TrailingZeros(rest)))
		}
		all = append(all, strings.Join(ports, " "))
	}
	return all
}

func TestTheOptimalSplitIsTheBestOfAll(t *testing.T) {
	whole := familytest.Build("xgft m=3x4")
	uniform := familytest.Uniform(12)
	permutation := familytest.Permutation([]int32{4, 9, 7, 0, 11, 2, 10, 1, 3, 5, 8, 6})
	optimal := func() *twinswitch.Partition { return testkit.Must(twinswitch.ParsePartition("optimal", 6, 2)) }
	tuned := optimal()
	tuned.Tune(whole, []traffic.Demand{permutation}, 1e-3) // so narrow that no other link is busier
	if tuned.SeeksBest() || !strings.ContainsAny(tuned.String(), "012345") {
		t.Errorf("the tuned split is %q, want its ports", tuned)
	}
	for _, c := range []struct {
		name      string
		partition *twinswitch.Partition
		demand    traffic.Demand
	}{
		{name: "uniform", partition: optimal(), demand: uniform},
		{name: "tuned", partition: tuned, demand: permutation},
	} {
		want := math.Inf(1)
		for _, leaves := range everySplit() {
			for _, spines := range everySplit() {
				tried := testkit.Must(twinswitch.ParsePartition(leaves+"/"+spines, 6, 2))
				want = min(want, busiestInternalLink(build(t, tried, whole), c.demand))
			}
		}
		testkit.Near(t, c.name, busiestInternalLink(build(t, c.partition, whole), c.demand), want, 1e-9)
	}
}
