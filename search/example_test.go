package search_test

import (
	"context"
	"fmt"
	"log"

	"github.com/netdse/netdse/search"
)

func ExampleGenetic() {
	outcome, err := search.Genetic(context.Background(), search.Problem{
		Genes: []search.Gene{search.Ordered(50), search.Ordered(50)},
		Evaluate: func(_ context.Context, batch []search.Genome) (scores []search.Score, _ error) {
			for _, g := range batch {
				scores = append(scores, search.Score{Objectives: []float64{float64((g[0]-7)*(g[0]-7) + (g[1]-30)*(g[1]-30))}})
			}
			return scores, nil
		},
	}, search.Options{Evaluations: 400, Population: 20, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Population[0].Genome)
	// Output: [7 30]
}

func ExampleFronts() {
	fmt.Println(search.Fronts([][]float64{{1, 3}, {2, 4}, {3, 1}}))
	// Output: [[0 2] [1]]
}
