package families

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/galois"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var symSigSizes = overField{
	name: "symsig", orders: ordersFrom(2),
	size:  func(q int) (switches, degree, balanced int) { return planePoints(q), q + 1, (q + 1) / 2 },
	links: func(q int) int { return q * (q + 1) * (q + 1) / 2 },
	build: buildSymSig,
}

var symSigFamily = topology.Family{
	Name: symSigSizes.name, Aliases: []string{"polarfly"},
	Help:   "q*q + q + 1 switches of q + 1 links, with one shortest path of at most two links between any two",
	Tiers:  []string{"global"},
	Params: symSigSizes.params("(q + 1)/2"),
	Fit:    symSigSizes.fit,
}

// planePoints is the number of points of the projective plane of order q.
func planePoints(q int) int { return q*q + q + 1 }

// buildSymSig follows US patent 8,316,121: port a of switch i leads to port a of switch D[a] - i, where D is a Singer
// set. The q+1 switches that this maps to themselves leave that port unwired.
func buildSymSig(q, p int) (*topology.Network, error) {
	set, n := galois.Singer(q), int32(planePoints(q))
	s := &symSig{n: n, p: int32(p), bySum: make([]int32, 2*n), byDifference: make([]int32, 2*n)}
	b := fabric.NewBuilder(int(n), func(int) fabric.Chip { return fabric.Chip{Ports: q + 1, Endpoints: p} })
	for port, d := range set {
		s.bySum[d], s.bySum[d+n] = int32(port+1), int32(port+1)
		for _, second := range set {
			difference := (second - d + n) % n
			s.byDifference[difference], s.byDifference[difference+n] = int32(port), int32(port)
		}
		for chip := range n {
			if peer := (d - chip + n) % n; chip < peer {
				b.Connect(fabric.Port{Chip: int(chip), Port: port}, fabric.Port{Chip: int(peer), Port: port}, "global")
			}
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: s, Diverse: s}, err
}

// symSig takes the only shortest path. Ports a and b lead from i to i + D[b] - D[a], and every difference occurs once.
type symSig struct {
	twoHops
	n, p int32
	// Both tables go twice round, which saves a division.
	bySum        []int32 // one more than the port that joins two switches, or 0
	byDifference []int32 // the first of two ports
}

func (s *symSig) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	there := dst / s.p
	if port := s.bySum[chip+there]; port > 0 {
		return append(hops, lastHop(port-1))
	}
	return append(hops, route.Hop{Port: s.byDifference[there-chip+s.n]})
}
