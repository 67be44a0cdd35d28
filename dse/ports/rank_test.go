package ports_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse/ports"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
)

// cube takes the tie rule as the reference files spell it.
func cube(n, k int, tie string) ports.NDT {
	return ports.NDT{
		Sides:   slices.Repeat([]int{k}, n),
		Ties:    route.Ties(strings.TrimPrefix(tie, "none")),
		Options: ports.Options{Seed: 1},
	}
}

func find(r *ports.Ranking, mask uint64) ports.Wiring {
	return r.Wirings[slices.IndexFunc(r.Wirings, func(w ports.Wiring) bool { return w.Mask == mask })]
}

// matrix writes a list of flows, and returns the path of the file.
func matrix(t testing.TB, endpoints int, weight func(src, dst int) int) string {
	var text strings.Builder
	text.WriteString("src,dst,bytes\n")
	for pair := range endpoints * endpoints {
		src, dst := pair/endpoints, pair%endpoints
		if weight(src, dst) > 0 {
			fmt.Fprintf(&text, "%d,%d,%d\n", src, dst, weight(src, dst))
		}
	}
	return testkit.File(t, "flows.csv", text.String())
}

func TestEveryWiringEqualsTheReference(t *testing.T) {
	cases := map[string][]testkit.Row{}
	for _, row := range testkit.Rows(t, "testdata/configs.csv") {
		name := fmt.Sprint(row["n"], "DT k=", row["k"], " ", row["tie"])
		cases[name] = append(cases[name], row)
	}
	for name, rows := range cases {
		q := cube(int(rows[0].Number("n")), int(rows[0].Number("k")), rows[0]["tie"])
		r := testkit.Must(q.Rank(t.Context(), 0, ""))
		if len(r.Wirings) != len(rows) || r.Method != ports.Exhaustive {
			t.Fatalf("%s: %d wirings by %s search, want %d", name, len(r.Wirings), r.Method, len(rows))
		}
		checkRanked(t, r.Wirings)
		least := slices.MinFunc(rows, func(a, b testkit.Row) int { return int(a.Number("transit") - b.Number("transit")) })
		testkit.Near(t, name+": the best mask", float64(r.Wirings[0].Mask), least.Number("mask"), 0)
		for _, row := range rows {
			w := find(r, uint64(row.Number("mask")))
			for column, got := range map[string]float64{
				"mask": float64(w.Mask), "split_dims": float64(w.SplitDims), "dor_diameter": float64(w.Diameter),
				"transit": w.Transit, "start": w.Start, "end": w.End, "local": w.Local,
				"load01": w.Load01, "load10": w.Load10,
			} {
				testkit.Near(t, fmt.Sprintf("%s, rank %d: %s", name, w.Rank, column), got, row.Number(column), 0)
			}
			if w.Card0 != row["card0"] {
				t.Errorf("%s: mask %d is %q, want %q", name, w.Mask, w.Card0, row["card0"])
			}
		}
	}
}

func TestHopsAndBoundsOfTheCanonicalWiringEqualTheReference(t *testing.T) {
	for _, want := range testkit.JSON[struct {
		N, K     int
		Tie      string
		Hops     float64 `json:"ndt_mean"`
		Diameter float64 `json:"ndt_diameter"`
		Internal float64 `json:"ndt_internal_load"`
		Bound    float64 `json:"ndt_throughput_bound"`
	}](t, "testdata/compare.json") {
		w := find(testkit.Must(cube(want.N, want.K, want.Tie).Rank(t.Context(), 0, "")), 1<<want.N-1)
		name := fmt.Sprintf("%dDT k=%d: ", want.N, want.K)
		testkit.Near(t, name+"hops", w.MeanHops, want.Hops, 5e-5)
		testkit.Near(t, name+"bound", w.ThroughputBound, want.Bound, 5e-5)
		testkit.Near(t, name+"diameter", float64(w.Diameter), want.Diameter, 0)
		testkit.Near(t, name+"the busier direction", max(w.Load01, w.Load10), want.Internal, 0)
		testkit.Near(t, name+"VCs", float64(w.VCsNeeded), 2, 0)
	}
}

