package simcore_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/unit"
)

func TestTheWorstPermutationIsTheKnownOne(t *testing.T) {
	for _, c := range []struct {
		topology, rest string
		want           float64
		sampled        bool
	}{
		{"symsig, q: 5, p: 1", "", 2, false},
		{"symsig, q: 5, p: 3", "", 6, false},
		{"symsig, q: 5, p: 3", "routing: valiant", 4 * 3 * 5 / 31.0, false},
		{"symsig, q: 5, p: 3", "link: {tiers: {endpoint: {rate: 100Gbps}}}", 1.5, false},
		{"torus, dims: [9]", "", 4, false},                                     // tornado
		{"torus, dims: [9]", "link: {tiers: {dim0: {parallel: 2}}}", 2, false}, // shared by a trunk
		{"torus, dims: [8, 8]", "", 3.5, false},                                // 2/7 of capacity, as in Towles and Dally
		{"torus, dims: [8, 8]", "routing: valiant", 2, false},                  // half of capacity
		{"mesh, dims: [8, 8]", "", 7, false},                                   // transpose
		{"mesh, dims: [64, 64]", "", 63, true},
		{"torus, dims: [17, 17, 17]", "", 17 * 8, true},
		{"xgft, m: [4, 6]", "", 4, false}, // a leaf's endpoints all pick one spine
		{"xgft, m: [4, 6]", "routing: random", 1, false},
		{"xgft, m: [4, 6], w: [1, 2]", "routing: random", 2, false},
		{"xgft, m: [4, 6]", "routing: ecmp", 4, false},
		{"dragonfly, p: 2, a: 4, h: 2", "", 8, false}, // a whole group over one global link
	} {
		m := testkit.Must(fit(t, "{topology: {family: %s}, %s}", c.topology, c.rest).Build())
		got := testkit.Must(m.WorstPermutation(t.Context()))
		testkit.Near(t, c.topology+" "+c.rest, got.Load, c.want, 1e-9)
		if got.Sampled != c.sampled {
			t.Errorf("%s %s: sampled is %v", c.topology, c.rest, got.Sampled)
		}
	}
}

func permutations(count int) (all [][]int) {
	if count == 0 {
		return [][]int{nil}
	}
	for _, shorter := range permutations(count - 1) {
		for place := range count {
			longer := append(append([]int(nil), shorter...), count-1)
			longer[place], longer[count-1] = longer[count-1], longer[place]
			all = append(all, longer)
		}
	}
	return all
}

func TestTheWorstPermutationIsTheWorstOfAll(t *testing.T) {
	graph := testkit.File(t, "five.edges", "a b\nb c\nc d\nd a\nd e\ne b\na b\n")
	for _, routing := range []string{"minimal", "random", "ecmp", "minimal, faults: {links: s0-s3}"} {
		// The links between switches are the slow ones, so that one of them sets the bound.
		study := fmt.Sprintf("topology: {family: file, path: %q, p: 1}, link: {rate: 4Gbps, tiers: {endpoint: {rate: 400Gbps}}}, routing: %s", graph, routing)
		var want float64
		for _, permutation := range permutations(5)[1:] {
			rows := []string{"src,dst,bytes"}
			for src, dst := range permutation {
				rows = append(rows, fmt.Sprintf("%d,%d,1", src, dst))
			}
			m := build(t, "{%s, workload: {matrix: %q, self: true}}", study, testkit.File(t, "flows.csv", strings.Join(rows, "\n")))
			want = max(want, 1/m.Trial.Routes.Bound)
		}
		testkit.Near(t, routing, testkit.Must(build(t, "{%s}", study).WorstPermutation(t.Context())).Load, want, 1e-9)
	}
}

func TestTheBisectionIsTheKnownOne(t *testing.T) {
	for _, c := range []struct {
		topology, rest string
		links          unit.Rate
	}{
		{"torus, dims: [8, 8, 8]", "", 128},
		{"torus, dims: [8, 8], planes: 2", "", 32},
		{"torus, dims: [4, 4], p: 4", "link: {tiers: {dim0: {parallel: 3}}}", 8},
		{"torus, dims: [4, 4], p: 4", "link: {tiers: {dim0: {rate: 100Gbps}}}", 2},
		{"torus, dims: [4, 4], p: 4", "faults: {links: s0-s1}", 7},
		{"torus, dims: [1], p: 6", "", 3},
		{"fattree, radix: 8, levels: 3", "", 64},
		{"xgft, m: [6, 24], w: [1, 2]", "", 24},
		{"xgft, m: [4, 4, 8], w: [1, 4, 1]", "", 16},
		{"hyperx, dims: [6, 6], p: 1", "", 18}, // its endpoints' own links
		{"ndt, n: 2, k: 8", "", 16},
	} {
		lower, upper := testkit.Must(fit(t, "{topology: {family: %s}, %s}", c.topology, c.rest).Build()).Bisection()
		if want := c.links * 400 * unit.Gbps; lower != want || upper != want {
			t.Errorf("%s %s: from %s to %s, want %s", c.topology, c.rest, lower, upper, want)
		}
	}
}
