package fabricfile

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
)

// foldNVSwitches takes SimAI's NVSwitches out of the graph, and describes them as the switch inside each server.
func (d *draft) foldNVSwitches(nvSwitches []int32, perServer int) error {
	const unreached = -1
	perServer = max(perServer, d.gpusOfOneDomain(nvSwitches))
	serverOf := map[int32]int{} // by NVSwitch
	for _, node := range nvSwitches {
		serverOf[node] = unreached
	}
	var kept []Node
	var gpus []int32
	number := make([]int32, len(d.nodes))
	server := make([]int, len(d.nodes))
	for node, n := range d.nodes {
		if n.endpoint {
			server[node] = len(gpus) / max(perServer, 1)
			gpus = append(gpus, int32(node))
		}
		if _, inside := serverOf[int32(node)]; !inside {
			number[node] = int32(len(kept))
			kept = append(kept, n)
		}
	}
	if perServer == 0 || len(gpus)%perServer != 0 {
		return d.errorf(d.nodes[gpus[0]].line, "%d GPUs do not make whole servers of %d", len(gpus), perServer)
	}
	inside := make([]Server, len(d.nodes)) // by GPU
	var links []Link
	for _, l := range d.links {
		gpu, nv := l.A, l.B
		if _, ok := serverOf[gpu]; ok {
			gpu, nv = nv, gpu
		}
		owner, isInside := serverOf[nv]
		switch {
		case !isInside:
			l.A = number[l.A]
			l.B = number[l.B]
			links = append(links, l)
		case !d.nodes[gpu].endpoint || owner != unreached && owner != server[gpu]:
			return d.errorf(d.nodes[nv].line, "NVSwitch %d is cabled to node %d, "+
				"but it may join only the %d GPUs of one server", nv, gpu, perServer)
		default:
			serverOf[nv] = server[gpu]
			inside[gpu].Endpoints = perServer
			inside[gpu].Rate += l.Rate
			inside[gpu].Latency = max(inside[gpu].Latency, l.Latency)
		}
	}
	first := inside[gpus[0]]
	if i := slices.IndexFunc(gpus, func(gpu int32) bool { return inside[gpu] != first }); i >= 0 {
		return d.errorf(0, "all GPUs need equal links to their NVSwitches, but GPU %d has %s and %s, "+
			"and GPU %d has %s and %s",
			gpus[0], first.Rate, first.Latency, gpus[i], inside[gpus[i]].Rate, inside[gpus[i]].Latency)
	}
	folded := len(d.links) - len(links)
	d.nodes = kept
	d.links = links
	switch {
	case first.Rate == 0:
	case len(kept) == perServer && len(links) == 0:
		d.joinInOneHost(first)
		d.notef("the file is one server: its %d NVSwitches are the switch inside the host, and there is no network",
			len(nvSwitches))
	default:
		d.server = &first
		d.guessf("the %d NVSwitches and their %d links are inside the hosts, and are not counted among the network's",
			len(nvSwitches), folded)
	}
	return nil
}

// gpusOfOneDomain returns the number of GPUs if there are no switches but NVSwitches, and the first of those reaches
// all GPUs. They are then one server, whatever the header says. Otherwise it returns 0.
func (d *draft) gpusOfOneDomain(nvSwitches []int32) int {
	reached := map[int32]bool{}
	for _, l := range d.links {
		if peer := l.A + l.B - nvSwitches[0]; (l.A == nvSwitches[0] || l.B == nvSwitches[0]) && d.nodes[peer].endpoint {
			reached[peer] = true
		}
	}
	if len(reached)+len(nvSwitches) < len(d.nodes) {
		return 0
	}
	return len(reached)
}

// joinInOneHost gives the GPUs, which are all the nodes, the switch of their server as their only link.
func (d *draft) joinInOneHost(s Server) {
	inside := int32(len(d.nodes))
	for gpu := range inside {
		d.nodes[gpu].Forwards = true
		d.links = append(d.links, Link{A: gpu, B: inside, Rate: s.Rate, Latency: s.Latency, Tier: fabric.HostTier})
	}
	d.nodes = append(d.nodes, Node{Name: "NVSwitch", InHost: true})
}
