package eval

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/netdse/netdse/eval/internal/wire"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/spaces"
)

func evaluatorOf(text string, o Options) *Evaluator {
	return testkit.Must(New(testkit.Must(spaces.Read(strings.NewReader(text), "study", spaces.Options{})), o))
}

// through returns a Remote that leads to an evaluator which has read a study for itself.
func through(text string) Remote {
	worker := evaluatorOf(text, Options{})
	return func(ctx context.Context, task []byte, _ int64) ([]byte, error) { return worker.Perform(ctx, task) }
}

// unbuildable returns families that can be fitted, and fail the evaluation that builds them.
func unbuildable() simcore.Registry {
	registry := simcore.Builtin()
	for i, family := range registry.Families {
		registry.Families[i].Fit = func(r topology.Request) (topology.Shape, error) {
			shape, err := family.Fit(r)
			shape.Build = func() (*topology.Network, error) { panic("the driver builds a network") }
			return shape, err
		}
	}
	return registry
}

// everyDesign evaluates the baseline and the options of a study's one choice.
func everyDesign(t *testing.T, e *Evaluator) []Result {
	t.Helper()
	var candidates []*Candidate
	if e.study.Baseline != nil {
		candidates = append(candidates, e.Resolve(e.study.Baseline))
	}
	for option := range int(e.study.Size()) {
		genome := make(search.Genome, len(e.study.Genes()))
		for gene := range genome {
			genome[gene] = option
		}
		design, _, err := e.study.Design(genome)
		candidates = append(candidates, e.Resolve(testkit.Must(design, err)))
	}
	return testkit.Must(e.All(t.Context(), candidates, nil))
}

const twoTori = "topology: {family: torus, dims: {choose: [[3, 3], " +
	"[9]]}}\nworkload: {load: 10Gbps}\nsimulation: {precision: 0.2}"

func TestRemoteResultsEqualLocalOnes(t *testing.T) {
	t.Parallel()
	const torus = "topology: {family: torus, dims: [3, 3]}\n"
	for name, text := range map[string]string{
		"no choice, one switch": "topology: {family: fattree, levels: 1, radix: 8}\nsimulation: {precision: 0.2}",
		"baseline":              twoTori + "\nbaseline: {topology: {family: mesh, dims: [3, 3]}}",
		"unsafe and infeasible": torus + "switch: {vcs: {choose: [1, 2]}}\n" +
			"workload: {pattern: transpose}\nsimulation: {precision: 0.2}",
		"faults and limits": torus + "faults: 0.1\nconstraints: [bisection_gbps > 0, worst_link_load > 0]\n" +
			"simulation: {precision: 0.2}",
		"no warm-up": torus + "simulation: {warmup: 0ns, duration: 20us, replicates: 2}",
		"saturation of two jobs": torus + "objectives: [throughput]\nsimulation: {precision: 0.2}\n" +
			"workload: {jobs: [{name: a, load: 10Gbps}, {name: b, load: 3Gbps, packet: 256B}]}",
		"scenarios against links always on": torus +
			"power: {policy: pdt, profile: 400g-deep-sleep, threshold: {choose: [1us, 10us]}}\n" +
			"scenarios: [{name: a, workload: {collective: all-reduce, size: 64KiB}}, " +
			"{name: b, workload: {collective: all-gather, size: 64KiB}}]",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := Options{Parts: true, Sketches: true, Prices: true, Explain: true}
			want := everyDesign(t, evaluatorOf(text, options))
			options.Remote = through(text)
			driver := evaluatorOf(text, options)
			driver.registry = unbuildable()
			for i, got := range everyDesign(t, driver) {
				text := func(r Result) string { return string(testkit.Must(json.Marshal([]any{r, r.Sketch, r.Fresh}))) }
				if text(got) != text(want[i]) || got.Status == model.Failed {
					t.Errorf("got %s\nwant %s", text(got), text(want[i]))
				}
			}
		})
	}
}

type mapStore struct{ sync.Map }

func (s *mapStore) Load(key string) (model.Counters, bool) {
	value, _ := s.Map.Load(key)
	counters, ok := value.(model.Counters)
	return counters, ok
}

func (s *mapStore) Save(key, _ string, counters model.Counters) error {
	s.Store(key, counters)
	return nil
}

func TestOnlyWhatTheStoreLacksIsSentAndOnlyResultsAreStored(t *testing.T) {
	t.Parallel()
	store, worker := new(mapStore), through(twoTori)
	for _, step := range []struct {
		lost   bool
		sent   int64
		status model.Status
	}{{true, 2, model.Failed}, {false, 2, model.OK}, {true, 0, model.OK}} {
		var sent atomic.Int64
		results := everyDesign(t, evaluatorOf(twoTori,
			Options{Store: store, Remote: func(ctx context.Context, data []byte, memory int64) ([]byte, error) {
				if testkit.Must(wire.Decode[wire.Task](data)).Work == wire.Simulate {
					sent.Add(1)
					if step.lost {
						return nil, errors.New("lost")
					}
				}
				return worker(ctx, data, memory)
			}}))
		if sent.Load() != step.sent || results[0].Status != step.status {
			t.Errorf("%d simulations were sent and the status is %s, want %+v", sent.Load(), results[0].Status, step)
		}
	}
}

func TestAWorkerWithOtherFilesIsFoundOut(t *testing.T) {
	t.Parallel()
	const torus = "topology: {family: torus, dims: [3]}\n"
	for name, c := range map[string]struct {
		study, before, after string
		changesWork          bool
	}{
		"matrix.csv": {torus + "workload: {matrix: FILE}", "0,1,1\n1,0,1\n1,1,0", "0,1,1\n1,0,1\n1,2,0", true},
		"fabric.txt": {"topology: {family: file, format: anynet, path: FILE}", "router 0 node 0 router 1\nrouter 1 node 1",
			"router 0 node 0 node 2 router 1\nrouter 1 node 1", true},
		"trace.goal":  {torus + "workload: {trace: FILE}", goal("8"), goal("9"), true},
		"prices.yaml": {torus + "catalogue: FILE", "usd_per_kwh: 0.1", "usd_per_kwh: 0.2", false},
	} {
		path := testkit.File(t, name, c.before)
		text := strings.Replace(c.study, "FILE", path, 1)
		same := evaluatorOf(text, Options{})
		var changed *Evaluator
		driver := evaluatorOf(text, Options{Remote: func(ctx context.Context, task []byte, _ int64) ([]byte,
			error) {
			return changed.Perform(ctx, task)
		}})
		want := driver.Fingerprint()
		if same.Fingerprint() != want {
			t.Errorf("%s: equal files have unequal fingerprints", name)
		}
		testkit.Must(0, os.WriteFile(path, []byte(c.after), 0o666))
		changed = evaluatorOf(text, Options{})
		if changed.Fingerprint() == want {
			t.Errorf("%s: unequal files have equal fingerprints", name)
		}
		if got := everyDesign(t, driver)[0]; (got.Reason == errOtherStudy.Error()) != c.changesWork {
			t.Errorf("%s: a task gives %s: %s", name, got.Status, got.Reason)
		}
	}
}

func goal(bytes string) string {
	return "num_ranks 2\nrank 0 {\nl1: send " + bytes + "b to 1 tag 0\n}\nrank 1 {\nl1: recv " + bytes +
		"b from 0 tag 0\n}\n"
}
