package ports

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology/twin"
	"github.com/netdse/netdse/simcore/traffic"
)

// Simulation is what the packet engine measured for one wiring.
type Simulation struct {
	Wiring string       `json:"wiring"`
	Status model.Status `json:"status"`
	Reason string       `json:"reason,omitempty"`
	// Load is the same for all wirings, as a fraction of an endpoint's link. The next three are at that load.
	Load    float64 `json:"load"`
	Latency float64 `json:"latency_ns,omitempty"`
	// Utilisation is the mean of the internal links, and CountedUtilisation what the counted paths make it.
	Utilisation        float64 `json:"internal_utilisation"`
	CountedUtilisation float64 `json:"counted_utilisation,omitempty"`
	ThroughputBound    float64 `json:"throughput_bound,omitempty"`
	SaturationLoad     float64 `json:"saturation_load,omitempty"`
}

// trial is a wiring to simulate: one mask for all nodes, or one for each.
type trial struct {
	name      string
	masks     []twin.Mask
	crossings float64
}

// simulateContenders runs the wirings that could win, and the worst. They are the best few, the one with the shortest routes,
// and then every other whose bound lies above the highest load that one of those has carried.
func (t *torus) simulateContenders(ctx context.Context, r *Ranking, bounded, all []twin.Standing) error {
	const fewBest, mostMore = 3, 16
	trialsOf := func(ranks []int) (trials []trial) {
		for _, i := range ranks {
			trials = append(trials, trial{fmt.Sprintf("rank %d: %s", i+1, all[i].Mask), []twin.Mask{all[i].Mask}, t.overAll(all[i].Crossings)})
		}
		return trials
	}
	shortest := slices.MinFunc(all, func(a, b twin.Standing) int { return cmp.Compare(a.Crossings, b.Crossings) })
	var first []int
	for i, s := range all {
		if i < fewBest || s == shortest || i == len(all)-1 {
			first = append(first, i)
		}
	}
	load, err := t.commonLoad(ctx, "minimal", trialsOf(first))
	if err != nil {
		return err
	}
	runs, err := t.simulateAt(ctx, "minimal", trialsOf(first), load)
	if err != nil {
		return err
	}
	byRank, carried := map[int]Simulation{}, 0.0
	for i, run := range runs {
		byRank[first[i]], carried = run, max(carried, run.SaturationLoad)
	}
	var more []int
	for i, s := range bounded {
		if t.pathsPerLoad*t.width("internal")/s.Load > carried && !slices.Contains(first, i) {
			more = append(more, i)
		}
	}
	if len(more) > mostMore {
		r.Notes = append(r.Notes, fmt.Sprintf("%d further wirings have a bound above the best saturation load, and were not simulated", len(more)-mostMore))
		more = more[:mostMore]
	}
	if runs, err = t.simulateAt(ctx, "minimal", trialsOf(more), load); err != nil {
		return err
	}
	for i, run := range runs {
		byRank[more[i]] = run
	}
	for _, rank := range slices.Sorted(maps.Keys(byRank)) {
		r.Simulations = append(r.Simulations, byRank[rank])
	}
	return nil
}

func (t *torus) simulate(ctx context.Context, algorithm string, trials []trial) ([]Simulation, error) {
	load, err := t.commonLoad(ctx, algorithm, trials)
	if err != nil {
		return nil, err
	}
	return t.simulateAt(ctx, algorithm, trials, load)
}

func (t *torus) simulateAt(ctx context.Context, algorithm string, trials []trial, load traffic.Load) ([]Simulation, error) {
	evaluator, err := eval.New(t.study, eval.Options{Workers: t.question.Workers, Links: true})
	if err != nil {
		return nil, err
	}
	candidates := t.candidates(evaluator, algorithm, trials, load)
	var mutex sync.Mutex
	t.planned += 2 * len(trials)
	done := func(eval.Result) {
		mutex.Lock()
		defer mutex.Unlock()
		t.finished++
		if t.question.Progress != nil {
			t.question.Progress(t.finished, t.planned)
		}
	}
	results, err := evaluator.All(ctx, candidates, done)
	if err != nil {
		return nil, err
	}
	saturations, err := evaluator.Saturations(ctx, candidates, done)
	if err != nil {
		return nil, err
	}
	simulations := make([]Simulation, len(trials))
	for i, r := range results {
		offered := r.Metrics["offered_load"]
		simulations[i] = Simulation{
			Wiring: trials[i].name, Status: r.Status, Reason: r.Reason, Load: offered, Latency: r.Metrics["latency_ns"],
			Utilisation:        internalUtilisation(r.Links),
			CountedUtilisation: offered * trials[i].crossings / t.pathsPerLoad / (2 * t.Nodes() * t.width("internal")),
			ThroughputBound:    r.Metrics["throughput_bound"], SaturationLoad: saturations[i].Metrics["saturation_load"],
		}
	}
	return simulations, nil
}

// commonLoad returns the load that was set, or else one that every wiring carries with ease.
func (t *torus) commonLoad(ctx context.Context, algorithm string, trials []trial) (traffic.Load, error) {
	const shareOfBound = 0.4
	load := t.design.Workload.Load
	evaluator, err := eval.New(t.study, eval.Options{})
	if err != nil || !load.Saturate {
		return load, err
	}
	lowest := 1 / t.design.Workload.Burst.Peak()
	for _, c := range t.candidates(evaluator, algorithm, trials, load) {
		r, err := evaluator.Inspect(ctx, c)
		if err != nil {
			return load, err
		}
		if bound, known := r.Metrics["throughput_bound"]; known {
			lowest = min(lowest, bound/t.design.Workload.Burst.Peak())
		} else {
			return load, input.Errorf("it cannot be simulated: %s", r.Reason)
		}
	}
	twoDigits := math.Pow(10, 1-math.Floor(math.Log10(shareOfBound*lowest)))
	return traffic.Load{Fraction: math.Round(shareOfBound*lowest*twoDigits) / twoDigits}, nil
}

func (t *torus) candidates(e *eval.Evaluator, algorithm string, trials []trial, load traffic.Load) []*eval.Candidate {
	candidates := make([]*eval.Candidate, len(trials))
	for i, tr := range trials {
		design := t.design.WithJobs(func(job *traffic.Job) { job.Load = load })
		design.Routing.Algorithm, design.Topology.Params = algorithm, maps.Clone(design.Topology.Params)
		design.Topology.Params["ports"] = param.Text(strings.Trim(fmt.Sprintf("%d", tr.masks), "[]"))
		if t.Order != nil {
			design.Topology.Params["order"] = param.Text(t.Order.String())
		}
		candidates[i] = e.Resolve(design)
	}
	return candidates
}

func internalUtilisation(links []model.LinkUse) float64 {
	var sum, count float64
	for _, l := range links {
		if l.Kind == fabric.Internal.String() {
			sum += l.Utilisation
			count++
		}
	}
	return sum / max(count, 1)
}
