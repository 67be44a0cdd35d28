package families

import (
	"fmt"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/unit"
)

// hostOfFile returns the hosts that a file describes, or nil if it leaves them to the study.
func hostOfFile(g *fabricfile.Graph) (*topology.Host, error) {
	if s := g.Server; s != nil {
		return &topology.Host{XPUs: s.Endpoints, Bandwidth: s.Rate, Latency: new(s.Latency)}, nil
	}
	const none = 0 // which is the number of an endpoint
	switchOf := make([]int32, g.Endpoints)
	rates := make([]unit.Rate, g.Endpoints)
	members := map[int32]int{}
	host := &topology.Host{Wired: true}
	for _, l := range g.Links {
		if !g.Nodes[l.A].InHost && !g.Nodes[l.B].InHost {
			continue
		}
		if !g.IsEndpoint(l.A) || !g.Nodes[l.A].Forwards || switchOf[l.A] != none && switchOf[l.A] != l.B {
			return nil, fmt.Errorf("%s is cabled to %s, but a %s joins only nodes of the kind %s, which each have one",
				input.Quote(g.Nodes[l.A].Name), input.Quote(g.Nodes[l.B].Name),
				fabricfile.KindHostSwitch, fabricfile.KindForwarder)
		}
		if switchOf[l.A] == none {
			members[l.B]++
		}
		switchOf[l.A] = l.B
		rates[l.A] += l.Rate
		if l.Latency != fabricfile.Unstated {
			host.Latency = new(l.Latency)
		}
	}
	if len(members) == 0 {
		return nil, nil
	}
	host.XPUs = max(1, members[switchOf[0]])
	host.Bandwidth = rates[0]
	for endpoint, inside := range switchOf {
		firstOfHost := endpoint - endpoint%host.XPUs
		if members[inside] != host.XPUs || inside != switchOf[firstOfHost] || rates[endpoint] != host.Bandwidth {
			return nil, fmt.Errorf("all hosts must be alike, with their endpoints numbered together, and that of %s "+
				"differs from that of %s", input.Quote(g.Nodes[endpoint].Name), input.Quote(g.Nodes[0].Name))
		}
	}
	return host, nil
}
