// Package graph is the workload of a job that ends: for each rank, steps that wait for each other and for messages.
package graph

import (
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Kind is what a step does.
type Kind uint8

// The kinds of step. A collective is over all ranks, and has the same index in every rank's steps.
const (
	Compute   Kind = iota // keeps the node busy, after any computing that began earlier
	Pause                 // lets time pass with the node idle
	Send                  // ends when its last byte has left
	Receive               // ends when its messages have arrived
	AllReduce             // round a ring: a reduce-scatter, then an all-gather
	AllToAll              // directly, each rank starting with its neighbour
)

// Step is one node of the graph.
type Step struct {
	Kind Kind
	// Time is that of a Compute or a Pause.
	Time unit.Time
	// Bytes is a Send's message, an AllReduce's data, or an AllToAll's block for each other rank.
	Bytes unit.Bytes
	// Peer is the rank to which a Send goes, and Match the index of that rank's Receive.
	Peer, Match int32
	// Messages is how many a Receive waits for.
	Messages int32

	needs int32
	next  []int32
}

// Steps is what one rank does in a round.
type Steps []Step

// Add appends a step that starts when the given ones have ended, and returns its index.
func (s *Steps) Add(step Step, after ...int32) int32 {
	index := int32(len(*s))
	step.needs = int32(len(after))
	for _, earlier := range after {
		(*s)[earlier].next = append((*s)[earlier].next, index)
	}
	*s = append(*s, step)
	return index
}

// Graph is immutable. A rank starts its next round when all its steps have ended.
type Graph struct {
	Ranks  []Steps
	Rounds int32
	// Jitter is the fraction by which the time of a Compute may differ from the stated.
	Jitter float64
}

// exchanges returns how many messages a step sends and receives.
func (s *Step) exchanges(ranks int32) (sends, receives int32) {
	switch s.Kind {
	case Send:
		return 1, 0
	case Receive:
		return 0, s.Messages
	case AllReduce:
		return 2 * (ranks - 1), 2 * (ranks - 1)
	case AllToAll:
		return ranks - 1, ranks - 1
	default:
		return 0, 0
	}
}

// message returns one of those that a rank's step sends, so that no collective is ever spelt out whole.
func (s *Step) message(rank, ranks, index, nth int32) (peer, match int32, bytes unit.Bytes) {
	switch s.Kind {
	case AllReduce:
		chunk, n := unit.Bytes((rank+2*ranks-nth)%ranks), unit.Bytes(ranks)
		return (rank + 1) % ranks, index, max(1, (s.Bytes+n-1-chunk)/n)
	case AllToAll:
		return (rank + 1 + nth) % ranks, index, s.Bytes
	default:
		return s.Peer, s.Match, s.Bytes
	}
}

// Volume returns the messages and the bytes of all rounds.
func (g *Graph) Volume() (messages, bytes float64) {
	ranks := int32(len(g.Ranks))
	for rank, steps := range g.Ranks {
		for i := range steps {
			sends, _ := steps[i].exchanges(ranks)
			_, _, each := steps[i].message(int32(rank), ranks, 0, 0)
			messages, bytes = messages+float64(sends), bytes+float64(float64(sends)*float64(each))
		}
	}
	return messages * float64(g.Rounds), bytes * float64(g.Rounds)
}

// Pattern returns the graph's traffic without its timing. An AllToAll makes it uniform.
func (g *Graph) Pattern() (traffic.Pattern, error) {
	ranks := traffic.Ranks{Count: len(g.Ranks)}
	var entries []traffic.Entry
	for rank, steps := range g.Ranks {
		for i := range steps {
			if steps[i].Kind == AllToAll {
				return traffic.Builtin()[0].New(ranks, nil)
			}
			if sends, _ := steps[i].exchanges(int32(ranks.Count)); sends > 0 {
				peer, _, bytes := steps[i].message(int32(rank), int32(ranks.Count), 0, 0)
				entries = append(entries, traffic.Entry{Src: int32(rank), Dst: peer, Bytes: float64(sends) * float64(bytes)})
			}
		}
	}
	matrix, err := traffic.NewMatrix("", entries)
	if err != nil {
		return nil, err
	}
	return matrix.Pattern(ranks)
}
