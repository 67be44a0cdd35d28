package fabricfile

import (
	"cmp"
	"slices"
	"strings"
)

// nameNodes names each node by its description. Where that is shared, or is the maker's, it tells no host.
func (s *subnet) nameNodes() {
	uses := map[string]int{}
	for _, dev := range s.devices {
		uses[dev.description]++
	}
	for i, dev := range s.devices {
		n := &s.nodes[i]
		n.endpoint = dev.kind == ibAdapter
		switch {
		case dev.description == "" && strings.HasPrefix(n.Name, "H-"):
		case uses[dev.description] > 1 && dev.description != "" || namesNoHost(dev.description):
			n.Name = dev.description + " " + n.Name
		default:
			n.Name = cmp.Or(dev.description, n.Name)
			if n.endpoint {
				n.Host, _, _ = strings.Cut(n.Name, " ")
			}
		}
		if n.Host == "" {
			n.card = dev.system
		}
		if dev.kind == ibSwitch {
			n.Ports = s.frontPorts(int32(i))
		}
	}
}

// namesNoHost reports whether a description is one that a device has until its host sets it.
func namesNoHost(description string) bool {
	first, _, _ := strings.Cut(description, " ")
	noHosts := []string{"QLogic", "Intel", "NVIDIA", "localhost", "localhost.localdomain"}
	return strings.Contains(description, "Mellanox Technologies") || slices.Contains(noHosts, first)
}

// frontPorts leaves out the last port of a switch that keeps it for its aggregation node, even while that is off.
func (s *subnet) frontPorts(node int32) int {
	const fewestWithAggregator = 37
	ports := s.devices[node].ports
	last, cabled := s.plugAt(devicePort{device: node, port: uint8(ports)})
	leadsToAggregator := cabled && s.devices[s.plugs[last].peer.device].kind == ibAggregator
	aggregatorIsOff := !cabled && ports >= fewestWithAggregator && ports%2 == 1
	if leadsToAggregator || aggregatorIsOff {
		return ports - 1
	}
	return ports
}

// keepNetwork drops what is neither a switch nor a host's adapter, and orders the rest so that it does not matter where
// the discovery began.
func (s *subnet) keepNetwork() {
	var order []int32
	for node := range int32(len(s.nodes)) {
		if s.inNetwork(node) {
			order = append(order, node)
		}
	}
	slices.SortFunc(order, s.compareDevices)
	number := make([]int32, len(s.nodes))
	kept := make([]Node, len(order))
	for i, node := range order {
		number[node] = int32(i)
		kept[i] = s.nodes[node]
	}
	for i, l := range s.links {
		s.links[i].A = number[l.A]
		s.links[i].B = number[l.B]
	}
	s.nodes = kept
}

// compareDevices orders them by name, and then the adapters that name no host by where they are plugged in.
func (s *subnet) compareDevices(a, b int32) int {
	nameless := func(node int32) bool { return s.nodes[node].endpoint && s.nodes[node].Host == "" }
	switch {
	case nameless(a) && nameless(b):
		p, q := s.firstPeer(a), s.firstPeer(b)
		return cmp.Or(s.byName(p.device, q.device), int(p.port)-int(q.port), s.byName(a, b))
	case nameless(a):
		return 1
	case nameless(b):
		return -1
	}
	return s.byName(a, b)
}

// firstPeer returns where a device's first cable leads; the device itself if it has none.
func (s *subnet) firstPeer(node int32) devicePort {
	cabled := s.devices[node].cabled
	if len(cabled) == 0 {
		return devicePort{device: node}
	}
	p := s.plugs[slices.MinFunc(cabled, func(a, b socket) int { return int(a.port) - int(b.port) }).plug]
	if p.at.device == node {
		return p.peer
	}
	return p.at
}

func (s *subnet) noteDevices() {
	var count [ibAggregator + 1]int
	hosts := map[string]bool{}
	hosted := 0
	for i, dev := range s.devices {
		count[dev.kind]++
		if host := s.nodes[i].Host; host != "" {
			hosts[host] = true
			hosted++
		}
	}
	if adapters := count[ibAdapter]; hosted < adapters {
		s.notef("each of the %d adapters is an endpoint: %d are in %d hosts, and %d name no host",
			adapters, hosted, len(hosts), adapters-hosted)
	} else if len(hosts) < adapters {
		s.notef("each of the %d adapters, in %d hosts, is an endpoint", adapters, len(hosts))
	}
	if count[ibAggregator] > 0 {
		s.notef("aggregation nodes are parts of switches, not endpoints: %d", count[ibAggregator])
	}
	if count[ibRouter] > 0 {
		s.guessf("routers to other subnets are left out, with their cables: %d", count[ibRouter])
	}
}
