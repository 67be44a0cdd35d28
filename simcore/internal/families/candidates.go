package families

import (
	"cmp"

	"github.com/netdse/netdse/simcore/topology"
)

// candidate is one size that a family could take.
type candidate struct {
	switches, endpoints, radix int
	// peakLoad is about the load on the busiest link when all endpoints send uniform traffic at their full rate. A size
	// is balanced if that is at most 1.
	peakLoad float64
}

// shape starts the shape of that size.
func (c candidate) shape() topology.Shape {
	return topology.Shape{Chips: c.switches, Endpoints: c.endpoints, Radix: c.radix}
}

// shortfall says how far a size is from a request. The zero value meets it.
type shortfall struct {
	missingEndpoints int
	excessPorts      int
	inexact          int // 1 or 0
}

func (c candidate) shortfall(r topology.Request) shortfall {
	s := shortfall{missingEndpoints: max(0, r.Endpoints-c.endpoints)}
	if r.Radix > 0 {
		s.excessPorts = max(0, c.radix-r.Radix)
	}
	if r.Exact && r.Endpoints > 0 && c.endpoints != r.Endpoints {
		s.inexact = 1
	}
	return s
}

// isBetter reports whether c suits the request better than another. Among the sizes that meet it, the best is the
// balanced one with the fewest switches, or else the nearest to balance. If no endpoints are asked for, it is the
// largest balanced one instead.
func (c candidate) isBetter(other candidate, r topology.Request) bool {
	bySize := cmp.Or(cmp.Compare(c.switches, other.switches), cmp.Compare(c.endpoints, other.endpoints))
	if r.Endpoints == 0 {
		bySize = cmp.Compare(other.endpoints, c.endpoints)
	}
	ours := c.shortfall(r)
	theirs := other.shortfall(r)
	return cmp.Or(
		cmp.Compare(ours.missingEndpoints, theirs.missingEndpoints),
		cmp.Compare(ours.excessPorts, theirs.excessPorts),
		cmp.Compare(ours.inexact, theirs.inexact),
		cmp.Compare(max(1, c.peakLoad), max(1, other.peakLoad)),
		bySize,
		cmp.Compare(c.radix, other.radix),
	) < 0
}

// picker keeps the first of the sizes that suit a request best. Size is a family's own description of one.
type picker[Size any] struct {
	request   topology.Request
	found     bool
	best      Size
	candidate candidate // of the best
}

func (p *picker[Size]) consider(size Size, c candidate) {
	if !p.found || c.isBetter(p.candidate, p.request) {
		p.found = true
		p.best = size
		p.candidate = c
	}
}
