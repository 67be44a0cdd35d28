package families

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
)

// seat places a switch in its group; gate places a global link in its group.
type (
	seat struct{ group, index int32 }
	gate struct{ index, port int32 }
)

// hop leaves a clique by the gate, or heads for the switch that has it.
func (g gate) hop(from seat) route.Hop {
	if g.index == from.index {
		return route.Hop{Port: g.port}
	}
	return route.Hop{Port: cliquePort(from.index, g.index)}
}

// globalCopies is the number of links between two groups that have so many global ports each. Ports that are left
// over stay unwired.
func globalCopies(ports, groups int) int {
	if groups == 1 {
		return 0
	}
	return ports / (groups - 1)
}

// globalLinks joins every two groups by equally many links.
type globalLinks struct {
	others, copies int32
	gates          []gate
}

// newGlobalLinks deals a group's links out in rounds, one to each other group. They fill its switches in order, on h
// ports of each from the given one on.
func newGlobalLinks(groups, switches, h, firstPort int) globalLinks {
	l := globalLinks{others: int32(groups - 1), copies: int32(globalCopies(switches*h, groups))}
	l.gates = make([]gate, l.others*l.copies)
	for t := range l.gates {
		other := int32(t) % l.others
		round := int32(t) / l.others
		l.gates[other*l.copies+round] = gate{index: int32(t / h), port: int32(firstPort + t%h)}
	}
	return l
}

// gatesTo lists the global links from one group to another, by rising switch.
func (l *globalLinks) gatesTo(group, other int32) []gate {
	return l.gates[cliquePort(group, other)*l.copies:][:l.copies]
}

// connect wires a group to all later ones.
func (l *globalLinks) connect(b *fabric.Builder, group int32, port func(group, index, port int32) fabric.Port) {
	for other := group + 1; other <= l.others; other++ {
		for round, near := range l.gatesTo(group, other) {
			far := l.gatesTo(other, group)[round]
			b.Connect(port(group, near.index, near.port), port(other, far.index, far.port), "global")
		}
	}
}

// detourByGroup serves route.Detourer, given the groups of the three endpoints. It counts global links only, since they
// are the scarce ones, and never detours inside a group.
func detourByGroup(src, drawn, from, to, by int32) (via, direct, around int32) {
	if to == from || by == from {
		return src, 0, 0
	}
	return drawn, 1, 2
}
