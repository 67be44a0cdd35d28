package search_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/netdse/netdse/search"
)

func TestFrontsAndHypervolumeEqualPymoo(t *testing.T) {
	data, err := os.ReadFile("testdata/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	var vectors struct {
		Cases []struct {
			Name        string
			Points      [][]float64
			Ref         []float64
			Hypervolume float64
			Rank        []int
		}
	}
	if err := json.Unmarshal(data, &vectors); err != nil || len(vectors.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range vectors.Cases {
		ranks := make([]int, len(c.Points))
		for rank, front := range search.Fronts(c.Points) {
			for _, i := range front {
				ranks[i] = rank
			}
		}
		if !slices.Equal(ranks, c.Rank) {
			t.Errorf("%s: ranks %v, want %v", c.Name, ranks, c.Rank)
		}
		if got := search.Hypervolume(c.Points, c.Ref); got != c.Hypervolume {
			t.Errorf("%s: hypervolume %v, want %v", c.Name, got, c.Hypervolume)
		}
	}
}
