package graph

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/traffic"
)

// applications gives the steps of each rank.
var applications = map[string]func(p traffic.Program, r traffic.Ranks) []Steps{
	"stencil": stencil, "all-to-all": collective(AllToAll), "all-reduce": collective(AllReduce), "oldi": oldi,
}

// New returns the graph of a built-in application.
func New(p traffic.Program, ranks traffic.Ranks) (*Graph, error) {
	fewest := 2
	if p.Application == "oldi" {
		fewest = 3
	}
	if ranks.Count < fewest {
		return nil, fmt.Errorf("%s needs at least %d ranks, and has %d", p.Application, fewest, ranks.Count)
	}
	return &Graph{Ranks: applications[p.Application](p, ranks), Rounds: int32(p.Repeat), Jitter: p.Jitter}, nil
}

func collective(kind Kind) func(traffic.Program, traffic.Ranks) []Steps {
	return func(p traffic.Program, r traffic.Ranks) []Steps {
		var steps Steps
		steps.Add(Step{Kind: kind, Bytes: p.Size}, steps.Add(Step{Kind: Compute, Time: *p.Compute}))
		all := make([]Steps, r.Count)
		for rank := range all {
			all[rank] = steps
		}
		return all
	}
}

// stencil exchanges halos with the six neighbours in a periodic grid: the machine's own, if that has three sides and a
// rank at each point. A side of 1 has no neighbours.
func stencil(p traffic.Program, r traffic.Ranks) []Steps {
	const receive = 1
	all, sides := make([]Steps, r.Count), cubic(int32(r.Count))
	if g := r.Grid; len(g) == 3 && g[0]*g[1]*g[2] == r.Count && slices.Min(g) > 1 {
		sides = [3]int32{int32(g[0]), int32(g[1]), int32(g[2])}
	}
	for rank := range int32(r.Count) {
		steps := &all[rank]
		computed := steps.Add(Step{Kind: Compute, Time: *p.Compute})
		steps.Add(Step{Kind: Receive})
		stride := int32(1)
		for _, side := range sides {
			for _, move := range []int32{1, side - 1} {
				if at := rank / stride % side; side > 1 {
					steps.Add(Step{Kind: Send, Bytes: p.Size, Peer: rank + ((at+move)%side-at)*stride, Match: receive}, computed)
					(*steps)[receive].Messages++
				}
			}
			stride *= side
		}
	}
	return all
}

// cubic returns the three factors of n with the least sum, smallest first.
func cubic(n int32) [3]int32 {
	best := [3]int32{1, 1, n}
	for x := int32(1); x*x*x <= n; x++ {
		for y := x; n%x == 0 && x*y*y <= n; y++ {
			if z := n / x / y; x*y*z == n && x+y+z < best[0]+best[1]+best[2] {
				best = [3]int32{x, y, z}
			}
		}
	}
	return best
}

// oldi is an online data-intensive service. The ranks form trees of a client, a root and leaves. The client asks the
// root, which asks every leaf; they compute and reply, and the root then replies to the client.
func oldi(p traffic.Program, r traffic.Ranks) []Steps {
	ranks := int32(r.Count)
	const clientHears, rootIsAsked, rootHears, leafIsAsked = 0, 0, 1, 0
	all, trees := make([]Steps, ranks), int64(max(1, ranks/int32(p.Fanout+2)))
	for tree := range trees {
		client, end := int32(tree*int64(ranks)/trees), int32((tree+1)*int64(ranks)/trees)
		root := client + 1
		c, r := &all[client], &all[root]
		c.Add(Step{Kind: Receive, Messages: 1})
		c.Add(Step{Kind: Send, Bytes: p.Request, Peer: root, Match: rootIsAsked}, c.Add(Step{Kind: Pause, Time: *p.Think}))
		r.Add(Step{Kind: Receive, Messages: 1})
		r.Add(Step{Kind: Receive, Messages: end - root - 1})
		r.Add(Step{Kind: Send, Bytes: p.Size, Peer: client, Match: clientHears}, rootHears)
		for leaf := root + 1; leaf < end; leaf++ {
			r.Add(Step{Kind: Send, Bytes: p.Request, Peer: leaf, Match: leafIsAsked}, rootIsAsked)
			l := &all[leaf]
			searched := l.Add(Step{Kind: Compute, Time: *p.Compute}, l.Add(Step{Kind: Receive, Messages: 1}))
			l.Add(Step{Kind: Send, Bytes: p.Size, Peer: root, Match: rootHears}, searched)
		}
	}
	return all
}
