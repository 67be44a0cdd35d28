package analysis

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/analysis/queueing"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/internal/routing/routedraw"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
)

// turnsOf returns the index of the links whose turns are counted together: those of a tier, with the two directions of
// an endpoint's link apart.
func turnsOf(l fabric.Link) int {
	if l.Kind == fabric.Injection {
		return 0
	}
	return 1 + int(l.Tier)
}

// sampleTurns follows a fixed sample of routes, for what the loads of links do not tell.
func sampleTurns(m *network.Machine, jobs []network.Job, weights []float64) ([]queueing.Turns, []routeLength) {
	const fewest, most, perEndpoint = 1024, 1 << 16, 8
	type tally struct{ pairs, inLine, packets, choosy, ports float64 }
	f, stream := m.Working(), random.New(0, 0)
	tallies := make([]tally, 1+len(m.Tiers))
	onLink := make([]int32, f.Links())
	onTurn := map[[2]int32]int32{}
	farthest := make([]routeLength, len(jobs))
	drawer := routedraw.New(&m.Routing.Plan)
	var hops []route.Hop
	for j := range jobs {
		job, ranks := &jobs[j], len(jobs[j].Endpoint)
		var lengths []routeLength
		for range int(float64(min(most, max(fewest, perEndpoint*ranks))) * max(weights[j], 0.1)) {
			src := random.Below(stream.Uint64(), int32(ranks))
			if job.Pattern.Sends(src) == 0 {
				continue
			}
			dst := job.Pattern.Draw(src, stream.Uint64())
			if job.StaysInHost(src, dst) {
				continue
			}
			links := drawer.Draw(job.Endpoint[src], job.Endpoint[dst]).Links
			length := routeLength{hops: float64(len(links) - model.EndpointLinks)}
			length.wires = float64(f.Link(links[0]).Latency)
			for i, link := range links[1:] {
				in, out := f.Link(links[i]), f.Link(link)
				t := &tallies[turnsOf(out)]
				turn := [2]int32{links[i], link}
				// Packets from one input can still meet at an output that is slower.
				slower := min(1, widthOf(out, 1)/widthOf(in, 1))
				t.pairs += float64(onLink[link])
				t.inLine += float64(float64(onTurn[turn]) * slower)
				onLink[link]++
				onTurn[turn]++
				t.packets++
				length.wires += float64(out.Latency)
				arrived := out.Kind == fabric.Ejection || out.From == f.Home(job.Endpoint[dst])
				// Only at the first hop, or in a tree, is the router's state known.
				stateKnown := i == 0 || m.Blueprint.Shape.Stages > 0
				if arrived || !stateKnown || !m.Blueprint.Algorithm.Adapts() {
					continue
				}
				hops = m.Routing.Plan.Router.Next(hops[:0], out.From, job.Endpoint[dst], 0)
				if ports := portsToChooseFrom(hops); ports > 1 {
					t.choosy++
					t.ports += ports
				}
			}
			lengths = append(lengths, length)
		}
		slices.SortFunc(lengths, func(a, b routeLength) int {
			return slices.Compare([]float64{a.hops, a.wires}, []float64{b.hops, b.wires})
		})
		if len(lengths) > 0 {
			farthest[j] = lengths[len(lengths)*99/100]
		}
	}
	turns := make([]queueing.Turns, len(tallies))
	for i, t := range tallies {
		turns[i] = queueing.Turns{
			Rivalry: 1 - t.inLine/max(1, t.pairs),
			Choosy:  t.choosy / max(1, t.packets),
			Ports:   t.ports / max(1, t.choosy),
		}
	}
	return turns, farthest
}

// portsToChooseFrom counts the ports of the hops on offer, without the escape where there is one.
func portsToChooseFrom(hops []route.Hop) (ports float64) {
	hasEscape := slices.ContainsFunc(hops, route.Hop.IsAdaptive)
	for _, hop := range hops {
		if hop.IsAdaptive() || !hasEscape {
			ports += float64(hop.Width())
		}
	}
	return ports
}
