package search_test

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"github.com/netdse/netdse/search"
)

var methods = map[string]func(context.Context, search.Problem, search.Options) (search.Outcome, error){
	"grid": search.Grid, "random": search.Random, "genetic": search.Genetic,
}

func each(score func(search.Genome) search.Score) func(context.Context, []search.Genome) ([]search.Score, error) {
	return func(_ context.Context, batch []search.Genome) (scores []search.Score, _ error) {
		for _, g := range batch {
			scores = append(scores, score(g))
		}
		return scores, nil
	}
}

func ones(x int) float64 { return float64(bits.OnesCount(uint(x))) }

// branching has 7×5 + C(6,3) = 55 points, of which the 7 with a last gene of 0 are dismissed for free.
func branching(visited *[]string) search.Problem {
	identify := func(g search.Genome) search.Identity {
		if g[0] == 0 {
			return search.Identity{Key: fmt.Sprint("grid ", g[1], g[2]), Active: []int{0, 1, 2}}
		}
		return search.Identity{Key: fmt.Sprint("subset ", g[3]), Active: []int{0, 3}}
	}
	return search.Problem{
		Genes:    []search.Gene{search.Category(2), search.Ordered(7), search.Category(5), search.Subset(6, 3)},
		Identify: identify,
		Evaluate: each(func(g search.Genome) search.Score {
			*visited = append(*visited, identify(g).Key)
			if g[0] == 0 && g[2] == 0 {
				return search.Score{Violation: 1, Free: true}
			}
			return search.Score{Objectives: []float64{float64(g[1]), float64(g[3])}}
		}),
	}
}

func TestEveryMethodVisitsEachPointOnce(t *testing.T) {
	for name, method := range methods {
		var visited []string
		outcome, err := method(t.Context(), branching(&visited), search.Options{Population: 8})
		total := len(visited)
		slices.Sort(visited)
		if distinct := len(slices.Compact(visited)); total != 55 || distinct != 55 {
			t.Errorf("%s: %d visits to %d points, want 55", name, total, distinct)
		}
		if err != nil || outcome.Evaluations != 48 || !outcome.Exhausted {
			t.Errorf("%s: %+v, %v; want 48 evaluations, which exhaust the space", name, outcome, err)
		}
	}
}

func TestALargerBudgetContinuesTheSameSearch(t *testing.T) {
	for name, method := range methods {
		var short, long []string
		first, _ := method(t.Context(), branching(&short), search.Options{Population: 8, Evaluations: 21, Seed: 3})
		second, _ := method(t.Context(), branching(&long), search.Options{Population: 8, Evaluations: 37, Seed: 3})
		if first.Evaluations != 21 || second.Evaluations != 37 || !slices.Equal(short, long[:len(short)]) {
			t.Errorf("%s: %d evaluations %v do not begin the %d %v", name, first.Evaluations, short, second.Evaluations, long)
		}
	}
}

func TestAHopelessSpaceEndsTheSearch(t *testing.T) {
	problem := search.Problem{
		Genes:    []search.Gene{search.Ordered(1 << 30), search.Category(1 << 30)},
		Evaluate: each(func(search.Genome) search.Score { return search.Score{Violation: 1, Free: true} }),
	}
	for _, name := range []string{"random", "genetic"} {
		outcome, err := methods[name](t.Context(), problem, search.Options{Evaluations: 10})
		if err != nil || outcome.Evaluations != 0 {
			t.Errorf("%s: %d evaluations, %v", name, outcome.Evaluations, err)
		}
	}
}

func TestAnEvaluationErrorEndsTheSearch(t *testing.T) {
	broken := errors.New("broken")
	problem := search.Problem{
		Genes:    []search.Gene{search.Ordered(9)},
		Evaluate: func(context.Context, []search.Genome) ([]search.Score, error) { return nil, broken },
	}
	for name, method := range methods {
		if _, err := method(t.Context(), problem, search.Options{}); !errors.Is(err, broken) {
			t.Errorf("%s: error %v, want %v", name, err, broken)
		}
	}
}
