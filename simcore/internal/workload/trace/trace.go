// Package trace reads recorded workloads into a dependency graph: Chakra, VEF, GOAL and layer tables.
package trace

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// The limits of a trace.
const (
	maxSteps      = 10_000_000 // of all ranks
	maxEdges      = 100_000_000
	maxReplicated = 100_000_000 // steps, once a rank stands for all
	maxLines      = 50_000_000
	maxRanks      = 1 << 20
	maxFileBytes  = 2 << 30  // also once it is decompressed
	maxRecord     = 64 << 20 // or line
	maxBytes      = 1 << 40  // of a message or a collective
	maxTime       = 10_000 * unit.Second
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

// Trace is immutable once Load has returned it.
type Trace struct {
	graph      program.Graph
	replicated bool
	digest     string
	// whole tells which collectives some step does over all ranks.
	whole [len(program.OpNames)]bool
	// dimensions is the fewest logical ones in which each collective has one to run.
	dimensions int
	// These count the steps that access remote memory, that compute, and that state their floating-point operations.
	accesses, computing, counted int
}

// Handle lets a public type carry a Trace without showing it.
type Handle struct{ trace *Trace }

func (h Handle) held() *Trace { return h.trace }

// Handle returns the handle of a trace.
func (t *Trace) Handle() Handle { return Handle{t} }

// Of returns the trace of what embeds a Handle. That of a zero Handle has no ranks, and its Graph fails.
func Of(holder interface{ held() *Trace }) *Trace { return cmp.Or(holder.held(), &Trace{}) }

// Ranks returns the number of ranks, or 0 if one stands for any number.
func (t *Trace) Ranks() int {
	if t.replicated {
		return 0
	}
	return len(t.graph.Ranks)
}

// Digest identifies the work, whatever the names and the compression of the files.
func (t *Trace) Digest() string { return t.digest }

// Collectives returns the names of those that the trace does over all its ranks.
func (t *Trace) Collectives() (names []string) {
	for op, done := range t.whole {
		if done {
			names = append(names, program.OpNames[op])
		}
	}
	return names
}

// Graph returns the job on a number of ranks in so many logical dimensions, with the given processors and memories.
func (t *Trace) Graph(ranks, dimensions int, roofline program.Roofline, remote program.Remote) (*program.Graph, error) {
	if t.graph.Ranks == nil {
		return nil, errors.New("the trace has not been read")
	}
	g := t.graph
	g.Roofline, g.Remote, g.Notes = roofline, remote, slices.Clip(g.Notes)
	switch steps := len(g.Ranks[0].Steps); {
	case !t.replicated && ranks != len(g.Ranks):
		return nil, fmt.Errorf("the trace has %d ranks, not %d", len(g.Ranks), ranks)
	case t.replicated && ranks*steps > maxReplicated:
		return nil, fmt.Errorf("%d copies of the trace's %d steps are more than the limit of %d steps", ranks, steps, maxReplicated)
	case t.replicated:
		g.Ranks = slices.Repeat(g.Ranks, ranks)
	}
	if roofline.Peak > 0 && t.computing > 0 && t.counted == 0 {
		notef(&g, "no compute node of the trace has num_ops, so the roofline has no effect and the recorded durations stand")
	}
	if dimensions < t.dimensions {
		notef(&g, "the involved_dim of some collectives leaves out the first %d dimensions, so they send nothing unless the job has more; set dimensions", t.dimensions-1)
	}
	if t.accesses > 0 && remote == (program.Remote{}) {
		notef(&g, "the trace has %d memory nodes and no remote_memory is set, so they take no time", t.accesses)
	}
	return &g, nil
}

func notef(g *program.Graph, format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(g.Notes, note) {
		g.Notes = append(g.Notes, note)
	}
}

func (t *Trace) count() (steps int) {
	for _, own := range t.graph.Ranks {
		steps += len(own.Steps)
		for i := range own.Steps {
			switch step := &own.Steps[i]; step.Kind {
			case program.Collective:
				t.dimensions = max(t.dimensions, 1+bits.TrailingZeros16(^step.Skip))
				t.whole[step.Op] = t.whole[step.Op] || t.graph.Groups == nil || t.graph.Groups[step.Group].Members == nil
			case program.Memory:
				t.accesses++
			case program.Compute:
				t.computing++
				t.counted += oneIf(step.Ops > 0)
			}
		}
	}
	return steps
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func digest(g *program.Graph) string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	write := func(list []int32, numbers ...int64) {
		record := binary.AppendVarint(out.AvailableBuffer(), int64(len(list)))
		for _, n := range list {
			record = binary.AppendVarint(record, int64(n))
		}
		for _, n := range numbers {
			record = binary.AppendVarint(record, n)
		}
		_, _ = out.Write(record) // a hash takes everything
	}
	write(nil, int64(len(g.Ranks)), int64(len(g.Groups)), int64(len(g.Sizes)))
	for _, own := range g.Ranks {
		write(nil, int64(len(own.Steps)))
		for i := range int32(len(own.Steps)) {
			s := &own.Steps[i]
			write(own.AfterStart(i), int64(s.Kind), int64(s.Time), int64(s.Bytes), int64(math.Float64bits(s.Ops)), int64(s.Resource))
			write(own.AfterEnd(i), int64(s.Peer), int64(s.Tag), int64(s.Op), int64(s.Group), int64(s.Sizes), int64(s.Skip))
		}
	}
	for _, group := range g.Groups {
		write(group.Members)
	}
	for _, sizes := range g.Sizes {
		for _, size := range sizes {
			write(nil, int64(size))
		}
	}
	_ = out.Flush()
	return hex.EncodeToString(hash.Sum(nil))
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
