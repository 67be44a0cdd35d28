package dse

import (
	"context"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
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
			front = append(front, working[i])
			points = append(points, all[i])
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
	met := map[*design]bool{}
	visited := map[*design]bool{}
	next := func(count int) (batch []*design) {
		if x.evaluations >= budget {
			return nil
		}
		front, _ := frontOf(x.designs, x.evaluator.Objectives())
		for _, centre := range slices.DeleteFunc(front, func(d *design) bool { return visited[d] }) {
			visited[centre] = true
			for _, d := range x.neighbours(centre) {
				if !met[d] {
					near = append(near, d)
					met[d] = true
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
		genome := slices.Clone(centre.Genome)
		values := genes[gene].Neighbours(centre.Genome[gene])
		for _, genome[gene] = range values[:min(len(values), mostPerGene)] {
			d, _ := x.meet(genome)
			near = append(near, d)
		}
	}
	return near
}
