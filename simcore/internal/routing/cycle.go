package routing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/fabric"
)

// Channel is one virtual channel of one link.
type Channel struct {
	Link int32
	VC   int
}

// Describe writes a cycle of channels, cut short if it is long.
func Describe(f *fabric.Fabric, cycle []Channel) string {
	const longest = 16
	var steps []string
	for _, c := range cycle[:min(len(cycle), longest)] {
		from, to := f.Ends(c.Link)
		steps = append(steps, fmt.Sprintf("%s->%s vc%d", from, to, c.VC))
	}
	if len(cycle) > longest {
		steps = append(steps, fmt.Sprintf("and %d more", len(cycle)-longest))
	}
	return strings.Join(steps, ", ")
}

// FindCycle returns a cycle of a directed graph too large to spell out, or nil. The function successors appends
// the nodes that follow one.
func FindCycle(nodes int, successors func(from int32, to []int32) []int32) []int32 {
	const (
		unseen = iota
		onPath
		done
	)
	marks := make([]uint8, nodes)
	var path, pending []int32 // a negative entry in pending means that its complement is done
	for root := range int32(nodes) {
		for pending = append(pending, root); len(pending) > 0; {
			node := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			switch {
			case node < 0:
				marks[^node] = done
				path = path[:len(path)-1]
			case marks[node] == onPath:
				return path[slices.Index(path, node):]
			case marks[node] == unseen:
				marks[node] = onPath
				path = append(path, node)
				pending = successors(node, append(pending, ^node))
			}
		}
	}
	return nil
}
