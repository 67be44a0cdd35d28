package traffic

import (
	"fmt"

	"github.com/netdse/netdse/simcore/program"
)

// Scalable is a trace whose steps depend on the number of ranks, such as a layer table with groups.
type Scalable struct {
	// Digest identifies the steps that Graph gives for all its arguments.
	Digest string
	// Ranks is the number of ranks that the trace was made for; 0 if it does not say.
	Ranks int
	// Collectives lists the operations that the trace does, all of them along the job's dimensions.
	Collectives []program.Op
	// Graph returns the steps on so many ranks, in the job's dimensions, which may be nil. The ranks share a few
	// programs.
	Graph func(ranks int, dimensions []int) (*program.Graph, error)
}

// NewScalableTrace returns the scalable trace that was read from a path.
func NewScalableTrace(path string, s *Scalable) *Trace {
	t := &Trace{path: path, scalable: s, replicated: true, digest: s.Digest, census: census{computes: 1}}
	for _, op := range s.Collectives {
		t.census.overAllRanks[op] = true
	}
	return t
}

// IsScalable reports whether the trace was made by NewScalableTrace.
func (t *Trace) IsScalable() bool { return t.scalable != nil }

// UsualRanks returns the number of ranks that a job has unless it says otherwise; 0 if the trace does not say.
func (t *Trace) UsualRanks() int {
	if t.scalable != nil {
		return t.scalable.Ranks
	}
	return t.Ranks()
}

func (s *Scalable) sized(ranks int, dimensions []int) (*program.Graph, error) {
	g, err := s.Graph(ranks, dimensions)
	if err != nil {
		return nil, err
	}
	if s.Ranks != 0 && s.Ranks != ranks {
		g.Notes = append(g.Notes, fmt.Sprintf("the trace was made for %d ranks and runs on %d, "+
			"which changes the number of its data-parallel copies", s.Ranks, ranks))
	}
	return g, nil
}
