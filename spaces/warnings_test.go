package spaces_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces"
)

func warningsOf(t *testing.T, text string) []string {
	t.Helper()
	study, err := spaces.Read(strings.NewReader(text), "s.yaml", spaces.Options{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return study.Warnings()
}

const smallTorus = "topology: {family: torus, dims: [4, 4]}\n"

func TestAKeyWithoutEffectDrawsOneWarningAtItsPlace(t *testing.T) {
	for section, want := range map[string]string{
		"power: {policy: perfbound, threshold: 10us}": "2:28: power.threshold has " +
			"no effect",
		"power: {policy: perfbound, threshold: {choose: [1us, 2us]}}": "2:28: power.threshold has " +
			"no effect",
		"power: {policy: always-on, profile: 400g-dual}": "2:28: power.profile has " +
			"no effect",
		"power: {choose: [{policy: pdt, bound: 1%}, {policy: perfbound, bound: 1%}]}": "2:32: power.bound has " +
			"no effect",
		"qos: {scheduler: round-robin, classes: [{name: a, share: 30%}, b]}": "2:51: qos.classes.0.share " +
			"has no effect",
		"qos: {scheduler: dtable, classes: [a], high: ['a:4']}": "2:40: qos.high has no effect",
		"routing: {algorithm: minimal, bias: 0B}": "2:31: routing.bias has " +
			"no effect",
		"routing:\n  algorithm: adaptive\n  period: 1us": "4:3: routing.period has " +
			"no effect",
		"workload: {collective: all-reduce, algorithm: direct, rings: 1}": "2:55: workload.rings has " +
			"no effect",
		"workload: {collective: all-reduce, root: 0}": "2:36: workload.root has " +
			"no effect",
		"workload: {application: stencil, fanout: 4}": "2:34: workload.fanout has " +
			"no effect",
		"workload: {pattern: tornado, dims: [16], pairs: per-design}": "2:42: workload.pairs has " +
			"no effect",
		"workload: [{load: 0.1}, {load: 0.1, slot: 2ns}]":          "2:37: workload.jobs.1.slot has no effect",
		"link: {tiers: {dim0: {power: {policy: pdt, window: 9}}}}": "2:44: link.tiers.dim0.power.window has no effect",
		"variables: {h: {from: 1, to: 3}}": "2:13: variables.h has " +
			"no effect",
		"search: {method: grid, patience: 3}": "2:24: search.patience has " +
			"no effect",
		"link: {rate: {choose: [400Gbps, 10Gbps]}}\npower: {profile: 400g-deep-sleep}\n": "3:18: the profile " +
			"400g-deep-sleep is for links of 200Gbps and more",
	} {
		if got := warningsOf(t, smallTorus+section); len(got) != 1 || !strings.HasPrefix(got[0], "s.yaml:"+want) {
			t.Errorf("%s: got %q, want only %q", section, got, want)
		}
	}
}

func TestAKeyThatActsInSomeDesignOrSpellsADefaultDrawsNone(t *testing.T) {
	for _, text := range []string{
		smallTorus + "power: {policy: {choose: [perfbound, pdt]}, threshold: 1us}",
		// Only two choices together give the window an effect.
		smallTorus + "power: {policy: {choose: [pdt, perfbound]}, ageing: {choose: [none, ring]}, window: 9}",
		smallTorus + "routing: {algorithm: minimal, bias: 4KiB}\nbaseline: {routing: {algorithm: ugal}}",
		smallTorus + "switch: {flit: 64B, turnaround: 0ns, interleave: false}\nworkload: {self: false, start: 0ns}\n" +
			"link: {tiers: {}}",
		smallTorus + "qos: {classes: [{name: a, share: 30%}, {name: b, share: rest}]}",
		smallTorus + "workload: {collective: all-reduce, algorithms: {all-reduce: direct}}",
		smallTorus + "variables: {limit: 3}\nconstraints: ['diameter < limit']",
		smallTorus + "catalogue: {years: 3}\nhost: {xpus: 1}\nfaults: {fraction: 0}",
		"endpoints: 16\ntopology: {family: torus, n: 2, planes: 1}",
		"endpoints: 16\ntopology: {family: {choose: [torus, fattree]}, taper: 2}\nrouting: {ties: parity}",
	} {
		if got := warningsOf(t, text); got != nil {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestTheExamplesAndTheirExportsDrawNoWarning(t *testing.T) {
	for _, name := range spaces.Examples() {
		study := testkit.Must(spaces.Example(name, spaces.Options{}))
		evaluator := testkit.Must(eval.New(study, eval.Options{}))
		sample := study.Sample()
		warnings := study.Warnings()
		for _, design := range []*spaces.Design{sample[0], sample[len(sample)/2], sample[len(sample)-1]} {
			warnings = slices.Concat(warnings, warningsOf(t, evaluator.Resolve(design).Design.Text()))
		}
		if len(warnings) > 0 {
			t.Errorf("%s: %q", name, warnings)
		}
	}
}