// The walker follows the simulator's own router, which shares no code with the counting.
func TestCountsEqualAWalkOfEveryRoute(t *testing.T) {
	const text = "{topology: {family: ndt, k: %s, ports: %d}, routing: {ties: %s}, workload: {%s, load: 0.001}}"
	uneven := matrix(t, 2*24, func(src, dst int) int { return max(0, (src*7+dst*dst)%11-7) })
	workloads := map[string]string{
		"uniform": "pattern: uniform",
		"tornado": "pattern: tornado",
		"hotspot": "pattern: hotspot",
		uneven:    "matrix: " + uneven,
	}
	for _, sides := range [][]int{{4, 6}, {5, 3, 4}} {
		for _, ties := range []route.Ties{route.Split, route.Positive, route.Parity} {
			for traffic, workload := range workloads {
				q := ports.NDT{Sides: sides, Ties: ties, Options: ports.Options{Traffic: traffic}}
				for _, w := range testkit.Must(q.Rank(t.Context(), 0, "")).Wirings {
					study := fmt.Sprintf(text, param.Ints(sides...), w.Mask, ties, workload)
					machine, routes := built(t, study)
					testkit.Near(t, study+": bound", w.ThroughputBound, routes.Bound, 1e-9)
					testkit.Near(t, study+": VCs", float64(w.VCsNeeded), float64(machine.Structure().VCsNeeded), 0)
				}
			}
		}
	}
}

func TestGeneticSearchFindsWhatTryingAllDoes(t *testing.T) {
	uneven := ports.NDT{Sides: []int{3, 9, 4, 4, 7, 3, 12, 5}}
	for _, q := range []ports.NDT{cube(8, 4, "split"), cube(7, 3, ""), cube(7, 6, "positive"), uneven} {
		got := testkit.Must(q.Rank(t.Context(), 10, ports.Genetic))
		want := testkit.Must(q.Rank(t.Context(), 10, ports.Exhaustive))
		same := slices.Equal(got.Wirings, want.Wirings) && got.Worst.Crossings == want.Worst.Crossings
		if got.Method != ports.Genetic || !same {
			t.Errorf("%v:\n got %v\nwant %v", q.Sides, got, want)
		}
	}
}

func TestSixteenDimensionsReachTheClosedForm(t *testing.T) {
	for seed := range 3 {
		q := cube(16, 4, "")
		q.Seed = seed
		r := testkit.Must(q.Rank(t.Context(), 1, ""))
		if want := 4 * math.Pow(math.Pow(4, 8)-1, 2); r.Method != ports.Genetic || r.Wirings[0].Transit != want {
			t.Errorf("seed %d: %s search gives %v, want %v", seed, r.Method, r.Wirings[0].Transit, want)
		}
	}
}

func TestTheEngineConfirmsTheCounts(t *testing.T) {
	t.Parallel()
	simulateContenders(t, 2, "bit-reversal")
}

func TestTheBestWiringCarriesMoreThanTheWorst(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	runs := simulateContenders(t, 3, "uniform")
	best := runs[0].SaturationLoad
	if worst := runs[len(runs)-1].SaturationLoad; worst == 0 || best < 1.1*worst {
		t.Errorf("the best wiring saturates at %v, and the worst at %v", best, worst)
	}
}

// simulateContenders checks that the links are as busy as was counted, and that every wiring that could win is run.
func simulateContenders(t *testing.T, n int, traffic string) []ports.Simulation {
	q := cube(n, 4, "")
	q.Traffic = traffic
	q.Set = []string{"switch.buffer=8KiB", "simulation.precision=5%"}
	q.Simulate = true
	ranking := testkit.Must(q.Rank(t.Context(), 0, ""))
	var carried float64
	for _, s := range ranking.Simulations {
		if s.Status != model.OK || s.CountedUtilisation == 0 {
			t.Errorf("%s was not measured: %+v", s.Wiring, s)
		}
		testkit.Near(t, s.Wiring, s.Utilisation, s.CountedUtilisation, 0.03*s.CountedUtilisation)
		carried = max(carried, s.SaturationLoad)
	}
	for _, w := range ranking.Wirings {
		ofThis := func(s ports.Simulation) bool { return strings.HasSuffix(s.Wiring, w.Card0) }
		if w.ThroughputBound > carried && !slices.ContainsFunc(ranking.Simulations, ofThis) {
			t.Errorf("%s could carry more than %v, and was not simulated", w.Card0, carried)
		}
	}
	return ranking.Simulations
}

func BenchmarkRank(b *testing.B) {
	for _, c := range []struct{ n, top int }{{n: 10}, {n: 16, top: 10}} {
		b.Run(fmt.Sprint("n=", c.n), func(b *testing.B) {
			for b.Loop() {
				testkit.Must(cube(c.n, 4, "").Rank(b.Context(), c.top, ""))
			}
		})
	}
}
