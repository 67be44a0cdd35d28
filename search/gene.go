package search

import (
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"math/rand"
	"slices"
)

// Genome holds one value for each gene.
type Genome []int

func (g Genome) key() string {
	key := make([]byte, 0, 4*len(g))
	for _, value := range g {
		key = binary.AppendUvarint(key, uint64(value))
	}
	return string(key)
}

// Gene is one decision.
type Gene struct {
	kind       kind
	size, pick int
}

type kind uint8

const (
	category kind = iota
	ordered
	subset
)

// Category is a choice among the values 0 to n-1, which have no order.
func Category(n int) Gene { return Gene{kind: category, size: n} }

// Ordered is a choice among the values 0 to n-1, where neighbours are alike.
func Ordered(n int) Gene { return Gene{kind: ordered, size: n} }

// Subset is a choice of k among n items, with n at most 62. Its value has a bit set for each item chosen.
func Subset(n, k int) Gene { return Gene{kind: subset, size: n, pick: k} }

func (g Gene) check() error {
	if g.size < 1 || g.kind == subset && (g.size > 62 || g.pick < 1 || g.pick > g.size) {
		return errors.New("its size is out of range")
	}
	return nil
}

// Neighbours returns the values that are one small change from a value: a step up or down, another category, or one
// item of a subset exchanged.
func (g Gene) Neighbours(value int) (near []int) {
	switch g.kind {
	case ordered:
		near = slices.DeleteFunc([]int{value - 1, value + 1}, func(v int) bool { return v < 0 || v >= g.size })
	case category:
		for step := 1; step < g.size; step++ {
			near = append(near, (value+step)%g.size)
		}
	case subset:
		for out := value; out != 0; out &= out - 1 {
			for in := (1<<g.size - 1) &^ value; in != 0; in &= in - 1 {
				near = append(near, value^out&-out^in&-in)
			}
		}
	}
	return near
}

func (g Gene) first() int { return 1<<g.pick - 1 }

func (g Gene) next(value int) (int, bool) {
	if g.kind != subset {
		return value + 1, value+1 < g.size
	}
	carried := value + value&-value // the next larger number with as many bits set
	value = carried | (value^carried)>>(bits.TrailingZeros(uint(value))+2)
	return value, value < 1<<g.size
}

func (g Gene) draw(rng *rand.Rand) int {
	if g.kind == subset {
		return drawBits(1<<g.size-1, g.pick, rng)
	}
	return rng.Intn(g.size)
}

// drawBits returns count of the bits that are set in from.
func drawBits(from, count int, rng *rand.Rand) (drawn int) {
	for ; count > 0; from &= from - 1 {
		if rng.Intn(bits.OnesCount(uint(from))) < count {
			drawn |= from & -from
			count--
		}
	}
	return drawn
}

// mutate returns another value. An ordered gene takes Deb's bounded polynomial mutation, of at least one step.
func (g Gene) mutate(value int, rng *rand.Rand) int {
	switch {
	case g.size == 1 || g.size == g.pick:
		return value
	case g.kind == category:
		return (value + 1 + rng.Intn(g.size-1)) % g.size
	case g.kind == subset:
		return value ^ drawBits(value, 1, rng) ^ drawBits((1<<g.size-1)&^value, 1, rng)
	}
	const power = 21
	last := g.size - 1
	room, direction := value, -1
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
	return value + direction*max(1, min(room, int(math.Round(reach*float64(last)))))
}

// cross returns the values of two children. An ordered gene takes Deb's bounded simulated binary crossover.
func (g Gene) cross(a, b int, rng *rand.Rand) (int, int) {
	switch {
	case a == b:
		return a, b
	case g.kind == subset:
		half := drawBits(a^b, bits.OnesCount(uint(a^b))/2, rng)
		return a&b | half, (a | b) &^ half
	case rng.Intn(2) == 0:
		return a, b
	case g.kind == category:
		return b, a
	}
	const power = 16
	low := float64(min(a, b))
	high := float64(max(a, b))
	last := float64(g.size - 1)
	u := rng.Float64()
	child := func(room, side float64) int {
		x := float64(u * (2 - math.Pow(1+2*room/(high-low), -power)))
		if x > 1 {
			x = 1 / (2 - x)
		}
		spread := float64(side * math.Pow(x, 1.0/power) * (high - low))
		return int(max(0, min(last, math.Round((low+high+spread)/2))))
	}
	a, b = child(low, -1), child(last-high, 1)
	if rng.Intn(2) == 0 {
		return b, a
	}
	return a, b
}
