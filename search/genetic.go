package search

import (
	"cmp"
	"context"
	"math"
	"math/rand"
	"slices"

	"github.com/netdse/netdse/search/internal/evolve"
)

// Genetic runs NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002) with its rule for constraints. Unlike the
// paper's, it never scores a point twice: when breeding finds nothing new, it draws random points.
func Genetic(ctx context.Context, p Problem, o Options) (Outcome, error) {
	d, err := newDriver(p, o)
	if err != nil {
		return Outcome{}, err
	}
	g := genetic{driver: d, active: len(p.Genes)}
	err = evolve.Run(o.Seed, evolve.Species[Genome]{
		Clone: slices.Clone[Genome], Mutate: g.mutate, Cross: g.cross,
		Next: func(rng *rand.Rand, breed func() [2]Genome) ([]Genome, error) { return g.next(ctx, rng, breed) },
	})
	return d.Outcome, err
}

type genetic struct {
	*driver
	// active is how many genes decided the latest point, which sets the rate of mutation.
	active int
}

func (g *genetic) mutate(genome Genome, rng *rand.Rand) {
	for i, gene := range g.Genes {
		if rng.Intn(max(2, g.active)) == 0 {
			genome[i] = gene.mutate(genome[i], rng)
		}
	}
}

func (g *genetic) cross(a, b Genome, rng *rand.Rand) {
	for i, gene := range g.Genes {
		a[i], b[i] = gene.cross(a[i], b[i], rng)
	}
}

func (g *genetic) next(ctx context.Context, rng *rand.Rand, breed func() [2]Genome) ([]Genome, error) {
	size := g.Options.Population
	pool := g.Outcome.Population
	// The first generation replaces its free points, so that it starts from a spread of real ones.
	const firstRounds = 20
	for round := 0; !g.done() && (round == 0 || breed == nil && round < firstRounds && g.Outcome.Evaluations < size); round++ {
		wanted := size - g.Outcome.Evaluations
		if breed != nil {
			wanted = size
		}
		points, err := g.score(ctx, g.fill(g.propose(wanted, breed), wanted, rng))
		if err != nil {
			return nil, err
		}
		pool = append(pool, points...)
	}
	g.Outcome.Population = survive(pool, size)
	if g.done() {
		return nil, nil
	}
	genomes := make([]Genome, len(g.Outcome.Population))
	for i, point := range g.Outcome.Population {
		genomes[i] = point.Genome
	}
	return genomes, nil
}

// propose mixes suggestions with children. Either makes up for a lack of the other.
func (g *genetic) propose(size int, breed func() [2]Genome) (batch []Genome) {
	var suggested []Genome
	if g.Suggest != nil {
		suggested = g.Suggest(size)
	}
	take := func(upTo int) {
		for ; len(suggested) > 0 && len(batch) < upTo; suggested = suggested[1:] {
			if g.admit(g.Identify(suggested[0])) {
				batch = append(batch, suggested[0])
			}
		}
	}
	if breed != nil {
		take(size * 2 / 3)
		batch = g.addChildren(batch, breed)
	}
	take(size)
	return batch
}

func (g *genetic) addChildren(batch []Genome, breed func() [2]Genome) []Genome {
	const matingsPerChild = 10
	size := g.Options.Population
	for mating := 0; mating < matingsPerChild*size && len(batch) < size; mating++ {
		for _, child := range breed() {
			if len(batch) == size {
				break
			}
			id := g.Identify(child)
			g.active = len(id.Active)
			if g.admit(id) {
				batch = append(batch, child)
			}
		}
	}
	return batch
}

// survive returns the best points in order: feasible ones by front and then by crowding, then the rest by
// their violation. The best of each niche is among them, as far as half of the places allow.
func survive(pool []Point, size int) []Point {
	var feasible, infeasible []Point
	var objectives [][]float64
	for _, p := range pool {
		if p.Score.Violation > 0 {
			infeasible = append(infeasible, p)
		} else {
			feasible = append(feasible, p)
			objectives = append(objectives, p.Score.Objectives)
		}
	}
	best := make([]Point, 0, len(pool))
	for _, front := range Fronts(objectives) {
		distance := crowding(objectives, front)
		slices.SortStableFunc(front, func(a, b int) int { return cmp.Compare(distance[b], distance[a]) })
		for _, i := range front {
			best = append(best, feasible[i])
		}
	}
	slices.SortStableFunc(infeasible, func(a, b Point) int { return cmp.Compare(a.Score.Violation, b.Score.Violation) })
	return cut(append(best, infeasible...), size)
}

func cut(ordered []Point, size int) (kept []Point) {
	leaders := map[int]bool{}
	seen := map[string]bool{"": true}
	for i, p := range ordered {
		if !seen[p.Score.Niche] && len(leaders) < size/2 {
			leaders[i] = true
			seen[p.Score.Niche] = true
		}
	}
	open := size - len(leaders)
	for i, p := range ordered {
		if leaders[i] {
			kept = append(kept, p)
		} else if open > 0 {
			kept = append(kept, p)
			open--
		}
	}
	return kept
}

// crowding returns, for each point of a front, the room between its neighbours.
func crowding(points [][]float64, front []int) []float64 {
	distance := make([]float64, len(points))
	for axis := range points[front[0]] {
		order := slices.Clone(front)
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(points[a][axis], points[b][axis]) })
		first, last := order[0], order[len(order)-1]
		span := points[last][axis] - points[first][axis]
		if span == 0 {
			continue
		}
		distance[first], distance[last] = math.Inf(1), math.Inf(1)
		for i := 1; i < len(order)-1; i++ {
			distance[order[i]] += (points[order[i+1]][axis] - points[order[i-1]][axis]) / span
		}
	}
	return distance
}
