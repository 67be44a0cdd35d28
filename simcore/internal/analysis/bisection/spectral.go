package bisection

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// spectralBound is Fiedler's: a set of chips with x of the n endpoints has a boundary of at least λ·x(n-x)/n, where λ is the second
// eigenvalue of the Laplacian and each chip weighs at least its endpoints.
func (g *graph) spectralBound() float64 {
	const relayShare = 0.05 // of the weight, for the chips without endpoints; with less the eigenvalue takes longer to find
	total, half := float64(g.total), float64(g.total/2)
	scale := make([]float64, len(g.arcs))
	relayWeight := relayShare * total / float64(max(1, len(g.arcs)-len(g.hosts())))
	for chip, count := range g.endpoints {
		scale[chip] = 1 / math.Sqrt(relayWeight)
		if count > 0 {
			scale[chip] = 1 / math.Sqrt(float64(count))
		}
	}
	return min(g.connectivity(scale)*half*(total-half)/total, half*g.rates[0])
}

// connectivity finds λ by Lanczos's method, and takes off the error that its residual allows. The scale of a chip is the
// inverse root of its weight.
func (g *graph) connectivity(scale []float64) float64 {
	const mostSteps, exhausted = 250, 1e-8
	chips, stream := len(g.arcs), random.New(0, 0)
	vector := func() []float64 { return make([]float64, chips) }
	last := vector()
	current := vector()
	next := vector()
	scaled := vector()
	trivial := vector()
	for i := range next {
		next[i], trivial[i] = random.Fraction(stream.Uint64()), 1/scale[i]
	}
	floats.Scale(1/floats.Norm(trivial, 2), trivial)
	deflate := func(v []float64) float64 { // of the eigenvector whose value is 0
		floats.AddScaled(v, -floats.Dot(v, trivial), trivial)
		return math.Sqrt(floats.Dot(v, v))
	}
	var diagonal, beside []float64
	for norm := deflate(next); len(diagonal) < min(chips-1, mostSteps, 1+lowerBudget/max(1, g.arcCount)); {
		last, current, next = current, next, last
		floats.Scale(1/norm, current)
		floats.MulTo(scaled, scale, current)
		for chip, arcs := range g.arcs {
			var sum float64
			for _, a := range arcs {
				sum += float64(a.capacity * (scaled[chip] - scaled[a.to]))
			}
			next[chip] = float64(sum*scale[chip]) - float64(norm*last[chip])
		}
		along := floats.Dot(next, current)
		floats.AddScaled(next, -along, current)
		norm = deflate(next)
		diagonal = append(diagonal, along)
		beside = append(beside, norm)
		if norm <= exhausted*diagonal[0] {
			break
		}
	}
	return lowestRitzValue(diagonal, beside)
}

func lowestRitzValue(diagonal, beside []float64) float64 {
	steps := len(diagonal)
	tridiagonal := mat.NewSymDense(steps, nil)
	for i := range steps {
		tridiagonal.SetSym(i, i, diagonal[i])
		if i > 0 {
			tridiagonal.SetSym(i-1, i, beside[i-1])
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(tridiagonal, true) {
		return 0
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	return eigen.Values(nil)[0] - math.Abs(beside[steps-1]*vectors.At(steps-1, 0))
}
