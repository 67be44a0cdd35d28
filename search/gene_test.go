package search

import (
	"math/bits"
	"math/rand"
	"slices"
	"testing"
)

// values lists a gene's values without its own methods.
func values(g Gene) (all []int) {
	if g.kind != subset {
		return rand.New(rand.NewSource(1)).Perm(g.size)
	}
	for value := range 1 << g.size {
		if bits.OnesCount(uint(value)) == g.pick {
			all = append(all, value)
		}
	}
	return all
}

func TestVariationStaysAmongAGenesValues(t *testing.T) {
	rng := rand.New(rand.NewSource(1))
	genes := []Gene{Category(1), Category(4), Ordered(1), Ordered(2), Ordered(40), Subset(6, 2), Subset(3, 3)}
	for _, gene := range genes {
		all := values(gene)
		for range 2000 {
			a := gene.draw(rng)
			b := gene.draw(rng)
			mutant := gene.mutate(a, rng)
			first, second := gene.cross(a, b, rng)
			for _, value := range []int{a, mutant, first, second} {
				if !slices.Contains(all, value) {
					t.Fatalf("%+v: %d and %d lead to %d", gene, a, b, value)
				}
			}
			if mutant == a && len(all) > 1 {
				t.Fatalf("%+v: %d mutates to itself", gene, a)
			}
		}
	}
}

func TestNeighboursAreOneSmallChangeAway(t *testing.T) {
	for _, c := range []struct {
		gene  Gene
		value int
		want  []int
	}{
		{gene: Ordered(5), value: 0, want: []int{1}},
		{gene: Ordered(5), value: 3, want: []int{2, 4}},
		{gene: Category(3), value: 1, want: []int{0, 2}},
		{gene: Subset(4, 2), value: 0b0011, want: []int{0b0101, 0b0110, 0b1001, 0b1010}},
	} {
		if got := slices.Sorted(slices.Values(c.gene.Neighbours(c.value))); !slices.Equal(got, c.want) {
			t.Errorf("%+v: the neighbours of %d are %v, want %v", c.gene, c.value, got, c.want)
		}
	}
}

func TestSurvivalGoesByFrontCrowdingViolationAndNiche(t *testing.T) {
	scores := []Score{
		0: {Violation: 2, Niche: "rare"},
		1: {Violation: 1},
		2: {Objectives: []float64{9, 9}},
		3: {Objectives: []float64{1, 7}}, // its neighbours lie closer together than those of 4
		4: {Objectives: []float64{2, 6}},
		5: {Objectives: []float64{0, 8}},
		6: {Objectives: []float64{8, 0}},
	}
	var pool []Point
	for i, score := range scores {
		pool = append(pool, Point{Genome: Genome{i}, Score: score})
	}
	for size, want := range map[int][]int{7: {5, 6, 4, 3, 2, 1, 0}, 4: {5, 6, 4, 0}, 1: {5}} {
		var got []int
		for _, p := range survive(pool, size) {
			got = append(got, p.Genome[0])
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %d places %v survive, want %v", size, got, want)
		}
	}
}
