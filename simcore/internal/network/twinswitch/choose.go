package twinswitch

import (
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/routedraw"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/topology/twin"
	"github.com/netdse/netdse/simcore/traffic"
)

// Tune fixes the splits that leave the busiest internal link least busy under some traffic on a tree's own routes.
// Those links are width times as wide as the others.
func (p *Partition) Tune(whole *topology.Network, demands []traffic.Demand, width float64) {
	const routes, mostCounts = 1 << 21, 1 << 24
	f := whole.Fabric
	t := newTree(f)
	byStage := make([][]twin.Turns, t.stages())
	bySwitch := make([]twin.Turns, f.Chips())
	pooled := f.Chips()*p.Ports*p.Ports > mostCounts // then the switches of a stage are counted together
	for chip, stage := range t.stage {
		if !pooled || byStage[stage] == nil {
			byStage[stage] = append(byStage[stage], twin.NewTurns(p.Ports/2))
		}
		bySwitch[chip] = byStage[stage][len(byStage[stage])-1]
	}
	drawer := routedraw.New(&routing.Plan{Fabric: f, Router: whole.Minimal})
	for _, demand := range demands {
		drawer.Sample(demand, routes, func(r *routedraw.Route) {
			for i, out := range r.Links[1:] {
				in := f.Link(r.Links[i])
				bySwitch[in.To].Add(t.port[in.Reverse], t.port[out], float64(r.Weight*demand.Weight))
			}
		})
	}
	for _, switches := range byStage {
		p.splits = append(p.splits, twin.NewSwitchContest(switches, width).BestSplit())
	}
}

// splitsFor returns the split of each stage. Those that are not fixed are found for uniform traffic.
func (p *Partition) splitsFor(t *tree, router route.Router) (splits []twin.Split) {
	if p.splits != nil {
		return p.splits
	}
	for _, turns := range uniformTurns(t, router, p.Ports) {
		if p.SeeksBest() {
			splits = append(splits, twin.NewSwitchContest([]twin.Turns{turns}, 0).BestSplit())
		} else {
			splits = append(splits, turns.Extreme(p.aim))
		}
	}
	return splits
}

// uniformTurns counts the paths of uniform traffic from each port to each other, over all switches of each stage. In a
// large tree each destination hears from a sample of the leaves.
func uniformTurns(t *tree, router route.Router, ports int) []twin.Turns {
	const mostPaths, fewestLeaves = 1 << 22, 16
	f := t.fabric
	turns := make([]twin.Turns, t.stages())
	for stage := range turns {
		turns[stage] = twin.NewTurns(ports / 2)
	}
	// All the endpoints of a leaf leave it by the same link, so their turns there are added last, in one go.
	leavingBy := make([]float64, f.Links())
	follower := pathFollower{tree: t, router: router}
	leaves := len(t.leaves)
	stride := random.Stride(leaves)
	sample := min(leaves, max(fewestLeaves, mostPaths/f.Endpoints()))
	for dst := range int32(f.Endpoints()) {
		start := int(random.Below(random.Mix(uint64(dst)), int32(leaves)))
		for i := range sample {
			leaf := t.leaves[(start+i*stride)%leaves]
			sources := float64(f.Chip(leaf).Endpoints)
			path := follower.path(leaf, dst)
			leavingBy[path[0]]++
			for j, out := range path[1:] {
				in := f.Link(path[j])
				turns[t.stage[in.To]].Add(t.port[in.Reverse], t.port[out], sources)
			}
		}
	}
	for out, paths := range leavingBy {
		if paths == 0 {
			continue
		}
		for in := range f.Chip(f.Link(int32(out)).From).Endpoints {
			turns[0].Add(in, t.port[out], paths)
		}
	}
	return turns
}

type pathFollower struct {
	tree   *tree
	router route.Router
	hops   []route.Hop
	links  []int32
}

// path returns the links from a switch to an endpoint, its ejection link included. They are valid until the next call.
func (p *pathFollower) path(chip, dst int32) []int32 {
	f := p.tree.fabric
	p.links = p.links[:0]
	var state route.State
	for chip != f.Home(dst) {
		p.hops = p.router.Next(p.hops[:0], chip, dst, state)
		link := f.Out(chip, p.hops[0].Port)
		p.links = append(p.links, link)
		chip = f.Link(link).To
		state = p.hops[0].State
	}
	p.links = append(p.links, f.Ejection(dst))
	return p.links
}
