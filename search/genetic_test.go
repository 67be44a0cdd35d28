package search_test

import (
	"math"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/search"
)

func zdt(shape func(f, g float64) float64) func([]float64) []float64 {
	return func(x []float64) []float64 {
		g := 1.0
		for _, v := range x[1:] {
			g += 9 * v / float64(len(x)-1)
		}
		return []float64{x[0], g * shape(x[0], g)}
	}
}

func dtlz2(x []float64) []float64 {
	r := 1.0
	for _, v := range x[2:] {
		r += (v - 0.5) * (v - 0.5)
	}
	sin0, cos0 := math.Sincos(x[0] * math.Pi / 2)
	sin1, cos1 := math.Sincos(x[1] * math.Pi / 2)
	return []float64{r * cos0 * cos1, r * cos0 * sin1, r * sin0}
}

// benchmark is a problem whose variables run from 0 to 1.
type benchmark struct {
	variables  int
	objectives func([]float64) []float64
	// pymoo is the median hypervolume of pymoo 0.6.1.5's NSGA2, with a population of 100 and 25,000 evaluations, over
	// the seeds 1 to 11.
	pymoo float64
}

var benchmarks = map[string]benchmark{
	"ZDT1": {variables: 30, pymoo: 0.8697, objectives: zdt(func(f, g float64) float64 { return 1 - math.Sqrt(f/g) })},
	"ZDT2": {variables: 30, pymoo: 0.5359, objectives: zdt(func(f, g float64) float64 { return 1 - f/g*f/g })},
	"ZDT3": {variables: 30, pymoo: 1.3276, objectives: zdt(func(f, g float64) float64 {
		return 1 - math.Sqrt(f/g) - f/g*math.Sin(10*math.Pi*f)
	})},
	"DTLZ2": {variables: 12, pymoo: 0.7034, objectives: dtlz2},
}

func (b benchmark) hypervolume(t *testing.T, seed int64) float64 {
	const steps = 1 << 20
	problem := search.Problem{
		Genes: slices.Repeat([]search.Gene{search.Ordered(steps + 1)}, b.variables),
		Evaluate: each(func(g search.Genome) search.Score {
			x := make([]float64, len(g))
			for i, step := range g {
				x[i] = float64(step) / steps
			}
			return search.Score{Objectives: b.objectives(x)}
		}),
	}
	outcome, err := search.Genetic(t.Context(), problem, search.Options{Evaluations: 25000, Population: 100, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	var points [][]float64
	for _, p := range outcome.Population {
		points = append(points, p.Score.Objectives)
	}
	return search.Hypervolume(points, slices.Repeat([]float64{1.1}, len(points[0])))
}

func TestGeneticMatchesPymooHypervolume(t *testing.T) {
	seeds := 1
	if testkit.IsLong() {
		seeds = 11
	}
	for name, b := range benchmarks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var volumes []float64
			for seed := range int64(seeds) {
				volumes = append(volumes, b.hypervolume(t, seed+1))
			}
			slices.Sort(volumes)
			if median := volumes[seeds/2]; math.Abs(median/b.pymoo-1) > 0.01 {
				t.Errorf("the median hypervolume is %.4f, want within 1%% of %.4f", median, b.pymoo)
			}
		})
	}
}

func TestGeneticFindsAHiddenSubset(t *testing.T) {
	const hidden = 0b1011_0010_1110_0001_0101_1010_0110_1001
	outcome, err := search.Genetic(t.Context(), search.Problem{
		Genes: []search.Gene{search.Subset(32, 16)},
		Evaluate: each(func(g search.Genome) search.Score {
			return search.Score{Objectives: []float64{ones(g[0] ^ hidden)}}
		}),
	}, search.Options{Evaluations: 3000, Population: 40, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if got := outcome.Population[0].Genome[0]; got != hidden {
		t.Errorf("best subset %b, want %b", got, hidden)
	}
}
