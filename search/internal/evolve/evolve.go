// Package evolve runs a generational algorithm on eaopt, which supplies the loop, the individuals and the
// tournament. A member's fitness is its position in the caller's order, so eaopt never compares objectives.
package evolve

import (
	"fmt"
	"math"
	"math/rand"
	"runtime/debug"

	"github.com/MaxHalford/eaopt"
)

// Species says how members of type T vary and which of them live on.
type Species[T any] struct {
	// Clone returns a copy that Mutate and Cross may change.
	Clone func(T) T
	// Mutate and Cross change their members in place.
	Mutate func(T, *rand.Rand)
	Cross  func(a, b T, rng *rand.Rand)
	// Next returns the next population, best first; an empty one ends the run. Each call of breed returns two
	// children of tournament winners. For the first population breed is nil.
	Next func(rng *rand.Rand, breed func() [2]T) ([]T, error)
}

// Run evolves a species until Next ends it. All draws come from the seed, in one goroutine. A panic in
// the species comes back as an error.
func Run[T any](seed int64, species Species[T]) error {
	m := &model[T]{species: species}
	ga, err := eaopt.GAConfig{
		NPops:        1,
		PopSize:      1,
		HofSize:      1,
		NGenerations: math.MaxUint32,
		Model:        m,
		RNG:          rand.New(rand.NewSource(seed)),
		EarlyStop:    func(*eaopt.GA) bool { return m.ended },
	}.NewGA()
	if err != nil {
		return err
	}
	// eaopt makes its start population where no error can be returned, so that one is only a placeholder.
	return ga.Minimize(func(*rand.Rand) eaopt.Genome { return member[T]{} })
}

// model is the eaopt.Model that hands each generation to a species.
type model[T any] struct {
	species Species[T]
	ended   bool
}

func (m *model[T]) Validate() error { return nil }

func (m *model[T]) Apply(pop *eaopt.Population) (err error) {
	defer func() { // eaopt calls this in a goroutine of its own, out of the caller's reach
		if cause := recover(); cause != nil {
			err = fmt.Errorf("genetic search: %v\n%s", cause, debug.Stack())
		}
	}()
	var breed func() [2]T
	if pop.Generations > 0 {
		breed = func() [2]T { return m.breed(pop) }
	}
	members, err := m.species.Next(pop.RNG, breed)
	m.ended = len(members) == 0
	if m.ended {
		return err
	}
	pop.Individuals = make(eaopt.Individuals, len(members))
	for i, value := range members {
		genome := member[T]{value: value, species: &m.species}
		pop.Individuals[i] = eaopt.Individual{Genome: genome, Fitness: float64(i), Evaluated: true}
	}
	return err
}

// breed returns the children of two tournament winners, which eaopt has cloned.
func (m *model[T]) breed(pop *eaopt.Population) [2]T {
	const crossoverRate = 0.9
	tournament := eaopt.SelTournament{NContestants: uint(min(2, len(pop.Individuals)))}
	var pair [2]member[T]
	for i := range pair {
		winners, _, err := tournament.Apply(1, pop.Individuals, pop.RNG)
		if err != nil {
			panic(err)
		}
		pair[i] = winners[0].Genome.(member[T])
	}
	if pop.RNG.Float64() < crossoverRate {
		pair[0].Crossover(pair[1], pop.RNG)
	}
	pair[0].Mutate(pop.RNG)
	pair[1].Mutate(pop.RNG)
	return [2]T{pair[0].value, pair[1].value}
}

// member is the eaopt.Genome that holds one value. The placeholder has no species.
type member[T any] struct {
	value   T
	species *Species[T]
}

func (m member[T]) Evaluate() (float64, error) { return 0, nil }

func (m member[T]) Mutate(rng *rand.Rand) { m.species.Mutate(m.value, rng) }

func (m member[T]) Crossover(mate eaopt.Genome, rng *rand.Rand) {
	m.species.Cross(m.value, mate.(member[T]).value, rng)
}

func (m member[T]) Clone() eaopt.Genome {
	if m.species == nil {
		return m
	}
	return member[T]{value: m.species.Clone(m.value), species: m.species}
}
