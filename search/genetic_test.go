package search_test

import (
	"math"
	"slices"
	"testing"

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

// The figures are pymoo 0.6.1.5's: NSGA2 with a population of 100 and 25,000 evaluations, seeds 1 to 11.
func TestGeneticMatchesPymooHypervolume(t *testing.T) {
	const steps = 1 << 20
	for _, c := range []struct {
		name       string
		variables  int
		objectives func([]float64) []float64
		pymoo      float64
	}{
		{"ZDT1", 30, zdt(func(f, g float64) float64 { return 1 - math.Sqrt(f/g) }), 0.8697},
		{"ZDT2", 30, zdt(func(f, g float64) float64 { return 1 - f/g*f/g }), 0.5359},
		{"ZDT3", 30, zdt(func(f, g float64) float64 { return 1 - math.Sqrt(f/g) - f/g*math.Sin(10*math.Pi*f) }), 1.3276},
		{"DTLZ2", 12, dtlz2, 0.7034},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			problem := search.Problem{
				Genes: slices.Repeat([]search.Gene{search.Ordered(steps + 1)}, c.variables),
				Evaluate: each(func(g search.Genome) search.Score {
					x := make([]float64, len(g))
					for i, step := range g {
						x[i] = float64(step) / steps
					}
					return search.Score{Objectives: c.objectives(x)}
				}),
			}
			var volumes []float64
			for seed := range int64(11) {
				outcome, err := search.Genetic(t.Context(), problem, search.Options{Evaluations: 25000, Population: 100, Seed: seed + 1})
				if err != nil {
					t.Fatal(err)
				}
				var points [][]float64
				for _, p := range outcome.Population {
					points = append(points, p.Score.Objectives)
				}
				volumes = append(volumes, search.Hypervolume(points, slices.Repeat([]float64{1.1}, len(points[0]))))
			}
			slices.Sort(volumes)
			t.Logf("median hypervolume %.4f, pymoo %.4f", volumes[5], c.pymoo)
			if math.Abs(volumes[5]/c.pymoo-1) > 0.01 {
				t.Error("they differ by more than 1%")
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
