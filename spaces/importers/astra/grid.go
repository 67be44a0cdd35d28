package astra

import (
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
)

// grid is the logical shape of the ranks, and the file that gives it.
type grid struct {
	sides  []int
	source string
}

// ranks stops counting above mostRanks.
func (g grid) ranks() int {
	ranks := 1
	for _, side := range g.sides {
		ranks = min(ranks*side, mostRanks+1)
	}
	return ranks
}

// logicalGrid checks the ranks of the trace, which are 0 if it suits any number, against the network and the logical
// topology.
func (m *importer) logicalGrid(net network, traced int) (grid, error) {
	g := grid{sides: net.sides, source: net.source}
	if m.LogicalTopology != "" {
		logical, err := readLogical(m.LogicalTopology)
		switch {
		case err != nil:
			return g, err
		case logical.ranks() > net.hosts || net.sides != nil && logical.ranks() != net.hosts:
			return g, input.Errorf("the logical topology %s has %d ranks, but the network %s has %d NPUs",
				logical.source, logical.ranks(), net.source, net.hosts)
		case net.sides == nil:
			g = logical
		case !slices.Equal(logical.sides, net.sides):
			m.warnf("%s is ignored, as in ASTRA-sim: an analytical network's dimensions are the logical ones; "+
				"workload.dimensions sets others", logical.source)
		}
	} else if net.sides == nil {
		g = grid{sides: []int{net.hosts}, source: net.source + " without --logical-topology-configuration"}
	}
	if traced > 0 && traced != g.ranks() {
		return g, input.Errorf("the workload %s has %s, but %s has %d NPUs",
			m.Workload, count(traced, "rank"), g.source, g.ranks())
	}
	if g.ranks() < net.hosts {
		m.warnf("the job takes the first %d of the %d hosts of %s", g.ranks(), net.hosts, net.source)
	}
	return g, nil
}

func readLogical(path string) (grid, error) {
	const key = "logical-dims"
	s, err := readSettings(path)
	if err != nil {
		return grid{}, err
	}
	g := grid{source: path}
	for _, word := range s.words(key) {
		side, err := parseSide(word)
		if err != nil {
			s.failf(key, "%w", err)
		}
		g.sides = append(g.sides, side)
	}
	if len(g.sides) == 0 || len(g.sides) > mostDimensions {
		s.failf(key, `it must list 1 to %d sizes, such as ["8", "8"]`, mostDimensions)
	}
	return g, s.err
}

// scaledRanks checks that a table with groups fits the grid. As in SimAI it then runs on all the NPUs, so the result is
// their number if the table was made for another, and else 0.
func (m *importer) scaledRanks(trace *traffic.Trace, g grid) (int, error) {
	if !trace.IsScalable() {
		return 0, nil
	}
	if _, err := trace.Graph(g.ranks(), g.sides, program.Roofline{}, program.Remote{}); err != nil {
		return 0, input.Errorf("the workload %s does not fit the %d NPUs of %s: %w", m.Workload, g.ranks(), g.source, err)
	}
	if usual := trace.UsualRanks(); usual != 0 && usual != g.ranks() {
		m.warnf("%s was made for %d GPUs and runs on all %d NPUs; workload.ranks sets another number",
			m.Workload, usual, g.ranks())
		return g.ranks(), nil
	}
	return 0, nil
}
