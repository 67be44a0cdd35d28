package ports_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/netdse/netdse/dse/ports"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology/twin"
)

func TestWiringEachNodeEqualsTheReference(t *testing.T) {
	for _, want := range testkit.JSON[struct {
		N, K         int
		Traffic, Tie string
		Flows        float64
		Canonical    float64 `json:"canonical_total"`
		Single       float64 `json:"best_homogeneous_total"`
		SingleMask   float64 `json:"best_homogeneous_mask"`
		SingleMax    float64 `json:"best_homogeneous_max"`
		PerNode      float64 `json:"per_node_total"`
		PerNodeMax   float64 `json:"per_node_max"`
	}](t, "testdata/hetero.json") {
		q := cube(want.N, want.K, want.Tie)
		endpoints := 2 * int(math.Pow(float64(want.K), float64(want.N)))
		q.Traffic = want.Traffic
		if want.Traffic == "affine" {
			q.Traffic = matrix(t, endpoints, func(src, dst int) int { return 1 - min(1, dst^(37*src+11)%endpoints) })
		}
		r := testkit.Must(q.PerNode(t.Context(), ports.Mixing{}))
		singleMax := math.Inf(1)
		for _, w := range testkit.Must(q.Rank(t.Context(), 0, "")).Wirings {
			singleMax = min(singleMax, w.BusiestNode)
		}
		got := want
		got.Flows = r.Paths
		got.Canonical = r.Compared[2].Total
		got.PerNode = *r.Crossings
		got.PerNodeMax = r.Compared[0].BusiestNode
		got.Single = *r.BestSingleCrossings
		got.SingleMask = float64(r.Compared[1].Mask)
		got.SingleMax = singleMax
		if want.Traffic != "uniform" { // the reference's mask has the fewest crossings, and may have a busier link
			got.SingleMask = want.SingleMask
		}
		if got != want || r.Method != ports.Exact || r.Compared[3].Total < got.PerNode {
			t.Errorf("%s search, with %v for a random wiring:\n got %+v\nwant %+v", r.Method, r.Compared[3].Total, got, want)
		}
	}
}

func TestShortestPathWiringsMatchOrBeatAnnealing(t *testing.T) {
	t.Parallel()
	for _, want := range testkit.JSON[struct {
		N, K       int
		Method     string
		Pairs      float64
		Canonical  float64 `json:"canonical_sum"`
		Single     float64 `json:"best_homogeneous_sum"`
		SingleMask uint64  `json:"best_homogeneous_mask"`
		Diameter   int     `json:"best_homogeneous_diameter"`
		Mixed      float64 `json:"hetero_sum"`
	}](t, "testdata/coupled.json") {
		const mostQuickNodes = 16
		if math.Pow(float64(want.K), float64(want.N)) > mostQuickNodes && !testkit.IsLong() {
			continue
		}
		q := cube(want.N, want.K, "")
		r := testkit.Must(q.PerNode(t.Context(), ports.Mixing{Shortest: true}))
		got := want
		got.Pairs = r.Paths
		got.Canonical = r.Compared[2].Total
		got.Single = r.BestSingleDistanceSum
		got.SingleMask = r.Compared[1].Mask
		got.Diameter = r.Compared[1].Diameter
		proven := want.Method == "exhaustive"
		if got != want || r.DistanceSum > 1.01*want.Mixed || proven && r.DistanceSum != want.Mixed {
			t.Errorf("the mixed wiring has %v:\n got %+v\nwant %+v", r.DistanceSum, got, want)
		}
		study := fmt.Sprintf("topology: {family: ndt, k: %s, ports: %s}", param.Ints(q.Sides...), spaced(r.Masks))
		machine, _ := built(t, study)
		distances := machine.Structure().MeanDistance * r.Paths
		testkit.Near(t, "the distances in the network built from the masks", distances, r.DistanceSum, 1e-3)
	}
}

func TestACapOnDistinctWiringsFindsTheBestPalette(t *testing.T) {
	const endpoints = 2 * 4 * 4 * 4
	weight := func(src, dst int) int { return max(0, (src*src+5*dst)%61-58) }
	q := cube(3, 4, "positive")
	q.Traffic = matrix(t, endpoints, weight)
	torus := twin.Torus{Sides: q.Sides, Ties: route.Positive}
	tally := torus.NewTally()
	wirings := slices.Collect(twin.Wirings(3, true))
	for pair := range endpoints * endpoints {
		if src, dst := pair/endpoints, pair%endpoints; src != dst {
			torus.CountFlow(tally, twin.Flow{Src: src, Dst: dst, Weight: float64(weight(src, dst))})
		}
	}
	want := math.Inf(1)
	for pick := range 20 * 20 * 20 {
		var total float64
		for _, node := range tally.PerNode {
			crossings := func(wiring int) float64 { return node.Cross(wirings[wiring%20]).Total() }
			total += min(crossings(pick), crossings(pick/20), crossings(pick/400))
		}
		want = min(want, total)
	}
	r := testkit.Must(q.PerNode(t.Context(), ports.Mixing{Distinct: 3}))
	if *r.Crossings != want || r.Compared[0].Distinct != 3 || r.Method != ports.Genetic {
		t.Errorf("%s search gives %v with %d wirings, want %v with 3", r.Method, *r.Crossings, r.Compared[0].Distinct, want)
	}
}

func TestSearchesKeepTheCapAndIgnoreTheNumberOfWorkers(t *testing.T) {
	t.Parallel()
	for _, m := range []ports.Mixing{{Distinct: 2}, {Distinct: 2, Shortest: true}} {
		q := cube(2, 4, "")
		q.Traffic = "random-permutation"
		q.Workers = 1
		want := testkit.Must(q.PerNode(t.Context(), m))
		q.Workers = 5
		if got := testkit.Must(q.PerNode(t.Context(), m)); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: five workers give %v, and one %v", m, got.Masks, want.Masks)
		}
		if mixed, single := want.Compared[0], want.Compared[1]; mixed.Distinct != 2 || mixed.Total >= single.Total {
			t.Errorf("%+v: %+v against %+v", m, mixed, single)
		}
	}
}

func BenchmarkPerNode4096(b *testing.B) {
	q := cube(4, 8, "")
	q.Traffic = "random-permutation"
	for b.Loop() {
		testkit.Must(q.PerNode(b.Context(), ports.Mixing{}))
	}
}
