package simcore_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/internal/walk"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// subject is a network and a job, written as a study.
type subject struct {
	*simcore.Machine
	simcore.Trial
}

func tryBuild(t *testing.T, format string, args ...any) (subject, error) {
	t.Helper()
	study, err := spaces.Read(strings.NewReader(fmt.Sprintf(format, args...)), "test", spaces.Options{})
	if err != nil {
		t.Fatal(err)
	}
	design := testkit.Must(study.Only())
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

func TestCountsAndDistancesEqualTheReference(t *testing.T) {
	for _, row := range testkit.Rows(t, "testdata/instances.csv") {
		m := build(t, "topology: {family: %s, %s}", row["family"], strings.NewReplacer("=", ": ", " ", ", ").Replace(row["params"]))
		s := m.Structure()
		got := fmt.Sprintf("%d %d %d %d %d %.6f %.0f", s.Endpoints, s.Chips, s.Links, s.Radix, s.Diameter, s.MeanDistance, walk.Measure(m.Fabric).Pairs)
		want := fmt.Sprintf("%s %s %s %s %s %s [%s]", row["endpoints"], row["switches"], row["links"], row["max_radix"], row["diameter"],
			row["mean_distance"], row["pairs_by_distance"])
		if got != want {
			t.Errorf("%s %s:\n got %s\nwant %s", row["family"], row["params"], got, want)
		}
	}
}

func TestFittedSizesCarryTheEndpointsWithinTheRadix(t *testing.T) {
	for _, family := range simcore.Builtin().Families {
		for _, endpoints := range []int{1, 2, 7, 54, 100, 333} {
			for _, radix := range []int{8, 13, 32} {
				m, err := tryBuild(t, "{endpoints: %d, topology: {family: %s, radix: %d}, workload: {self: true}}", endpoints, family.Name, radix)
				if err != nil {
					if radix > 8 {
						t.Errorf("%s of %d at radix %d: %v", family.Name, endpoints, radix, err)
					}
					continue
				}
				s, shape := m.Structure(), m.Shape
				if s.Endpoints < endpoints || s.Radix > radix || s.Chips != shape.Chips || s.Links != shape.Links {
					t.Errorf("%s of %d at radix %d: built %+v from %s with %d chips and %d links", family.Name, endpoints, radix, s, shape.Label, shape.Chips, shape.Links)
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
	} {
		m := build(t, "{topology: {family: %s}, routing: %s, workload: {pattern: %s, self: true}}", c.topology, c.routing, c.pattern)
		testkit.Near(t, fmt.Sprint(c), m.Trial.Routes.Bound, c.want, 1e-9)
	}
}
