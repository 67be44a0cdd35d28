package dse

import (
	"context"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// frontOf returns the simulated designs that no other dominates, and their objectives.
func frontOf(designs []*design, objectives []eval.Metric) (front []*design, points [][]float64) {
	var working []*design
	var all [][]float64
	for _, d := range designs {
		if d.simulated() && d.result.Status == model.OK {
			working, all = append(working, d), append(all, point(*d.result, objectives))
		}
	}
	for _, first := range search.Fronts(all)[:min(1, len(all))] {
		for _, i := range first {
			front, points = append(front, working[i]), append(points, all[i])
		}
	}
	return front, points
}

// searchLocally spends the last fifth of a genetic search's evaluations on the neighbours of the front: the designs that
// differ from one of its members in a single choice. When there are none, it takes any that are open.
func (x *exploration) searchLocally(ctx context.Context) (err error) {
	if !x.plan.closes() || x.unfinished {
		return nil
	}
	budget := x.plan.Evaluations
	if ended := x.plan.withClosing(x.evaluations); budget == 0 || x.evaluations < x.plan.mainBudget() {
		budget = ended
	}
	x.digest()
	x.progress.update(func(p *Progress) { p.Total = budget })
	var near []*design
	met, visited := map[*design]bool{}, map[*design]bool{}
	next := func(count int) (batch []*design) {
		if x.evaluations >= budget {
			return nil
		}
		front, _ := frontOf(x.designs, x.evaluator.Objectives())
		for _, centre := range slices.DeleteFunc(front, func(d *design) bool { return visited[d] }) {
			visited[centre] = true
			for _, d := range x.neighbours(centre) {
				if !met[d] {
					near, met[d] = append(near, d), true
				}
			}
		}
		if x.plan.estimates {
			if err = x.estimate(ctx, slices.DeleteFunc(slices.Clone(near), (*design).judged)); err != nil {
				return nil
			}
		}
		pool := slices.DeleteFunc(slices.Clone(near), func(d *design) bool { return d.tried || d.judged() && !x.open(d) })
		if len(pool) == 0 {
			pool = x.pool()
		}
		for picker := x.picker(pool); len(batch) < min(len(pool), max(1, count/2)); {
			batch = append(batch, pool[picker.Next(func(int) bool { return true })])
		}
		return batch
	}
	if pursuit := x.pursue(ctx, max(1, budget), next, func() bool { x.digest(); return x.unfinished }); pursuit != nil {
		return pursuit
	}
	x.digest()
	return err
}

func (x *exploration) neighbours(centre *design) (near []*design) {
	const mostPerGene = 16
	genes := x.study.Genes()
	for _, gene := range centre.Active {
		genome, values := slices.Clone(centre.Genome), genes[gene].Neighbours(centre.Genome[gene])
		for _, genome[gene] = range values[:min(len(values), mostPerGene)] {
			d, _ := x.meet(genome)
			near = append(near, d)
		}
	}
	return near
}

// confirm simulates the front again with the seeds that follow the study's, and goes by those figures: the ones that put a
// design there are the luckiest of many. Whatever then joins the front is confirmed in turn.
func (x *exploration) confirm(ctx context.Context) error {
	objectives := x.evaluator.Objectives()
	if x.unfinished || x.found == 0 || x.study.Sample()[0].Simulation.Model == model.Analytic {
		return nil
	}
	x.progress.begin("confirming", 0)
	if err := x.confirmBaseline(ctx); err != nil {
		return err
	}
	for !x.unfinished {
		front, points := frontOf(x.ranked(), objectives)
		if front = slices.DeleteFunc(front, func(d *design) bool { return d.result.Confirmed }); len(front) > 0 {
			if err := x.confirmAll(ctx, front); err != nil {
				return err
			}
			continue
		}
		// A grid leaves no design open, and the new figures may no longer rule out all that the old ones did.
		x.sieve.Learn()
		x.sieve.SetFront(points)
		if x.plan.Method != grid || !x.plan.estimates || x.clock.outOfTime || x.plan.Evaluations > 0 && x.evaluations >= x.plan.Evaluations {
			break
		}
		reopened := slices.DeleteFunc(slices.Clone(x.designs), func(d *design) bool { return !x.open(d) })
		if x.plan.Evaluations > 0 {
			reopened = reopened[:min(len(reopened), x.plan.Evaluations-x.evaluations)]
		}
		if len(reopened) == 0 {
			break
		}
		if err := x.simulate(ctx, reopened); err != nil {
			return err
		}
	}
	return nil
}

func reseeded(d *spaces.Design) *spaces.Design {
	d = new(*d)
	d.Simulation.Seed += d.Simulation.Replicates
	return d
}

// confirmBaseline keeps the baseline on the same traffic as the front that is compared with it.
func (x *exploration) confirmBaseline(ctx context.Context) error {
	if x.baseline == nil || !x.baseline.simulated() {
		return nil
	}
	r, err := x.evaluator.Reference(ctx, x.evaluator.Resolve(reseeded(labelledBaseline(x.study))))
	if err == nil {
		x.replace(x.baseline, r)
	}
	return err
}

func (x *exploration) confirmAll(ctx context.Context, front []*design) error {
	candidates := make([]*eval.Candidate, len(front))
	for i, d := range front {
		candidates[i] = x.evaluator.Resolve(reseeded(x.decode(d.Genome).design))
	}
	x.progress.update(func(p *Progress) { p.Total = p.Done + len(front) })
	results, err := x.evaluator.All(ctx, candidates, x.progress.count)
	for i := 0; err == nil && i < len(results); i++ {
		x.replace(front[i], results[i])
	}
	return err
}

func (x *exploration) replace(d *design, again eval.Result) {
	if first := d.result; again.Cause == eval.NotStored {
		x.unfinished = true
	} else {
		again.Confirmed, again.Baseline, again.Found, again.Fresh = true, first.Baseline, first.Found, first.Fresh || again.Fresh
		d.result = &again
	}
}
