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
		_, err = d.score(ctx, d.fill(nil, d.options.Population, rng))
	}
	return d.outcome, err
}
