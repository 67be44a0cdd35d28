package search

import (
	"context"
	"slices"
)

// Grid scores every point once, with the last active gene varying fastest.
func Grid(ctx context.Context, p Problem, o Options) (Outcome, error) {
	d, err := newDriver(p, o)
	if err != nil {
		return Outcome{}, err
	}
	genome := make(Genome, len(p.Genes))
	for i, gene := range p.Genes {
		genome[i] = gene.first()
	}
	for more := true; more && !d.stopped; {
		var batch []Genome
		for more && len(batch) < d.options.Population {
			if err := ctx.Err(); err != nil {
				return d.outcome, err
			}
			id := d.problem.Identify(genome)
			if d.admit(id) {
				batch = append(batch, slices.Clone(genome))
			}
			more = advance(genome, p.Genes, id.Active)
		}
		points, err := d.score(ctx, batch)
		if err != nil {
			return d.outcome, err
		}
		d.outcome.Exhausted = !more && len(points) == len(batch)
	}
	return d.outcome, nil
}

// advance turns the active genes like an odometer. Inactive ones rest at their first value.
func advance(genome Genome, genes []Gene, active []int) bool {
	for _, i := range slices.Backward(active) {
		if value, ok := genes[i].next(genome[i]); ok {
			genome[i] = value
			return true
		}
		genome[i] = genes[i].first()
	}
	return false
}
