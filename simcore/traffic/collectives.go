package traffic

import (
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// Algorithm is a way to carry out a collective.
type Algorithm string

// The algorithms.
const (
	// Auto picks among the others, by the machine and the size.
	Auto             Algorithm = "auto"
	Ring             Algorithm = "ring"
	Direct           Algorithm = "direct"
	HalvingDoubling  Algorithm = "halving-doubling"
	DoubleBinaryTree Algorithm = "double-binary-tree"
)

// UnmarshalText reads the name of an algorithm.
func (a *Algorithm) UnmarshalText(text []byte) error {
	names := []string{string(Auto), string(Ring), string(Direct), string(HalvingDoubling), string(DoubleBinaryTree)}
	i, err := input.Match("algorithm", string(text), names)
	*a = Algorithm(names[i])
	return err
}

// Collectives says how a job's collectives are carried out. These are design choices, and no part of its work.
type Collectives struct {
	Algorithm       []Algorithm `json:"algorithm,omitempty" default:"auto" options:"auto,ring,direct,halving-doubling,double-binary-tree" help:"how collectives are done: one algorithm, or a list with one for each dimension"`
	Algorithms      *Algorithms `json:"algorithms,omitempty" help:"the algorithm for single kinds of collective, in place of algorithm"`
	GroupAlgorithm  string      `json:"group_algorithm,omitempty" options:"ring,direct,halving-doubling,double-binary-tree" help:"the algorithm of every collective among only some of the ranks, which then form one dimension; by default they follow algorithm"`
	Window          int         `json:"window,omitempty" min:"1" max:"16777216" help:"the peers that a rank sends to at once in the direct algorithm; by default all"`
	Rings           int         `json:"rings,omitempty" default:"1" min:"1" max:"64" help:"the number of rings that share the data; giving it makes ring the default algorithm, and auto picks its own"`
	Dimensions      []int       `json:"dimensions,omitempty" min:"1" max:"16777216" help:"the sides of the logical grid of ranks, starting with that of neighbouring ranks; by default the topology's, or a single side"`
	Splits          int         `json:"splits,omitempty" default:"1" min:"1" max:"4096" help:"the chunks into which a collective's data is cut; auto picks its own"`
	ActiveChunks    int         `json:"active_chunks,omitempty" default:"1" min:"1" max:"4096" help:"the chunks that run at once in each dimension; auto picks its own"`
	Scheduling      string      `json:"scheduling,omitempty" default:"fifo" options:"fifo,lifo" help:"whether the waiting chunks of a group's oldest or newest collective go first"`
	Optimization    string      `json:"optimization,omitempty" default:"local-bw-aware" options:"baseline,local-bw-aware" help:"how an all-reduce uses several dimensions: baseline runs it whole in each, and local-bw-aware scatters through the lower ones first"`
	EndpointDelay   unit.Time   `json:"endpoint_delay,omitempty" default:"0ns" max:"1s" help:"a delay that is paid when a chunk starts in a dimension, and for each message of a collective that is received"`
	MemoryBandwidth unit.Rate   `json:"memory_bandwidth,omitempty" min:"1Mbps" help:"the bandwidth of a rank's memory, which a reduction crosses three times; by default reductions take no time"`
}

// Algorithms holds the exceptions to Collectives.Algorithm.
type Algorithms struct {
	AllReduce     []Algorithm `json:"all-reduce,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
	AllGather     []Algorithm `json:"all-gather,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
	ReduceScatter []Algorithm `json:"reduce-scatter,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
	AllToAll      []Algorithm `json:"all-to-all,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
	Broadcast     []Algorithm `json:"broadcast,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
	Reduce        []Algorithm `json:"reduce,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
	Gather        []Algorithm `json:"gather,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
	Scatter       []Algorithm `json:"scatter,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
	Barrier       []Algorithm `json:"barrier,omitempty" options:"auto,ring,direct,halving-doubling,double-binary-tree"`
}

// AlgorithmOf returns the algorithms of a collective, named as in a study: one, or one for each dimension.
func (c Collectives) AlgorithmOf(collective string) []Algorithm {
	if c.Algorithms == nil {
		return c.Algorithm
	}
	if own := c.Algorithms.byName()[collective]; len(own) > 0 {
		return own
	}
	return c.Algorithm
}

func (a *Algorithms) byName() map[string][]Algorithm {
	return map[string][]Algorithm{
		"all-reduce":     a.AllReduce,
		"all-gather":     a.AllGather,
		"reduce-scatter": a.ReduceScatter,
		"all-to-all":     a.AllToAll,
		"broadcast":      a.Broadcast,
		"reduce":         a.Reduce,
		"gather":         a.Gather,
		"scatter":        a.Scatter,
		"barrier":        a.Barrier,
	}
}
