package spaces_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// claims holds what each example is meant to show. Other test files add to it in an init function.
var claims = map[string]func(*testing.T, *dse.Ranking){
	"cluster": fiveFamiliesTradeOff,
	"ndt-ports": below(
		claim{"latency_ns", "[0+ 0- 1+] internal.parallel=1", "[0+ 1+ 2+] internal.parallel=1"},
		claim{"throughput_bound", "[0+ 0- 1+] internal.parallel=1", "[0+ 0- 1+] internal.parallel=2"},
		claim{"cost_usd", "[0+ 0- 1+] internal.parallel=1", "[0+ 0- 1+] internal.parallel=2"},
	),
	"ndt-vs-torus": below(
		claim{"latency_ns", "] minimal", "18x24 adaptive"},
		claim{"saturation_gbps", "18x24 adaptive", "] minimal"},
		claim{"saturation_gbps", "] minimal", "] adaptive"},
	),
	"extoll-5dt": below(claim{"latency_ns", "] minimal", "6x9x9 minimal"}, claim{"saturation_gbps", "] minimal", "6x9x9 minimal"}),
	"twin-switch": below(
		claim{"latency_ns", "one-chip", "optimal internal.parallel=1"},
		claim{"saturation_gbps", "worst internal.parallel=2", "optimal internal.parallel=1"},
		claim{"cost_usd", "optimal internal.parallel=1", "optimal internal.parallel=2"},
	),
	"eee-sweep": below(
		claim{"network_energy_j", "fast-wake threshold=10us sleep=cable", "always-on"},
		claim{"system_energy_j", "always-on", "deep-sleep threshold=0ns sleep=cable"},
		claim{"runtime_ns", "deep-sleep threshold=100us sleep=cable", "deep-sleep threshold=0ns sleep=cable"},
	),
	"perfbound": below(claim{"slowdown", "perfbound-correct 400g-deep-sleep bound=0.01", "bound=0.01 ageing=none"}),
	"powar": below(
		claim{"network_energy_j", "radix=16 powar", "radix=16 adaptive"},
		claim{"network_energy_j", "p=8 powar", "p=8 adaptive"},
	),
	"energy-topologies": below(claim{"runtime_ns", "radix=32 adaptive always-on", "torus 4x4x4 p=4 minimal always-on"}),
	"qos-tables": below(
		claim{"scenario.incast.class.control.delivered_share", "bxi3 round-robin", "bxi3 dtable"},
		claim{"class.voice.latency_p99_ns", "omni-path dtable", "omni-path sbt"},
	),
	"qos-search": func(t *testing.T, ranking *dse.Ranking) {
		if len(ranking.Front()) < 2 {
			t.Errorf("the front has %d designs", len(ranking.Front()))
		}
		for _, d := range ranking.Front() {
			if storage := d.Classes[1].Metrics["accepted_gbps"]; storage < 180 {
				t.Errorf("%s gives storage %v Gb/s", d.Label, storage)
			}
		}
	},
}

// claim says that a metric is at least 5% higher in one design than in another. It names each by part of its label.
type claim struct{ metric, lower, higher string }

func below(claims ...claim) func(*testing.T, *dse.Ranking) {
	return func(t *testing.T, ranking *dse.Ranking) {
		for _, c := range claims {
			of := func(label string) float64 {
				i := slices.IndexFunc(ranking.Designs, func(d eval.Result) bool { return strings.Contains(d.Label, label) })
				if i < 0 || ranking.Designs[i].Status != model.OK {
					t.Fatalf("no ok design is labelled %q", label)
				}
				value, _ := ranking.Designs[i].Value(c.metric)
				return value
			}
			if low, high := of(c.lower), of(c.higher); high <= 1.05*low {
				t.Errorf("%+v: %v against %v", c, low, high)
			}
		}
	}
}

func TestEveryExampleShowsWhatItIsFor(t *testing.T) {
	for _, name := range spaces.Examples() {
		t.Run(name, func(t *testing.T) {
			// The claims are far beyond the noise, so one seed and a coarse precision show them in a third of the time.
			study := testkit.Must(spaces.Example(name, spaces.Options{Set: []string{"simulation.replicates=1", "simulation.precision=5%"}}))
			claims[name](t, testkit.Must(dse.Run(t.Context(), study, dse.Options{})))
		})
	}
}

func fiveFamiliesTradeOff(t *testing.T, ranking *dse.Ranking) {
	families := map[string]bool{}
	for _, d := range ranking.Designs {
		if d.Status == model.OK {
			families[d.Design.Topology.Family] = true
		}
	}
	if len(families) != 5 {
		t.Errorf("only these families have an ok design: %v", families)
	}
	for _, name := range ranking.Objectives {
		by := func(a, b eval.Result) int { return cmp.Compare(a.Metrics[name], b.Metrics[name]) }
		if best, worst := slices.MinFunc(ranking.Front(), by), slices.MaxFunc(ranking.Front(), by); worst.Metrics[name] < 1.2*best.Metrics[name] {
			t.Errorf("on the front %s only runs from %v to %v", name, best.Metrics[name], worst.Metrics[name])
		}
	}
}
