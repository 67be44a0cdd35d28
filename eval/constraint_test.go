package eval_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// inspectUnder inspects the first design of a study under one constraint, or none.
func inspectUnder(t *testing.T, text, constraint string) (eval.Result, error) {
	t.Helper()
	if constraint != "" {
		text += "\nconstraints: ['" + constraint + "']"
	}
	study := testkit.Must(spaces.Read(strings.NewReader(text), "s.yaml", spaces.Options{}))
	evaluator, err := eval.New(study, eval.Options{})
	if err != nil {
		return eval.Result{}, err
	}
	return evaluator.Inspect(t.Context(), evaluator.Resolve(study.Sample()[0]))
}

func TestConstraintsAndFiltersSeeFittedValues(t *testing.T) {
	const (
		tree  = "endpoints: 16\ntopology: {family: fattree}" // two levels of radix r reach r*r/2 endpoints, so r is 6
		torus = "endpoints: 8\ntopology: {family: torus}"    // 2x2x2 in one rack, whose cables have 2 m
		rails = "topology: {family: railonly, domains: 2, k: 4}"
	)
	for _, c := range []struct{ study, key, value string }{
		{tree, "topology.radix", "6"}, {tree, "topology.levels", "2"}, {tree, "topology.planes", "1"},
		{tree, "workload.ranks", "16"}, {tree, "host.nics", "1"}, {tree, "switch.turnaround", "0ns"},
		{tree, "switch.buffer", "32 KiB"}, {tree, "link.rate", "50GB/s"}, {tree, "link.tiers.endpoint.rate", "0.4Tbps"},
		{tree, "routing.algorithm", `"dor"`}, {tree, "topology.family", `"Fat-Tree"`}, {tree, "workload.load", "10%"},
		{tree + "\nhost: {xpus: 4}", "host.nics", "4"},
		{tree + "\nworkload: {pattern: neighbour}", "workload.pattern", `"neighbor"`},
		{torus, "topology.n", "3"}, {torus, "topology.dims", "[2, 2, 2]"}, {torus, "topology.p", "1"},
		{torus, "link.latency", "0.01us"}, {torus, "link.tiers.dim1.latency", "10ns"},
		{rails, "host.xpus", "4"}, {torus + "\nworkload: {collective: barrier, algorithm: direct}", "workload.algorithm",
			`"direct"`},
	} {
		stored := testkit.Must(inspectUnder(t, c.study, ""))
		for operator, want := range map[string]bool{" == ": true, " != ": false} {
			text := c.key + operator + c.value
			got, err := inspectUnder(t, c.study, text)
			if err != nil || (got.Status == model.OK) != want {
				t.Errorf("under %s the design is %s (%v)", text, got.Status, err)
			}
			kept, _, err := eval.Filter([]eval.Result{stored}, []spaces.Phrase{spaces.NewPhrase(text, "--where")},
				simcore.Builtin())
			if err != nil || (len(kept) == 1) != want {
				t.Errorf("--where %s keeps %d designs (%v)", text, len(kept), err)
			}
		}
	}
}

func TestAConditionThatDoesNotApplyLeavesTheOthersInForce(t *testing.T) {
	const study = "endpoints: 16\ntopology: {family: {choose: [torus, fattree]}}"
	for constraint, want := range map[string]model.Status{
		"topology.taper > 5":                     model.OK,
		"topology.taper > 5 && cost_usd < 1 USD": model.Infeasible,
	} {
		if got := testkit.Must(inspectUnder(t, study, constraint)); got.Status != want {
			t.Errorf("under %s the torus is %s, want %s", constraint, got.Status, want)
		}
	}
}

func TestAVoidOrMismatchedConstraintIsBadInput(t *testing.T) {
	for constraint, want := range map[string]string{
		"power.threshold < 1us":              "applies to no design",
		"diameter < 9 && power.bound < 1%":   "applies to no design",
		"table_bytes < 1KiB":                 "applies to no design",
		"latency_ns < 2GB":                   "a time meets a size",
		"latency_ns < 5%":                    "a time meets a plain number",
		"link.rate >= 400GB":                 "a rate meets a size",
		"switches < 3 kW":                    "a plain number or a percentage meets a power",
		"switch.buffer >= link.rate * 100ns": "a product or a quotient", // which would be in bits
		"cost_usd < 2M":                      `"M" is no unit`,
		"topology.radx < 3":                  `did you mean "topology.radix"`,
		`routing.algorithm == "ugall"`:       `did you mean "ugal"`,
	} {
		_, err := inspectUnder(t, "topology: {family: torus, dims: [4]}", constraint)
		if !input.IsError(err) || !strings.HasPrefix(err.Error(), "s.yaml:2:15: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q at its place", constraint, err, want)
		}
	}
}
