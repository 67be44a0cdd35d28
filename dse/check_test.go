package dse_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

func exploreText(t *testing.T, dir, text string, set ...string) *dse.Ranking {
	t.Helper()
	study := testkit.Must(spaces.Read(strings.NewReader(text), "test", spaces.Options{Set: set}))
	folder := testkit.Must(dse.OpenFolder(dir))
	defer func() { testkit.Must(0, folder.Close()) }()
	ranking := testkit.Must(dse.Run(t.Context(), study, dse.Options{Folder: folder}))
	testkit.Must(0, folder.Save(ranking))
	return ranking
}

func TestAutoPicksOneModelForAllDesigns(t *testing.T) {
	const study = `
endpoints: 8
topology: {choose: [{family: torus, n: 1}, {family: dimensions, dims: [2, 4]}]}
switch: {buffer: 1MiB}
workload: {collective: all-to-all, algorithm: {choose: [ring, direct]}, packet: 1MiB, size: 1GiB}`
	for _, c := range []struct{ set, want string }{
		{"workload.size=1GiB", model.Packet}, // 7 GiB move directly, and four times that round a ring
		{"workload.size=2GiB", model.Flow},
		{"workload={collective: all-reduce, size: 1024GiB, repeat: 2}", model.Flow}, // beyond the limit on packets
		{"workload={application: transformer, layers: 2, hidden: 4096, batch: 64, tensor_parallel: {choose: [1, 8]}}", model.Flow},
		{"workload={load: 10Gbps}", model.Packet},
	} {
		ranking := exploreText(t, t.TempDir(), study, c.set)
		if len(ranking.Designs) < 2 || slices.ContainsFunc(ranking.Designs, func(d eval.Result) bool { return d.Model != c.want || d.Status != model.OK }) {
			t.Errorf("%s: want every design in %s, got %+v", c.set, c.want, ranking.Designs)
		}
	}
}

func TestAutoPicksForEachScenario(t *testing.T) {
	ranking := exploreText(t, t.TempDir(), `{topology: {family: torus, dims: [4]}, objectives: [cost], scenarios: [
		{name: light, workload: {load: 0.1}}, {name: large, workload: {collective: all-reduce, size: 64GiB}}]}`)
	if d := ranking.Designs[0]; d.Status != model.OK || d.Model != "packet, flow" {
		t.Errorf("it is %s in %q: %s", d.Status, d.Model, d.Reason)
	}
}

// Without head-of-line blocking, the cheaper HyperX is nearly as fast as the fat tree.
const checkedStudy = `
endpoints: 64
topology: {choose: [{family: fattree, radix: 16}, {family: hyperx, n: 2}, {family: torus, n: 2}]}
workload: {collective: all-to-all, algorithm: direct, size: 1MiB}
objectives: [latency, cost]
simulation: {model: flow}`

func TestACheckOfTheFrontAddsFiguresAndChangesNoRank(t *testing.T) {
	dir := t.TempDir()
	plain := exploreText(t, dir, checkedStudy)
	checked := exploreText(t, dir, checkedStudy, "search.check=packet")
	if checked.Simulations != 2 || len(checked.Front()) != 2 || checked.OrderChanges == nil {
		t.Fatalf("%d simulations for a front of %d", checked.Simulations, len(checked.Front()))
	}
	inPacket := exploreText(t, dir, checkedStudy, "simulation.model=packet")
	if again := exploreText(t, dir, checkedStudy, "search.check=packet"); again.Simulations != 0 {
		t.Errorf("%d simulations on resuming", again.Simulations)
	}
	for i, d := range checked.Designs {
		if d.ID != plain.Designs[i].ID || d.Metrics["runtime_ns"] != plain.Designs[i].Metrics["runtime_ns"] || (d.Check != nil) != (d.Front == 1) {
			t.Errorf("rank %d is %+v, and without a check %+v", d.Rank, d, plain.Designs[i])
		}
		same := inPacket.Designs[slices.IndexFunc(inPacket.Designs, func(other eval.Result) bool { return other.ID == d.ID })]
		if d.Check != nil && d.Check.Metrics["runtime_ns"] != same.Metrics["runtime_ns"] {
			t.Errorf("rank %d takes %g ns in the check, and %g in packet", d.Rank, d.Check.Metrics["runtime_ns"], same.Metrics["runtime_ns"])
		}
	}
}

func TestReportsSayWhenACheckChangesTheOrder(t *testing.T) {
	dir := t.TempDir()
	exploreText(t, dir, checkedStudy, "search.check=packet")
	stored := testkit.Must(dse.Open(t.Context(), dir, simcore.Builtin()))
	// Energy goes with the run time, and in flow the smaller network's lower power decides.
	byEnergy := testkit.Must(stored.Ask(dse.Query{Objectives: []string{"network_energy_j"}}))
	byTime := testkit.Must(stored.Ask(dse.Query{Objectives: []string{"runtime_ns"}}))
	limited := exploreText(t, dir, checkedStudy, "search.check=packet", `constraints=["runtime_ns < 25000"]`)
	for want, ranking := range map[string]*dse.Ranking{"the order changes to rank 2, 1": byEnergy, "the order stays the same": byTime, "is infeasible there": limited} {
		var text bytes.Buffer
		testkit.Must(0, reports.Ranking(&text, ranking, reports.Options{Format: reports.Markdown}))
		if !strings.Contains(text.String(), want) || !strings.Contains(text.String(), "Model: flow.") {
			t.Errorf("the report lacks %q:\n%s", want, &text)
		}
	}
}
