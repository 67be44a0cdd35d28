package simcore_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// subject is a network and a job, written as a study.
type subject struct {
	*simcore.Machine
	simcore.Trial
}

func read(t *testing.T, format string, args ...any) *spaces.Design {
	t.Helper()
	study, err := spaces.Read(strings.NewReader(fmt.Sprintf(format, args...)), "test", spaces.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Must(study.Only())
}

func fit(t *testing.T, format string, args ...any) *simcore.Blueprint {
	t.Helper()
	design := read(t, format, args...)
	return testkit.Must(simcore.Builtin().Fit(design.Network, design.Jobs(), design.Simulation.Memory))
}

func tryBuild(t *testing.T, format string, args ...any) (subject, error) {
	t.Helper()
	design := read(t, format, args...)
	blueprint, err := simcore.Builtin().Fit(design.Network, design.Jobs(), design.Simulation.Memory)
	if err != nil {
		return subject{}, err
	}
	s := subject{Trial: simcore.Trial{Workload: *design.Workload, Simulation: design.Simulation, AllLinks: true}}
	if s.Machine, err = blueprint.Build(); err == nil {
		s.Trial.Routes, err = s.Machine.Routes(t.Context(), s.Workload)
	}
	return s, err
}

func build(t *testing.T, format string, args ...any) subject {
	t.Helper()
	s, err := tryBuild(t, format, args...)
	if err != nil {
		t.Fatalf("%s: %v", fmt.Sprintf(format, args...), err)
	}
	return s
}

func (s subject) run(t *testing.T) model.Counters {
	t.Helper()
	counters, err := s.Run(t.Context(), s.Trial)
	if err != nil {
		t.Fatal(err)
	}
	return counters
}

// topologyOf writes the family and parameters of a row of reference data as a study's section.
func topologyOf(row testkit.Row) string {
	return fmt.Sprintf("topology: {family: %s, %s}", row["family"], strings.NewReplacer("=", ": ", " ", ", ").Replace(row["params"]))
}

func TestCountsAndDistancesEqualTheReference(t *testing.T) {
	for _, row := range slices.Concat(testkit.Rows(t, "testdata/instances.csv"), testkit.Rows(t, "testdata/galaxyfly_table3.csv")) {
		m := testkit.Must(fit(t, "%s", topologyOf(row)).Build())
		s := m.Structure()
		pairs := routewalk.Measure(m.Fabric).Pairs
		var sum float64
		for distance, count := range pairs {
			sum += float64(distance) * count
		}
		got := fmt.Sprintf("%d %d %d %d %d %.0f %.6f %.0f", s.Endpoints, s.Chips, s.Links, s.Radix, s.Diameter, sum, s.MeanDistance, pairs)
		want := fmt.Sprintf("%s %s %s %s %s %s %s [%s]", row["endpoints"], row["switches"], row["links"], row["max_radix"], row["diameter"],
			row["distance_sum"], row["mean_distance"], row["pairs_by_distance"])
		if got != want {
			t.Errorf("%s %s:\n got %s\nwant %s", row["family"], row["params"], got, want)
		}
	}
}

func TestGalaxyflysTableOfWattsFollowsFromItsCatalogue(t *testing.T) {
	for _, row := range testkit.Rows(t, "testdata/galaxyfly_table3.csv") {
		// Two ranks keep the walk of the routes short, and the idle endpoints draw as much.
		study := topologyOf(row) + "\ncatalogue: testdata/galaxyfly_parts.yaml\nworkload: {ranks: 2}\nsimulation: {warmup: 0us, duration: 10us}"
		metrics := testkit.Must(reference.Evaluate(t.Context(), study, nil, eval.Options{})).Metrics
		watts := metrics["power_w"] / metrics["endpoints"]
		testkit.Near(t, row["params"], watts, 10+2.8*row.Number("switches")*row.Number("max_radix")/row.Number("endpoints"), 1e-9)
		testkit.Near(t, row["params"]+" as published", watts, row.Number("published_watts"), 0.05)
	}
}

func TestOneNetworkHasOneIdentity(t *testing.T) {
	for _, pair := range [][2]string{
		{"symsig, q: 7, p: 4", "PolarFly, q: 7"}, {"megafly, k: 3", "dragonfly+, k: 3, groups: 10"}, {"megafly, radix: 6", "dragonflyplus, k: 3"},
		{"dragonfly, p: 2, a: 4, h: 2", "galaxyfly, n: 9, q: 1, a: 4, p: 2"},
	} {
		if a, b := fit(t, "topology: {family: %s}", pair[0]).Shape, fit(t, "topology: {family: %s}", pair[1]).Shape; a.Identity != b.Identity {
			t.Errorf("%q are %q and %q", pair, a.Identity, b.Identity)
		}
	}
}

func TestFittedSizesCarryTheEndpointsWithinTheRadix(t *testing.T) {
	for _, family := range simcore.Builtin().Families {
		if family.Explicit {
			continue
		}
		for _, endpoints := range []int{1, 2, 7, 54, 100, 333} {
			for _, radix := range []int{8, 13, 32} {
				m, err := tryBuild(t, "{endpoints: %d, topology: {family: %s, radix: %d}, workload: {self: true}}", endpoints, family.Name, radix)
				// A graph of diameter 2 reaches little more than 4/27 of the radix cubed.
				small := radix == 8 || radix == 13 && endpoints == 333 && slices.Contains([]string{"symsig", "pdn", "slimfly"}, family.Name)
				if infeasible := new(*model.Refusal); small && errors.As(err, infeasible) {
					continue
				}
				if err != nil {
					t.Errorf("%s of %d at radix %d: %v", family.Name, endpoints, radix, err)
					continue
				}
				s, shape := m.Structure(), m.Shape
				if s.Endpoints < endpoints || s.Radix > radix || s.Chips != shape.Chips || s.Links != shape.Links || m.Trial.Routes.Unsafe != nil {
					t.Errorf("%s of %d at radix %d: built %+v from %s with %d chips and %d links; %v",
						family.Name, endpoints, radix, s, shape.Label, shape.Chips, shape.Links, m.Trial.Routes.Unsafe)
				}
			}
		}
	}
}

// The bounds are those of Dally and Towles, chapter 3, for traffic that includes a rank's own.
func TestThroughputBoundsEqualTheTextbook(t *testing.T) {
	for _, c := range []struct {
		topology, routing, pattern string
		want                       float64
	}{
		{"torus, dims: [16, 16]", "minimal", "uniform", 8.0 / 16},
		{"mesh, dims: [8, 8]", "minimal", "uniform", 4.0 / 8},
		{"torus, dims: [16, 16]", "valiant", "tornado", 4.0 / 16},
		{"torus, dims: [8, 8]", "minimal", "tornado", 1.0 / 3},
		{"mesh, dims: [8, 8]", "minimal", "transpose", 1.0 / 7},
		{"xgft, m: [8, 8], w: [1, 2]", "random", "complement", 2.0 / 8},
		{"dragonfly, p: 2, a: 4, h: 2", "minimal", "dragonfly-adversarial", 1.0 / 8},
		{"megafly, k: 3", "minimal", "dragonfly-adversarial", 1.0 / 9},
		{"fattree, levels: 1, radix: 11", "minimal", "dragonfly-adversarial, group: 5", 1}, // the short group is no hot spot
		{"pdn, q: 4, p: 7", "minimal", "uniform", 21.0 / (7 * 4)},                          // q pairs of its 21 switches on each link
		{"slimfly, q: 5, p: 4", "minimal", "uniform", 50.0 / (4 * 13)},                     // 3q - 2 pairs of its 50
	} {
		m := build(t, "{topology: {family: %s}, routing: %s, workload: {pattern: %s, self: true}}", c.topology, c.routing, c.pattern)
		testkit.Near(t, fmt.Sprint(c), m.Trial.Routes.Bound, c.want, 1e-9)
	}
}
