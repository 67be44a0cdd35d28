// Package trace reads recorded workloads into a dependency graph: Chakra, VEF, GOAL and layer tables.
package trace

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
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
	maxTime      = 10_000 * unit.Second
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
}

func notef(g *program.Graph, format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(g.Notes, note) {
		g.Notes = append(g.Notes, note)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// grown makes room for one more item. It doubles a long slice, which append would copy again after every quarter.
func grown[T any](list []T) []T {
	if len(list) == cap(list) {
		return slices.Grow(list, len(list))
	}
	return list
}

// textRank builds the program of one rank of a text file.
type textRank struct {
	program.Builder
	lines []int32
}

// add appends a step that stands on a line.
func (r *textRank) add(line int, step program.Step, after ...int32) int32 {
	r.lines, r.Steps = append(r.lines, int32(line)), grown(r.Steps)
	return r.Add(step, after...)
}

// build returns the programs of the ranks, of which any may be nil.
func build(source string, ranks []*textRank) ([]*program.Program, error) {
	idle, err := new(program.Builder).Build()
	programs := slices.Repeat([]*program.Program{idle}, len(ranks))
	for i, r := range ranks {
		if r == nil {
			continue
		}
		lines := r.lines
		r.Name = func(step int32) string { return fmt.Sprint("line ", lines[step]) }
		if programs[i], err = r.Build(); err != nil {
			return nil, input.Place{Source: source}.Errorf("rank %d: %w", i, err)
		}
	}
	return programs, err
}
