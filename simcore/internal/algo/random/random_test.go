package random_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// Every stored result depends on these bits.
func TestAStreamIsSplitMix64(t *testing.T) {
	var stream random.Stream
	for _, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := stream.Uint64(); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
}

func TestNeighbouringSeedsAndMembersShareNoValues(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(10) {
		for member := range 10 {
			stream := random.New(seed, member)
			for range 100 {
				seen[stream.Uint64()] = true
			}
		}
	}
	if len(seen) != 10*10*100 {
		t.Errorf("only %d values differ", len(seen))
	}
}

func TestBelowAndFractionFillTheirRangesEvenly(t *testing.T) {
	const bins, draws = 7, 70000
	if random.Below(0, bins) != 0 || random.Below(math.MaxUint64, bins) != bins-1 {
		t.Error("Below misses an end of its range")
	}
	if random.Fraction(0) != 0 || random.Fraction(math.MaxUint64) >= 1 {
		t.Error("Fraction leaves its range")
	}
	stream := random.New(1, 0)
	var below, fraction [bins]float64
	for range draws {
		below[random.Below(stream.Uint64(), bins)]++
		fraction[int(bins*random.Fraction(stream.Uint64()))]++
	}
	for bin := range bins {
		testkit.Near(t, fmt.Sprint("Below's bin ", bin), below[bin], draws/bins, 4*math.Sqrt(draws/bins))
		testkit.Near(t, fmt.Sprint("Fraction's bin ", bin), fraction[bin], draws/bins, 4*math.Sqrt(draws/bins))
	}
}

func TestEvenValuesTakeTurns(t *testing.T) {
	stream := random.Stream(127)
	for range 100 {
		var picks []int32
		for range 4 {
			picks = append(picks, random.Below(stream.Even(), 4))
		}
		slices.Sort(picks)
		if !slices.Equal(picks, []int32{0, 1, 2, 3}) {
			t.Fatalf("four values in a row pick %v", picks)
		}
	}
}

func TestAStrideVisitsEveryPlaceOnce(t *testing.T) {
	for n := 1; n <= 300; n++ {
		visited := make([]bool, n)
		stride := random.Stride(n)
		for i := range n {
			visited[i*stride%n] = true
		}
		if slices.Contains(visited, false) {
			t.Errorf("a stride of %d misses some of %d places", stride, n)
		}
	}
}

func TestAWitnessRemembersADraw(t *testing.T) {
	var absent *random.Witness
	absent.Note()
	var w random.Witness
	before := w.Drew()
	w.Note()
	if before || !w.Drew() {
		t.Errorf("it says %v before a draw and %v after", before, w.Drew())
	}
}
