package search

import (
	"context"
	"math/rand"
)

// Random scores points whose genes are drawn evenly, so that each branch of a conditional space has the same
// chance whatever its size.
func Random(ctx context.Context, p Problem, o Options) (Outcome, error) {
	d, err := newDriver(p, o)
	if err != nil {
		return Outcome{}, err
	}
	rng := rand.New(rand.NewSource(o.Seed))
	for !d.done() && err == nil {
		_, err = d.score(ctx, d.fill(nil, d.Options.Population, rng))
	}
	return d.Outcome, err
}

// fill adds new random points to a batch until it has the size wanted, or no new point turns up.
func (d *driver) fill(batch []Genome, size int, rng *rand.Rand) []Genome {
	// With this many tries the last point of an even space is missed less than once in 20,000.
	for repeats := 0; len(batch) < size; repeats++ {
		if repeats > 1000+10*len(d.seen) {
			d.Exhausted = true
			break
		}
		genome := make(Genome, len(d.Genes))
		for i, gene := range d.Genes {
			genome[i] = gene.draw(rng)
		}
		if d.admit(d.Identify(genome)) {
			batch = append(batch, genome)
			repeats = 0
		}
	}
	return batch
}
