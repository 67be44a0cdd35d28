// Package traffic describes who sends what to whom. A Job is steady traffic, which is a spatial Pattern with a rate,
// packet sizes and bursts, or it is work that ends: an application, a collective or a trace.
package traffic

import (
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
)

// Pattern says how the traffic of a job's ranks is spread over destinations. It is immutable.
type Pattern interface {
	// Sends returns a rank's rate as a multiple of the job's load: 0 for a silent rank, and 1 on average
	// over the others.
	Sends(src int32) float64
	// Draw returns the destination of a packet from a rank that sends, given 64 random bits.
	Draw(src int32, bits uint64) int32
	// Into appends the flows that end at a rank.
	Into(flows []Flow, dst int32) []Flow
}

// Flow is traffic to one destination from each of the ranks First to End-1.
type Flow struct {
	First, End int32
	// Weight is what each of these ranks sends to the destination, as a multiple of the job's load.
	Weight float64
}

// Demand is a pattern placed on the endpoints of a machine.
type Demand struct {
	Pattern Pattern
	// Endpoint holds the endpoint of each rank.
	Endpoint []int32
	// Weight is the importance of this demand among those of a study's scenarios.
	Weight float64
}

// Senders returns the number of ranks that send.
func (d Demand) Senders() (count int) {
	for rank := range d.Endpoint {
		if d.Pattern.Sends(int32(rank)) > 0 {
			count++
		}
	}
	return count
}

// Kind declares a named pattern.
type Kind struct {
	Name    string
	Aliases []string
	Help    string
	Params  []param.Decl
	// Explicit says that the pattern serves a special purpose, so "choose: all" leaves it out.
	Explicit bool
	// Layout is set for a pattern that reads Ranks.Grid or Ranks.Group. Params then includes the layout's.
	Layout *program.Layout
	// New makes the pattern, or says why it does not suit the ranks.
	New func(program.Ranks, param.Values) (Pattern, error)
}

// Builtin returns the patterns that netdse ships.
func Builtin() []Kind {
	return []Kind{
		uniformKind, transposeKind, complementKind, bitReversalKind, shuffleKind, tornadoKind, neighbourKind,
		hotspotKind, randomPermutationKind, adversarialKind, diagonalKind,
	}
}
