package analysis

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/analysis/queueing"
	"github.com/netdse/netdse/simcore/internal/network"
)

// linkLoads is all that the analytic model keeps of a walk.
type linkLoads struct {
	groups []queueing.Group
	tiers  []string
	cables []cableShares
	// farthest holds, by job, the route at the 99th percentile of length.
	farthest []routeLength
}

type routeLength struct{ hops, wires float64 }

// cableShares says what part of the cables of one tier and length is in each group. The rest have failed.
type cableShares struct {
	tier   string
	metres float64
	groups []int
	shares []float64
}

// summarise gathers the links into groups, as finely as leaves few enough.
func (w *walk) summarise() *linkLoads {
	const finest, mostGroups = 32, 48 // steps for a factor of e
	m := w.machine
	f := m.Working()
	direct, spread := w.jobLoads()
	turns, farthest := sampleTurns(m, w.jobs, w.routes.Weights)
	type likeness struct {
		queueing.Turns
		fabric.Cable
		tier    uint8
		kind    fabric.Kind
		inside  bool
		classes int
		loads   uint64
	}
	var index map[likeness]int
	groupOf := make([]int, f.Links())
	for steps := float64(finest); index == nil || len(index) > mostGroups && steps >= 1; steps /= 2 {
		index = map[likeness]int{}
		for link := range int32(f.Links()) {
			l := f.Link(link)
			groupOf[link] = -1
			if l.Kind == fabric.Unwired {
				continue
			}
			key := likeness{
				Turns: turns[turnsOf(l)], Cable: fabric.Cable{Parallel: l.Parallel, Rate: l.Rate},
				tier: l.Tier, kind: l.Kind, inside: f.InsideEndpoint(link), classes: 1,
			}
			if int(link) < f.Ports() {
				key.classes = m.Routing.Plan.Classes(link)
			}
			for j := range direct {
				for _, load := range [...]float64{direct[j][link], spread[j][link], direct[j][l.Reverse]} {
					key.loads = random.Mix(key.loads + uint64(int64(math.Round(steps*math.Log(load+1e-9)))))
				}
			}
			if _, known := index[key]; !known {
				index[key] = len(index)
			}
			groupOf[link] = index[key]
		}
	}
	s := &linkLoads{groups: make([]queueing.Group, len(index)), tiers: f.Tiers(), farthest: farthest}
	for key, i := range index {
		load := func() queueing.Load {
			return queueing.Load{Direct: make([]float64, len(direct)), Spread: make([]float64, len(direct))}
		}
		s.groups[i] = queueing.Group{
			Tier: key.tier, Kind: key.kind, Inside: key.inside,
			Cables: float64(key.Parallel), PsPerByte: key.Rate.PicosecondsPerByte(),
			Classes: key.classes, Turns: key.Turns, Out: load(), Back: load(),
		}
	}
	for link, i := range groupOf {
		if i < 0 {
			continue
		}
		g, l := &s.groups[i], f.Link(int32(link))
		g.Links++
		blend := func(mean *float64, value float64) { *mean += (value - *mean) / g.Links }
		blend(&g.Latency, float64(l.Latency))
		for j := range direct {
			blend(&g.Out.Direct[j], direct[j][link])
			blend(&g.Out.Spread[j], spread[j][link])
			blend(&g.Back.Direct[j], direct[j][l.Reverse])
			blend(&g.Back.Spread[j], spread[j][l.Reverse])
		}
	}
	s.cables = shareCables(m, groupOf)
	return s
}

// jobLoads returns each job's load on each link, in an empty network and once it is spread. Spreading is known for all
// jobs together, and each is taken to keep its part of a link.
func (w *walk) jobLoads() (direct, spread [][]float64) {
	m, r := w.machine, &w.routes
	f := m.Working()
	widths := make([]float64, f.Links())
	total := make([]float64, f.Links())
	for link := range widths {
		widths[link] = widthOf(f.Link(int32(link)), m.Blueprint.PlaneRate())
	}
	for j, loads := range w.loads {
		own := loads.Links
		for link := range own {
			total[link] += float64(r.Weights[j] * own[link])
		}
		direct = append(direct, own)
	}
	for j, own := range direct {
		spread = append(spread, own)
		if !m.Blueprint.Algorithm.Adapts() {
			continue
		}
		spread[j] = slices.Clone(own)
		for link := range f.Ports() {
			part := float64(r.Jobs[j].Senders) / float64(r.Senders)
			if total[link] > 0 {
				part = own[link] / total[link]
			}
			spread[j][link] = part * w.strain[link] * widths[link]
		}
	}
	return direct, spread
}

func shareCables(m *network.Machine, groupOf []int) (all []cableShares) {
	for _, cables := range m.Inventory.CableGroups() {
		c := cableShares{tier: cables.Tier, metres: cables.Metres}
		for _, link := range cables.Links {
			if groupOf[link] < 0 {
				continue
			}
			i := slices.Index(c.groups, groupOf[link])
			if i < 0 {
				i = len(c.groups)
				c.groups = append(c.groups, groupOf[link])
				c.shares = append(c.shares, 0)
			}
			c.shares[i] += float64(m.Working().Link(link).Parallel) / float64(2*cables.Count)
		}
		all = append(all, c)
	}
	return all
}
