package traffic

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/program"
)

// Trace is a recorded workload, as simcore.LoadTrace reads it. It is immutable.
type Trace struct {
	path string
	// One of graph and scalable is set, unless only the path is known, as in a stored design.
	graph      *program.Graph
	scalable   *Scalable
	replicated bool
	digest     string
	census     census
}

// census is what the steps of a trace have in them.
type census struct {
	// These tell which collectives some step does over all ranks, and which in a group of listed ranks.
	overAllRanks, inGroups [len(program.OpNames)]bool
	// dimensions is the fewest logical ones in which each collective has one to run.
	dimensions int
	// These count the steps that access remote memory, that compute, and that state their operations as they do.
	accesses, computes, statedOps int
}

// NewTrace returns the trace that was read from a path. If it is replicated, the graph's one rank stands for any
// number. The graph must not be changed afterwards.
func NewTrace(path string, graph *program.Graph, replicated bool) *Trace {
	t := &Trace{path: path, graph: graph, replicated: replicated, digest: graph.Digest()}
	for _, own := range graph.Ranks {
		for i := range own.Steps {
			t.census.add(&own.Steps[i], graph.Groups)
		}
	}
	return t
}

func (c *census) add(step *program.Step, groups []program.Group) {
	switch step.Kind {
	case program.Collective:
		c.dimensions = max(c.dimensions, 1+bits.TrailingZeros16(^step.Skip))
		if groups == nil || groups[step.Group].Members == nil {
			c.overAllRanks[step.Op] = true
		} else if len(groups[step.Group].Members) > 1 {
			c.inGroups[step.Op] = true
		}
	case program.Memory:
		c.accesses++
	case program.Compute:
		c.computes++
		if step.Ops > 0 {
			c.statedOps++
		}
	default:
	}
}

// Path returns the path that the trace was read from, or is to be.
func (t *Trace) Path() string { return t.path }

// Ranks returns the number of ranks; 0 if one stands for any number, or if the trace has not been read.
func (t *Trace) Ranks() int {
	if t.graph == nil || t.replicated {
		return 0
	}
	return len(t.graph.Ranks)
}

// Collectives returns the names of those that the trace does over all its ranks, as opposed to a smaller group.
func (t *Trace) Collectives() []string { return opNames(t.census.overAllRanks) }

// GroupCollectives returns the names of those that the trace does in groups that list several of its ranks.
func (t *Trace) GroupCollectives() []string { return opNames(t.census.inGroups) }

func opNames(done [len(program.OpNames)]bool) (names []string) {
	for op := range done {
		if done[op] {
			names = append(names, program.OpNames[op])
		}
	}
	return names
}

// Digest identifies the contents, with those of the groups and the custom collectives, whatever the names and the
// compression of the files. It is empty if the trace has not been read.
func (t *Trace) Digest() string { return t.digest }

// Graph returns the steps on a number of ranks in the job's logical dimensions, which may be nil, with the given
// processors and memories. The ranks share their programs where they can, so it is cheap to make.
func (t *Trace) Graph(
	ranks int, dimensions []int, roofline program.Roofline, remote program.Remote,
) (*program.Graph, error) {
	const mostReplicatedSteps = 100_000_000
	g, err := t.sized(ranks, dimensions)
	if err != nil {
		return nil, err
	}
	if steps := len(g.Ranks[0].Steps); t.replicated && ranks*steps > mostReplicatedSteps {
		return nil, fmt.Errorf("%d copies of the trace's %d steps are more than the limit of %d steps",
			ranks, steps, mostReplicatedSteps)
	}
	g.Roofline = roofline
	g.Remote = remote
	g.Notes = slices.Concat(g.Notes, t.census.notes(max(1, len(dimensions)), roofline, remote))
	return g, nil
}

// sized returns a graph of so many ranks, which the caller may change.
func (t *Trace) sized(ranks int, dimensions []int) (*program.Graph, error) {
	switch {
	case t.scalable != nil:
		return t.scalable.sized(ranks, dimensions)
	case t.graph == nil:
		return nil, errors.New("the trace has not been read")
	case !t.replicated && ranks != len(t.graph.Ranks):
		return nil, fmt.Errorf("the trace has %d ranks, not %d", len(t.graph.Ranks), ranks)
	}
	g := *t.graph
	if t.replicated {
		g.Ranks = slices.Repeat(g.Ranks, ranks)
	}
	return &g, nil
}

// notes says where a job's settings and the steps of its trace miss each other.
func (c *census) notes(dimensions int, roofline program.Roofline, remote program.Remote) (notes []string) {
	if roofline.Peak > 0 && c.computes > 0 && c.statedOps == 0 {
		notes = append(notes, "no compute node of the trace has num_ops, "+
			"so the roofline has no effect and the recorded durations stand")
	}
	if dimensions < c.dimensions {
		notes = append(notes, fmt.Sprintf("the involved_dim of some collectives leaves out the first %d dimensions, "+
			"so they send nothing unless the job has more; set dimensions", c.dimensions-1))
	}
	if c.accesses > 0 && remote == (program.Remote{}) {
		notes = append(notes, fmt.Sprintf("the trace has %d memory nodes and no remote_memory is set, "+
			"so they take no time", c.accesses))
	}
	return notes
}

// MarshalText writes the path.
func (t *Trace) MarshalText() ([]byte, error) { return []byte(t.path), nil }

// UnmarshalText reads the path alone. Such a trace names its file and cannot be simulated.
func (t *Trace) UnmarshalText(path []byte) error {
	*t = Trace{path: string(path)}
	return nil
}
