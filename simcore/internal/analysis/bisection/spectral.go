package bisection

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// spectralBound is Fiedler's: a set of chips with x of the n endpoints has a boundary of at least λ·x(n-x)/n, where λ
// is the second eigenvalue of the Laplacian and each chip weighs at least its endpoints.
func (g *graph) spectralBound() float64 {
	// The chips without endpoints get this share of the weight. With less the eigenvalue takes longer to find.
	const relayShare = 0.05
	total := float64(g.endpoints)
	half := float64(g.endpoints / 2)
	relayWeight := relayShare * total / float64(max(1, g.chips()-len(g.hosts)))
	scale := make([]float64, g.chips())
	for chip, count := range g.endpointsOf {
		weight := relayWeight
		if count > 0 {
			weight = float64(count)
		}
		scale[chip] = 1 / math.Sqrt(weight)
	}
	return min(g.secondEigenvalue(scale)*half*(total-half)/total, half*g.slowestRate())
}

// secondEigenvalue finds λ by Lanczos's method, which reduces the Laplacian to a small tridiagonal matrix with nearly
// the same extreme eigenvalues. The scale of a chip is the inverse root of its weight.
func (g *graph) secondEigenvalue(scale []float64) float64 {
	const mostSteps, exhausted = 250, 1e-8
	previous := make([]float64, g.chips())
	current := make([]float64, g.chips())
	next := make([]float64, g.chips())
	scaled := make([]float64, g.chips())
	trivial := make([]float64, g.chips()) // the eigenvector whose value is 0
	stream := random.New(0, 0)
	for chip := range next {
		next[chip] = random.Fraction(stream.Uint64())
		trivial[chip] = 1 / scale[chip]
	}
	floats.Scale(1/floats.Norm(trivial, 2), trivial)
	norm := orthogonalise(next, trivial)
	var diagonal, offDiagonal []float64
	for range min(g.chips()-1, mostSteps, 1+lowerBudget/max(1, g.arcCount)) {
		previous, current, next = current, next, previous
		floats.Scale(1/norm, current)
		floats.MulTo(scaled, scale, current)
		for chip := range next {
			next[chip] = float64(g.laplacianRow(chip, scaled)*scale[chip]) - float64(norm*previous[chip])
		}
		along := floats.Dot(next, current)
		floats.AddScaled(next, -along, current)
		norm = orthogonalise(next, trivial)
		diagonal = append(diagonal, along)
		offDiagonal = append(offDiagonal, norm)
		if norm <= exhausted*diagonal[0] {
			break
		}
	}
	return lowestRitzValue(diagonal, offDiagonal)
}

// laplacianRow returns one element of the product of the Laplacian and a vector.
func (g *graph) laplacianRow(chip int, v []float64) (sum float64) {
	for _, a := range g.arcs[chip] {
		sum += float64(a.capacity * (v[chip] - v[a.to]))
	}
	return sum
}

// orthogonalise takes from v its part along a vector of length 1, and returns the length of the rest.
func orthogonalise(v, along []float64) float64 {
	floats.AddScaled(v, -floats.Dot(v, along), along)
	return math.Sqrt(floats.Dot(v, v))
}

// lowestRitzValue returns the lowest eigenvalue of Lanczos's matrix, less the error that its residual allows.
func lowestRitzValue(diagonal, offDiagonal []float64) float64 {
	steps := len(diagonal)
	tridiagonal := mat.NewSymDense(steps, nil)
	for i := range steps {
		tridiagonal.SetSym(i, i, diagonal[i])
		if i > 0 {
			tridiagonal.SetSym(i-1, i, offDiagonal[i-1])
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(tridiagonal, true) {
		return 0
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	return eigen.Values(nil)[0] - math.Abs(offDiagonal[steps-1]*vectors.At(steps-1, 0))
}
