package apps

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
)

var stencil = program.App{
	Name:     "stencil",
	Help:     "each rank computes, and then exchanges a halo of size bytes with its neighbours in a periodic grid",
	Layout:   stencilGrid,
	Reads:    sizeAndCompute,
	MinRanks: 2,
	Build:    buildStencil,
}

var stencilGrid = &program.Layout{
	Key: param.Decl{
		Name: "dims", Kind: param.IntsKind, Min: 1, Max: program.MostRanks,
		Help: "a stencil's grid, with a rank at each point; " +
			"by default the topology's if it has three sides, or else the most cubic",
	},
	Own: func(r program.Ranks) param.Value {
		g := r.Grid
		if len(g) == 3 && g[0]*g[1]*g[2] == r.Count && slices.Min(g) > 1 {
			return param.Ints(g...)
		}
		return mostCubic(r.Count)
	},
	Common: mostCubic,
}

// mostCubic returns the three factors of n with the least sum, smallest first.
func mostCubic(n int) param.Value {
	best := []int{1, 1, n}
	for x := 1; x*x*x <= n; x++ {
		for y := x; n%x == 0 && x*y*y <= n; y++ {
			z := n / x / y
			if x*y*z == n && x+y+z < best[0]+best[1]+best[2] {
				best = []int{x, y, z}
			}
		}
	}
	return program.Sides(best...)
}

func buildStencil(r program.Request) (*program.Graph, error) {
	const haloTag = 0
	count := r.Ranks.Count
	sides, perPoint, err := stencilGrid.Grid(r.Ranks, r.Params)
	if err != nil {
		return nil, err
	}
	if perPoint != 1 {
		grid := param.Ints(sides...)
		return nil, fmt.Errorf("a stencil of %s has %d ranks, and the job has %d", grid, count/perPoint, count)
	}
	ranks := make([]program.Builder, count)
	for rank := range count {
		b := &ranks[rank]
		peers := neighbours(rank, sides)
		computed := b.Add(compute(r.Compute))
		b.Add(receive(haloTag, int32(len(peers))))
		for _, peer := range peers {
			b.Add(send(r.Size, peer, haloTag), computed)
		}
	}
	return program.NewGraph(ranks)
}

// neighbours returns the next rank and the one before along each side of a periodic grid, whose first side varies
// fastest. A side of 1 has none, and along a side of 2 one rank is both.
func neighbours(rank int, sides []int) (peers []int32) {
	stride := 1
	for _, side := range sides {
		if side == 1 {
			continue
		}
		at := rank / stride % side
		for _, move := range []int{1, side - 1} {
			to := (at + move) % side
			peers = append(peers, int32(rank+(to-at)*stride))
		}
		stride *= side
	}
	return peers
}
