package traffic_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
)

func patterns(ranks program.Ranks) map[string]traffic.Pattern {
	matrix := testkit.Must(traffic.NewMatrix("m", []traffic.Entry{
		{Src: 0, Dst: 1, Bytes: 10}, {Src: 0, Dst: 5, Bytes: 30}, {Src: 2, Dst: 2, Bytes: 7},
		{Src: 2, Dst: 3, Bytes: 1}, {Src: 9, Dst: 0, Bytes: 4},
	}))
	all := map[string]traffic.Pattern{"matrix": testkit.Must(matrix.Pattern(ranks))}
	for _, kind := range traffic.Builtin() {
		given := param.Values{"fraction": param.Float(0.3), "hotspots": param.Ints(3, 9)}
		all[kind.Name] = testkit.Must(kind.New(ranks, param.WithDefaults(kind.Params, given)))
	}
	return all
}

func TestEveryPatternDrawsWhatItLists(t *testing.T) {
	const count, draws = 16, 4000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, self := range []bool{false, true} {
		for name, pattern := range patterns(program.Ranks{Count: count, Self: self, Grid: []int{4, 4}, Group: 4}) {
			var listed, drawn [count][count]float64
			for rank := range int32(count) {
				for _, flow := range pattern.Into(nil, rank) {
					for src := flow.First; src < flow.End; src++ {
						listed[src][rank] += flow.Weight
					}
				}
				for i := 0; i < draws && pattern.Sends(rank) > 0; i++ {
					drawn[rank][pattern.Draw(rank, rng.Uint64())] += pattern.Sends(rank) / draws
				}
			}
			for src := range count {
				for dst, want := range listed[src] {
					tolerance := 5*math.Sqrt(want*pattern.Sends(int32(src))/draws) + 1e-9
					testkit.Near(t, fmt.Sprintf("%s from %d to %d", name, src, dst), drawn[src][dst], want, tolerance)
				}
				if !self && listed[src][src] > 0 {
					t.Errorf("%s: rank %d sends to itself", name, src)
				}
			}
		}
	}
}

func TestPermutationsFollowTheirDefinitions(t *testing.T) {
	all := patterns(program.Ranks{Count: 64, Self: true, Grid: []int{8, 8}, Group: 1})
	const src = 0b101_011 // row 5, column 3
	for name, want := range map[string]int32{
		"transpose": 0b011_101, "complement": 0b010_100, "bit-reversal": 0b110_101, "shuffle": 0b010_111,
		"tornado": 0b000_110, "neighbour": 0b110_100,
	} {
		if got := all[name].Draw(src, 0); got != want {
			t.Errorf("%s sends %06b to %06b, want %06b", name, src, got, want)
		}
	}
}
