// Package trace reads recorded workloads into a program.Graph: Chakra, VEF, GOAL and layer tables. A format is a reader
// in a file of its own, and an entry in load.go.
package trace

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
)

// The limits of a trace.
const (
	maxSteps     = 10_000_000 // of all ranks
	maxEdges     = 100_000_000
	maxLines     = 50_000_000
	maxRanks     = 1 << 20
	maxFileBytes = 2 << 30  // also once it is decompressed
	maxRecord    = 64 << 20 // or line
	maxBytes     = 1 << 40  // of a message or a collective
	maxTime      = program.LongestTime
)

var (
	errTooManySteps = fmt.Errorf("the trace has more than the limit of %d steps", maxSteps)
	errTooManyEdges = fmt.Errorf("the trace has more than the limit of %d dependencies", maxEdges)
)

// A rank does one thing at a time on each of these resources, as in ASTRA-sim.
const (
	device = iota + 1
	communication
	host
)

// none stands for no step, no group or no rank.
const none = -1

// Trace is what a reader makes of its files.
type Trace struct {
	Graph program.Graph
	// Replicated says that the graph's one rank stands for any number.
	Replicated bool
	// Scalable, unless nil, takes the place of Graph.
	Scalable *traffic.Scalable
}

// notef adds a note to a graph, unless it has that note.
func notef(g *program.Graph, format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(g.Notes, note) {
		g.Notes = append(g.Notes, note)
	}
}

// grown makes room for one more item. It doubles a long slice, which append would copy again after every quarter.
func grown[T any](list []T) []T {
	if len(list) == cap(list) {
		return slices.Grow(list, len(list))
	}
	return list
}
