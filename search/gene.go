package search

import (
	"encoding/binary"
	"errors"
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
	kind kind
	// size counts the values or, in a subset, the items, of which pick are chosen.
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
	const mostItems = 62
	badSubset := g.kind == subset && (g.size > mostItems || g.pick < 1 || g.pick > g.size)
	if g.size < 1 || badSubset {
		return errors.New("its size is out of range")
	}
	return nil
}

// everything returns the value of a subset gene that would have all its items.
func (g Gene) everything() int { return 1<<g.size - 1 }

func lowestBit(x int) int { return x & -x }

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
			for in := g.everything() &^ value; in != 0; in &= in - 1 {
				near = append(near, value^lowestBit(out)^lowestBit(in))
			}
		}
	}
	return near
}

// first returns the lowest value, which is 0 for any gene but a subset.
func (g Gene) first() int { return 1<<g.pick - 1 }

// next returns the value above one, and whether there is any.
func (g Gene) next(value int) (int, bool) {
	if g.kind != subset {
		return value + 1, value+1 < g.size
	}
	carried := value + lowestBit(value) // the next larger number with as many bits set
	value = carried | (value^carried)>>(bits.TrailingZeros(uint(value))+2)
	return value, value < 1<<g.size
}

// draw returns each value with the same chance.
func (g Gene) draw(rng *rand.Rand) int {
	if g.kind == subset {
		return drawBits(g.everything(), g.pick, rng)
	}
	return rng.Intn(g.size)
}

// drawBits returns count of the bits that are set in from.
func drawBits(from, count int, rng *rand.Rand) (drawn int) {
	for ; count > 0; from &= from - 1 {
		if rng.Intn(bits.OnesCount(uint(from))) < count {
			drawn |= lowestBit(from)
			count--
		}
	}
	return drawn
}
