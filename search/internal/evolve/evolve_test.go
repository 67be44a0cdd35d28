package evolve_test

import (
	"errors"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/search/internal/evolve"
)

// animal records what has been done to it.
type animal struct {
	place            int
	crossed, mutated int
}

type next = func(rng *rand.Rand, breed func() [2]*animal) ([]*animal, error)

func run(seed int64, next next) error {
	return evolve.Run(seed, evolve.Species[*animal]{
		Clone:  func(a *animal) *animal { return new(*a) },
		Mutate: func(a *animal, _ *rand.Rand) { a.mutated++ },
		Cross: func(a, b *animal, _ *rand.Rand) {
			a.crossed++
			b.crossed++
		},
		Next: next,
	})
}

// breedFrom returns a population of some size, and the children of so many matings in it.
func breedFrom(t *testing.T, seed int64, size, matings int) (parents []*animal, children []animal) {
	t.Helper()
	for place := range size {
		parents = append(parents, &animal{place: place})
	}
	err := run(seed, func(_ *rand.Rand, breed func() [2]*animal) ([]*animal, error) {
		if breed == nil {
			return parents, nil
		}
		for range matings {
			pair := breed()
			children = append(children, *pair[0], *pair[1])
		}
		return nil, nil
	})
	if err != nil || len(children) != 2*matings {
		t.Fatalf("%d children, %v", len(children), err)
	}
	return parents, children
}

func TestChildrenAreMutatedCopiesAndMostAreCrossed(t *testing.T) {
	parents, children := breedFrom(t, 1, 4, 2000)
	var crossed float64
	for _, child := range children {
		crossed += float64(child.crossed) / float64(len(children))
		if child.mutated != 1 || child.crossed > 1 {
			t.Fatalf("a child is %+v", child)
		}
	}
	if math.Abs(crossed-0.9) > 0.02 {
		t.Errorf("%v of the children are crossed, want 0.9", crossed)
	}
	for place, parent := range parents {
		if *parent != (animal{place: place}) {
			t.Errorf("breeding has changed a parent to %+v", parent)
		}
	}
}

// Of the 6 pairs among 4 members, the first wins 3, the second 2 and the third 1.
func TestTheBetterOfTwoMembersBreeds(t *testing.T) {
	_, children := breedFrom(t, 1, 4, 2000)
	shares := make([]float64, 4)
	for _, child := range children {
		shares[child.place] += 1 / float64(len(children))
	}
	for place, got := range shares {
		if want := float64(3-place) / 6; math.Abs(got-want) > 0.02 {
			t.Errorf("member %d has %v of the children, want %v", place, got, want)
		}
	}
}

func TestALoneMemberBreedsWithItself(t *testing.T) {
	if _, children := breedFrom(t, 1, 1, 1); children[0].mutated != 1 || children[1].mutated != 1 {
		t.Errorf("the children are %+v", children)
	}
}

func TestTheSeedFixesEveryDraw(t *testing.T) {
	_, first := breedFrom(t, 1, 9, 30)
	_, again := breedFrom(t, 1, 9, 30)
	_, other := breedFrom(t, 2, 9, 30)
	if !slices.Equal(first, again) || slices.Equal(first, other) {
		t.Errorf("seed 1 gives %v and then %v, and seed 2 gives %v", first, again, other)
	}
}

func TestAnErrorOrAPanicEndsTheRun(t *testing.T) {
	broken := errors.New("broken")
	calls := 0
	err := run(1, func(*rand.Rand, func() [2]*animal) ([]*animal, error) {
		calls++
		return []*animal{{}}, broken
	})
	if !errors.Is(err, broken) || calls != 1 {
		t.Errorf("after %d generations the error is %v, want %v after 1", calls, err, broken)
	}
	err = run(1, func(*rand.Rand, func() [2]*animal) ([]*animal, error) { panic("a bug") })
	if err == nil || !strings.Contains(err.Error(), "a bug") {
		t.Errorf("a panic gives the error %v", err)
	}
}
