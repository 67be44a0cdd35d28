package spaces_test

import (
	"slices"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

func init() {
	claims["high-radix"] = below(
		claim{"latency_ns", "q=7 p=3 minimal", "3-level radix=20 minimal"},
		claim{"cost_usd", "q=11 a=1 p=5 minimal", "g=6 minimal"},
		claim{"latency_ns", "g=6 ugal", "g=6 valiant"},
		claim{"throughput_bound", "6x9 p=5 valiant", "6x9 p=5 minimal"},
	)
	const symSig, clos = "p=4 minimal", "radix=12 minimal"
	claims["symsig-vs-clos"] = below(
		claim{"switches", symSig, clos},
		claim{"worst_link_load", clos, symSig},
		claim{"worst_link_load", "p=4 ugal", symSig},
		claim{"scenario.shift-all.runtime_ns", symSig, clos},
		claim{"scenario.all-to-all.runtime_ns", clos, symSig},
	)
	claims["every-family"] = everyFamilyCarriesTheLoad
}

func everyFamilyCarriesTheLoad(t *testing.T, ranking *dse.Ranking) {
	for _, family := range simcore.Builtin().Families {
		if family.Explicit || family.Name == "xgft" { // which fits itself as the fat tree does, and so is that design
			continue
		}
		if !slices.ContainsFunc(ranking.Designs, func(d eval.Result) bool { return d.Status == model.OK && d.Design.Topology.Family == family.Name }) {
			t.Errorf("no %s is ok", family.Name)
		}
	}
}
