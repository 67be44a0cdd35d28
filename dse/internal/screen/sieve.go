// Package screen decides, from estimates and the simulations so far, which designs cannot be on the front and which
// to simulate next. All objectives are minimised. It knows nothing of networks.
package screen

import (
	"math"
	"slices"

	"github.com/netdse/netdse/search"
)

// Prospect is what is known of a design before its full simulation.
type Prospect struct {
	// Genome picks the design, and Active lists the genes that have a say in it.
	Genome search.Genome
	Active []int
	// Likely holds the estimate of each objective, or NaN, and Margin by how much the truth may be better. Both are nil
	// if nothing has been estimated.
	Likely, Margin []float64
	// Doubtful says that it is expected to saturate or to break a constraint.
	Doubtful bool
	// Measured says that the figures are from a short simulation, so the errors of estimates do not apply to them.
	Measured bool
}

func (p *Prospect) estimated(axis int) bool { return p.Likely != nil && !math.IsNaN(p.Likely[axis]) }

// Sieve learns from simulations. Its answers change only in Learn, so they do not depend on how a batch is cut.
type Sieve struct {
	axes     int
	observed []observation
	pending  [][]float64
	front    [][]float64
	// widening multiplies the margins of estimates, for each objective.
	widening []float64
	forecast forecast
}

type observation struct {
	prospect Prospect
	actual   []float64 // nil if it does not work
}

// New returns a sieve for so many objectives.
func New(objectives int) *Sieve {
	s := &Sieve{axes: objectives}
	s.Learn()
	return s
}

// Observe notes a design's objectives, or nil if it does not work. Only those of a full simulation can dominate.
func (s *Sieve) Observe(p Prospect, actual []float64, full bool) {
	if !p.Measured {
		s.observed = append(s.observed, observation{prospect: p, actual: actual})
	}
	if full && actual != nil {
		s.pending = append(s.pending, actual)
	}
}

// Learn takes in what has been observed. Where a design has beaten its margin, or nearly, all margins widen.
func (s *Sieve) Learn() {
	const headroom = 1.25
	s.SetFront(slices.Concat(s.front, s.pending))
	s.pending = nil
	s.widening = slices.Repeat([]float64{1}, s.axes)
	for _, o := range s.observed {
		for axis, actual := range o.actual {
			if p := &o.prospect; p.estimated(axis) && p.Margin[axis] > 0 {
				s.widening[axis] = max(s.widening[axis], headroom*(p.Likely[axis]-actual)/p.Margin[axis])
			}
		}
	}
	s.forecast = fit(s.observed, s.axes)
}

// SetFront replaces the points that can dominate.
func (s *Sieve) SetFront(points [][]float64) {
	s.front = nil
	for _, p := range points {
		s.front = withPoint(s.front, p)
	}
}

// Front returns the points that no other dominates. Learn leaves the slice as it is.
func (s *Sieve) Front() [][]float64 { return s.front }

func withPoint(front [][]float64, p []float64) [][]float64 {
	if covered(front, p) {
		return front
	}
	return append(slices.DeleteFunc(front, func(f []float64) bool { return search.Dominates(p, f) }), p)
}

func dominated(front [][]float64, p []float64) bool {
	return slices.ContainsFunc(front, func(f []float64) bool { return search.Dominates(f, p) })
}

func covered(front [][]float64, p []float64) bool {
	return slices.ContainsFunc(front, func(f []float64) bool { return search.Dominates(f, p) || slices.Equal(f, p) })
}

// Dominated reports whether a simulated design beats even the best that this one could be.
func (s *Sieve) Dominated(p *Prospect) bool {
	const usualAxes = 8
	best := make([]float64, 0, usualAxes)
	for axis := range s.axes {
		switch {
		case !p.estimated(axis):
			return false
		case p.Measured:
			best = append(best, p.Likely[axis]-p.Margin[axis])
		default:
			best = append(best, p.Likely[axis]-float64(s.widening[axis]*p.Margin[axis]))
		}
	}
	return dominated(s.front, best)
}

// Promising reports whether a design is expected to work and to join the front.
func (s *Sieve) Promising(p *Prospect) bool {
	point := make([]float64, s.axes)
	return s.forecast.predict(p, point) < evenRisk && !dominated(s.front, point)
}
