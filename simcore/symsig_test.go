package simcore_test

import (
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
)

func TestSymSigsCountsAndLoadsEqualTheReference(t *testing.T) {
	for _, row := range testkit.Rows(t, "testdata/symsig.csv") {
		t.Run("q="+row["q"], func(t *testing.T) {
			t.Parallel()
			const study = "{topology: {family: %s, q: %d, p: %d}, routing: %s, workload: {self: true}}"
			q := int(row.Number("q"))
			if q > 16 {
				testkit.Long(t)
			}
			machine := func(family string, p int, routing string) *simcore.Machine {
				return testkit.Must(fit(t, study, family, q, p, routing).Build())
			}
			worst := func(p int, routing string) float64 {
				return testkit.Must(machine("symsig", p, routing).WorstPermutation(t.Context())).Load
			}
			s := machine("symsig", 1, "minimal").Structure()
			for column, got := range map[string]int{
				"switches":   s.Chips,
				"links":      s.Links,
				"degree":     s.NetworkPorts,
				"diameter":   s.Diameter,
				"pdn_degree": machine("pdn", 1, "minimal").Structure().NetworkPorts,
			} {
				testkit.Near(t, column, float64(got), row.Number(column), 0)
			}
			half := int(row.Number("p_half"))
			testkit.Near(t, "the worst load with one host", worst(1, "minimal"), row.Number("worst_perm_min_p1"), 1e-9)
			testkit.Near(t, "with p hosts", worst(half, "minimal"), row.Number("worst_perm_min_p_half"), 1e-9)
			testkit.Near(t, "under Valiant", worst(half, "valiant"), row.Number("valiant_load_p_half"), 0.5e-4)

			// Uniform traffic gives each pair of n switches p/n of a link's rate. With this p the links between them are
			// the busiest.
			crowded := build(t, study, "symsig", q, 2*q+2, "minimal")
			pairs := float64(s.Chips) / float64(2*q+2) / crowded.Routes.Bound
			testkit.Near(t, "the pairs on the busiest link", pairs, row.Number("max_pairs_per_link"), 1e-6)
		})
	}
}
