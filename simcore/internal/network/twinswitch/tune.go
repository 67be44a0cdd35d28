package twinswitch

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/routedraw"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/topology/twin"
	"github.com/netdse/netdse/simcore/traffic"
)

// SeeksBest reports whether the plan asks for the optimal split.
func (p *Plan) SeeksBest() bool { return p.aim == twin.Fewest }

// Tune fixes the splits that leave the busiest internal link least busy under some traffic on a tree's own routes. Those
// links are so many times as wide as the others.
func (p *Plan) Tune(whole *topology.Network, demands []traffic.Demand, width float64) {
	const routes, mostCounts = 1 << 21, 1 << 24
	t := newTree(whole.Fabric)
	stages := make([][]twin.Turns, slices.Max(t.stage)+1)
	bySwitch := make([]twin.Turns, t.Chips())
	pooled := t.Chips()*p.Ports*p.Ports > mostCounts // then the switches of a stage are counted together
	for chip, stage := range t.stage {
		if !pooled || stages[stage] == nil {
			stages[stage] = append(stages[stage], twin.NewTurns(p.Ports/2))
		}
		bySwitch[chip] = stages[stage][len(stages[stage])-1]
	}
	drawer := routedraw.New(&routing.Plan{Fabric: t.Fabric, Router: whole.Minimal})
	for _, demand := range demands {
		drawer.Sample(demand, routes, func(r *routedraw.Route) {
			for i, out := range r.Links[1:] {
				in := t.Link(r.Links[i])
				bySwitch[in.To].Add(t.port[in.Reverse], t.port[out], float64(r.Weight*demand.Weight))
			}
		})
	}
	p.aim = 0
	for _, switches := range stages {
		p.splits = append(p.splits, twin.NewSwitchContest(switches, width).BestSplit())
	}
}
