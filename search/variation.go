package search

import (
	"math"
	"math/bits"
	"math/rand"
)

// mutate returns another value, if the gene has one.
func (g Gene) mutate(value int, rng *rand.Rand) int {
	switch {
	case g.size == 1 || g.size == g.pick:
		return value
	case g.kind == category:
		return (value + 1 + rng.Intn(g.size-1)) % g.size
	case g.kind == subset:
		dropped := drawBits(value, 1, rng)
		added := drawBits(g.everything()&^value, 1, rng)
		return value&^dropped | added
	}
	return polynomialMutation(value, g.size-1, rng)
}

// polynomialMutation is Deb's, bounded by 0 and last. It moves by at least one step.
func polynomialMutation(value, last int, rng *rand.Rand) int {
	const power = 21
	room := value
	direction := -1
	if rng.Intn(2) == 0 {
		room = last - value
		direction = 1
	}
	u := rng.Float64()
	floor := math.Pow(1-float64(room)/float64(last), power)
	reach := 1 - math.Pow(u+float64((1-u)*floor), 1.0/power)
	if room == 0 {
		direction = -direction
	}
	steps := min(room, int(math.Round(reach*float64(last))))
	return value + direction*max(1, steps)
}

// cross returns the values of two children.
func (g Gene) cross(a, b int, rng *rand.Rand) (int, int) {
	if a == b {
		return a, b
	}
	if g.kind == subset { // both keep the items that the parents share, and each takes half of the others
		disputed := a ^ b
		half := drawBits(disputed, bits.OnesCount(uint(disputed))/2, rng)
		return a&b | half, (a | b) &^ half
	}
	if rng.Intn(2) == 0 {
		return a, b
	}
	if g.kind == category {
		return b, a
	}
	return simulatedBinaryCrossover(a, b, g.size-1, rng)
}

// simulatedBinaryCrossover is Deb's, bounded by 0 and last. The parents must differ.
func simulatedBinaryCrossover(a, b, last int, rng *rand.Rand) (int, int) {
	const power = 16
	low := float64(min(a, b))
	high := float64(max(a, b))
	top := float64(last)
	u := rng.Float64()
	child := func(room, side float64) int {
		x := float64(u * (2 - math.Pow(1+2*room/(high-low), -power)))
		if x > 1 {
			x = 1 / (2 - x)
		}
		spread := float64(side * math.Pow(x, 1.0/power) * (high - low))
		return int(max(0, min(top, math.Round((low+high+spread)/2))))
	}
	lower := child(low, -1)
	upper := child(top-high, 1)
	if rng.Intn(2) == 0 {
		return upper, lower
	}
	return lower, upper
}
