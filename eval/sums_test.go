package eval_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

func checkSums(t *testing.T, study string, r eval.Result) {
	t.Helper()
	var usd, peak, watts, joules float64
	for _, p := range r.Parts {
		usd += p.USD
		peak += p.Watts
	}
	for _, d := range r.Energy {
		joules += d.Joules
		if d.Part != "nodes" {
			watts += d.Watts
		}
	}
	sums := map[string]float64{
		"cost_usd": usd, "system_cost_usd": usd + r.Hosts.USD, "peak_power_w": peak, "power_w": watts,
		"system_energy_j": joules,
	}
	for name, sum := range sums {
		if whole, ok := r.Metrics[name]; ok {
			testkit.Near(t, study+": the rows over "+name, sum/whole, 1, 1e-7)
		}
	}
}

func TestARunThatEndsWhileLinksWakeStillAddsUp(t *testing.T) {
	const study = `
endpoints: 64
topology: {family: jellyfish}
host: {xpus: 4, contention: ring-share}
power: {profile: 400g-deep-sleep, threshold: 0us}
workload: {collective: all-gather, algorithm: ring}
simulation: {model: flow}`
	e, c := withParts(t, study)
	checkSums(t, study, testkit.Must(e.Evaluate(t.Context(), c)))
}

func TestPartsAndEnergyAddUpInRandomStudies(t *testing.T) {
	const studies = 200
	random := rand.New(rand.NewPCG(5, 13))
	oneOf := func(options ...string) string { return options[random.IntN(len(options))] }
	checked := 0
	for range studies {
		work := oneOf("load: 0.02, placement: random", "load: 0.1, ranks: 6, placement: spread")
		simulation := "model: " + oneOf("packet", "flit", "analytic") + ", warmup: 5us, duration: 30us"
		if random.IntN(3) > 0 {
			work = oneOf("collective: all-gather, size: 64KiB", "collective: all-to-all, size: 8KiB",
				"application: stencil, repeat: 2, size: 4KiB")
			simulation = "replicates: 1, model: " + oneOf("packet", "flit", "flow", "ideal")
		}
		study := fmt.Sprintf("{endpoints: %s, topology: {family: %s, planes: %s}, "+
			"host: %s, power: %s, %s workload: {%s}, simulation: {%s}}",
			oneOf("12", "16", "22"),
			oneOf("torus", "fattree, radix: 8", "dragonfly, radix: 8", "ndt, n: 3", "hammingmesh", "rail, k: 4",
				"railonly, k: 4, domains: 8", "dimensions", "jellyfish"),
			oneOf("1", "1", "2"), oneOf("null", "{xpus: 4}", "{xpus: 4, contention: ring-share}"),
			oneOf("always-on", "{profile: 400g-deep-sleep, threshold: 0us}",
				"{profile: 400g-dual, threshold: 1us, sleep: direction}"),
			oneOf("", "", "faults: {fraction: 0.05},", "link: {tiers: {endpoint: {rate: 100Gbps}}},",
				"switch: {architecture: twin},"),
			work, simulation)
		read, err := spaces.Read(strings.NewReader(study), "study", spaces.Options{})
		if err != nil {
			continue // some of these values do not go together
		}
		e := testkit.Must(eval.New(read, eval.Options{Parts: true}))
		r := testkit.Must(e.Evaluate(t.Context(), e.Resolve(testkit.Must(read.Only()))))
		if r.Status == model.Failed {
			t.Errorf("%s: %s", study, r.Reason)
		}
		if r.Status == model.OK {
			checkSums(t, study, r)
			checked++
		}
	}
	if checked < studies/2 {
		t.Errorf("only %d of %d studies ran", checked, studies)
	}
}
