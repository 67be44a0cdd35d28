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
)

// topologyOf writes the family and parameters of a row of reference data as a study's section.
func topologyOf(row testkit.Row) string {
	keys := strings.NewReplacer("=", ": ", " ", ", ").Replace(row["params"])
	return fmt.Sprintf("topology: {family: %s, %s}", row["family"], keys)
}

func TestCountsAndDistancesEqualTheReference(t *testing.T) {
	rows := slices.Concat(testkit.Rows(t, "testdata/instances.csv"), testkit.Rows(t, "testdata/galaxyfly_table3.csv"))
	for _, row := range rows {
		m := testkit.Must(fit(t, "%s", topologyOf(row)).Build())
		s := m.Structure()
		pairs := routewalk.Measure(m.Fabric).Pairs
		var sum float64
		for distance, count := range pairs {
			sum += float64(distance) * count
		}
		got := fmt.Sprintf("%d %d %d %d %d %.0f %.6f %.0f",
			s.Endpoints, s.Chips, s.Links, s.Radix, s.Diameter, sum, s.MeanDistance, pairs)
		want := fmt.Sprintf("%s %s %s %s %s %s %s [%s]",
			row["endpoints"], row["switches"], row["links"], row["max_radix"], row["diameter"],
			row["distance_sum"], row["mean_distance"], row["pairs_by_distance"])
		if got != want {
			t.Errorf("%s %s:\n got %s\nwant %s", row["family"], row["params"], got, want)
		}
	}
}

func TestGalaxyflysTableOfWattsFollowsFromItsCatalogue(t *testing.T) {
	rows := testkit.Rows(t, "testdata/galaxyfly_table3.csv")
	if !testkit.IsLong() { // each has about 30,000 endpoints, and the last has the fewest links
		rows = rows[len(rows)-1:]
	}
	for _, row := range rows {
		// Two ranks keep the walk of the routes short, and the idle endpoints draw as much.
		study := fmt.Sprintf(`{%s, catalogue: testdata/galaxyfly_parts.yaml, workload: {ranks: 2},
			simulation: {warmup: 0us, duration: 10us}}`, topologyOf(row))
		metrics := testkit.Must(reference.Evaluate(t.Context(), study, nil, eval.Options{})).Metrics
		watts := metrics["power_w"] / metrics["endpoints"]
		portsPerEndpoint := row.Number("switches") * row.Number("max_radix") / row.Number("endpoints")
		testkit.Near(t, row["params"], watts, 10+2.8*portsPerEndpoint, 1e-9)
		testkit.Near(t, row["params"]+" as published", watts, row.Number("published_watts"), 0.05)
	}
}

func TestOneNetworkHasOneIdentity(t *testing.T) {
	for _, pair := range [][2]string{
		{"symsig, q: 7, p: 4", "PolarFly, q: 7"},
		{"megafly, k: 3", "dragonfly+, k: 3, groups: 10"},
		{"megafly, radix: 6", "dragonflyplus, k: 3"},
		{"dragonfly, p: 2, a: 4, h: 2", "galaxyfly, n: 9, q: 1, a: 4, p: 2"},
	} {
		a := fit(t, "topology: {family: %s}", pair[0]).Shape
		b := fit(t, "topology: {family: %s}", pair[1]).Shape
		if a.Identity != b.Identity {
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
				checkFittedSize(t, family.Name, endpoints, radix)
			}
		}
	}
}

func checkFittedSize(t *testing.T, family string, endpoints, radix int) {
	t.Helper()
	study := fmt.Sprintf("{endpoints: %d, topology: {family: %s, radix: %d}, workload: {self: true}}",
		endpoints, family, radix)
	m, err := tryBuild(t, "%s", study)
	// A graph of diameter 2 reaches little more than 4/27 of the radix cubed.
	ofDiameter2 := slices.Contains([]string{"symsig", "pdn", "slimfly"}, family)
	mayBeTooSmall := radix == 8 || radix == 13 && endpoints == 333 && ofDiameter2
	if mayBeTooSmall && errors.As(err, new(*model.Refusal)) {
		return
	}
	if err != nil {
		t.Errorf("%s: %v", study, err)
		return
	}
	s := m.Structure()
	if s.Endpoints < endpoints || s.Radix > radix || s.Chips != m.Shape.Chips || s.Links != m.Shape.Links {
		t.Errorf("%s: built %+v from %s with %d chips and %d links", study, s, m.Shape.Label, m.Shape.Chips, m.Shape.Links)
	}
	if unsafe := m.Routes.Unsafe; unsafe != nil {
		t.Errorf("%s: %v", study, unsafe)
	}
}

// The bounds are those of Dally and Towles, chapter 3, for traffic that includes a rank's own.
func TestThroughputBoundsEqualTheTextbook(t *testing.T) {
	for _, c := range []struct {
		topology, routing, pattern string
		want                       float64
	}{
		{topology: "torus, dims: [16, 16]", routing: "minimal", pattern: "uniform", want: 8.0 / 16},
		{topology: "mesh, dims: [8, 8]", routing: "minimal", pattern: "uniform", want: 4.0 / 8},
		{topology: "torus, dims: [16, 16]", routing: "valiant", pattern: "tornado", want: 4.0 / 16},
		{topology: "torus, dims: [8, 8]", routing: "minimal", pattern: "tornado", want: 1.0 / 3},
		{topology: "mesh, dims: [8, 8]", routing: "minimal", pattern: "transpose", want: 1.0 / 7},
		{topology: "xgft, m: [8, 8], w: [1, 2]", routing: "random", pattern: "complement", want: 2.0 / 8},
		{topology: "dragonfly, p: 2, a: 4, h: 2", routing: "minimal", pattern: "dragonfly-adversarial", want: 1.0 / 8},
		{topology: "megafly, k: 3", routing: "minimal", pattern: "dragonfly-adversarial", want: 1.0 / 9},
		// the short group is no hot spot
		{topology: "fattree, levels: 1, radix: 11", routing: "minimal", pattern: "dragonfly-adversarial, group: 5", want: 1},
		// q pairs of its 21 switches on each link
		{topology: "pdn, q: 4, p: 7", routing: "minimal", pattern: "uniform", want: 21.0 / (7 * 4)},
		// 3q - 2 pairs of its 50
		{topology: "slimfly, q: 5, p: 4", routing: "minimal", pattern: "uniform", want: 50.0 / (4 * 13)},
	} {
		const study = "{topology: {family: %s}, routing: %s, workload: {pattern: %s, self: true}}"
		m := build(t, study, c.topology, c.routing, c.pattern)
		testkit.Near(t, fmt.Sprint(c), m.Routes.Bound, c.want, 1e-9)
	}
}
