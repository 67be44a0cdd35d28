package fabricfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

type deviceKind uint8

const (
	unrecorded deviceKind = iota // only named by the ports of others
	ibSwitch
	ibAdapter
	ibRouter
	ibAggregator // the part of a switch that computes SHARP's reductions, which shows as an adapter
)

var deviceKinds = map[string]deviceKind{"switch": ibSwitch, "sw": ibSwitch, "ca": ibAdapter, "hca": ibAdapter, "rt": ibRouter}

// device is a node of an InfiniBand subnet. Its index is that of its Node, whose name is at first its GUID.
type device struct {
	kind        deviceKind
	description string
	// system is the same for the adapters on one card.
	system string
	ports  int
}

type devicePort struct {
	device int32
	port   uint8
}

// plug is one end of a cable.
type plug struct {
	at, peer devicePort
	rate     unit.Rate // 0 if unknown
	unknown  bool      // the file has a speed, and it is not one
	line     int
}

// subnet is what both forms of ibnetdiscover's output are read into.
type subnet struct {
	*draft
	devices []device
	plugs   []plug
	plugAt  map[devicePort]int
	skipped tally
}

func isInfiniBand(text string) bool {
	const afterErrors = 1000
	return slices.ContainsFunc(firstLines(text, afterErrors), func(line string) bool {
		return recordHeader().MatchString(line) || portsLine().MatchString(line)
	})
}

func readInfiniBand(d *draft, text string) error {
	s := &subnet{draft: d, plugAt: map[devicePort]int{}}
	if err := s.read(text); err != nil {
		return err
	}
	if len(s.devices) == 0 {
		return d.errorf(0, `the file has no record of ibnetdiscover, such as: Switch 64 "S-2c5eab0300b87b40"`)
	}
	for i, dev := range s.devices {
		if dev.kind == unrecorded {
			return d.errorf(d.nodes[i].line, "the cable leads to %s, which has no record: the file is not a whole subnet", input.Quote(d.nodes[i].Name))
		}
	}
	d.noteTally(s.skipped, "lines that are no part of a record, such as errors of ibnetdiscover, are left out")
	s.nameNodes()
	if err := s.cable(); err != nil {
		return err
	}
	s.keepNetwork()
	return nil
}

func (s *subnet) device(id string, line int) (int32, error) {
	node, err := s.named(id, line)
	if len(s.devices) < len(s.nodes) {
		s.devices = append(s.devices, device{})
	}
	return node, err
}

func (s *subnet) describe(node int32, kind deviceKind, description string) {
	if kind == ibAdapter && strings.Contains(description, "Aggregation Node") {
		kind = ibAggregator
	}
	s.devices[node].kind, s.devices[node].description = kind, strings.Clone(strings.TrimSpace(description))
}

func (s *subnet) add(p plug) error {
	if i, twice := s.plugAt[p.at]; twice {
		return s.errorf(p.line, "%s is listed on line %d already", s.portName(p.at), s.plugs[i].line)
	}
	if len(s.plugs) == 2*MaxLinks {
		return s.tooManyLinks(p.line)
	}
	s.plugAt[p.at], s.plugs = len(s.plugs), append(s.plugs, p)
	return nil
}

func (s *subnet) portName(p devicePort) string {
	return fmt.Sprintf("port %d of %s", p.port, input.Quote(s.nodes[p.device].Name))
}

func (s *subnet) inNetwork(node int32) bool {
	return s.devices[node].kind == ibSwitch || s.devices[node].kind == ibAdapter
}

// cable joins the two ends of each cable into one link.
func (s *subnet) cable() error {
	var uneven, unknown, oneEnded tally
	for i, p := range s.plugs {
		j, listed := s.plugAt[p.peer]
		if !listed {
			oneEnded.add(p.line)
			j, s.plugAt[p.peer] = i, i
		}
		other := s.plugs[j]
		if listed && other.peer != p.at {
			return s.errorf(p.line, "%s leads to %s, but line %d has a cable between %s and %s",
				s.portName(p.at), s.portName(p.peer), other.line, s.portName(other.at), s.portName(other.peer))
		}
		if j < i || !s.inNetwork(p.at.device) || !s.inNetwork(p.peer.device) {
			continue
		}
		rate := cmp.Or(min(p.rate, other.rate), p.rate, other.rate)
		if rate != max(p.rate, other.rate) {
			uneven.add(p.line)
		}
		if rate == 0 && p.unknown {
			unknown.add(p.line)
		}
		if err := s.connect(Link{A: p.at.device, B: p.peer.device, Rate: rate, Latency: Unstated}, p.line); err != nil {
			return err
		}
	}
	s.noteTally(uneven, "a cable whose ends disagree on width or speed takes the lower rate; such cables")
	s.noteTally(unknown, "a cable of unknown width or speed takes link.rate; such cables")
	s.noteTally(oneEnded, "cables that only one of their ends lists")
	return nil
}

// nameNodes names each node by its description. Where that is shared, or is the maker's, it tells no host.
func (s *subnet) nameNodes() {
	uses := map[string]int{}
	for _, dev := range s.devices {
		uses[dev.description]++
	}
	for i, dev := range s.devices {
		n := &s.nodes[i]
		switch n.endpoint = dev.kind == ibAdapter; {
		case dev.description == "" && strings.HasPrefix(n.Name, "H-"):
		case uses[dev.description] > 1 && dev.description != "" || makersDescription().MatchString(dev.description):
			n.Name = dev.description + " " + n.Name
		default:
			if n.Name = cmp.Or(dev.description, n.Name); n.endpoint {
				n.Host, _, _ = strings.Cut(n.Name, " ")
			}
		}
		if dev.kind == ibSwitch {
			n.Ports = s.frontPorts(int32(i))
		}
	}
}

var makersDescription = input.Pattern(`^MT\d+ |Mellanox Technologies|^(QLogic|Intel|NVIDIA|localhost)\b`)

// frontPorts leaves out the last port of a switch that keeps it for its aggregation node, even while that is off.
func (s *subnet) frontPorts(node int32) int {
	const fewestWithAggregator = 37
	ports := s.devices[node].ports
	last, cabled := s.plugAt[devicePort{node, uint8(ports)}]
	if cabled && s.devices[s.plugs[last].peer.device].kind == ibAggregator || !cabled && ports >= fewestWithAggregator && ports%2 == 1 {
		return ports - 1
	}
	return ports
}

// keepNetwork drops what is neither a switch nor a host's adapter, and orders the rest, so that it does not matter where the
// discovery began: by name, and adapters that name no host last, by where they are plugged in.
func (s *subnet) keepNetwork() {
	socket := make([]devicePort, len(s.nodes))
	for _, p := range slices.Backward(s.plugs) {
		socket[p.at.device] = p.peer
	}
	var order []int32
	var count [ibAggregator + 1]int
	for node := range int32(len(s.nodes)) {
		if count[s.devices[node].kind]++; s.inNetwork(node) {
			order = append(order, node)
		}
	}
	nameless := func(node int32) bool { return s.nodes[node].endpoint && s.nodes[node].Host == "" }
	slices.SortFunc(order, func(a, b int32) int {
		switch {
		case nameless(a) && nameless(b):
			return cmp.Or(s.byName(socket[a].device, socket[b].device), int(socket[a].port)-int(socket[b].port), s.byName(a, b))
		case nameless(a):
			return 1
		case nameless(b):
			return -1
		}
		return s.byName(a, b)
	})
	number, kept, hosts, anonymous := make([]int32, len(s.nodes)), make([]Node, len(order)), map[string]bool{}, 0
	for i, node := range order {
		number[node], kept[i] = int32(i), s.nodes[node]
		if nameless(node) {
			kept[i].Host = s.devices[node].system
			anonymous++
		} else if kept[i].endpoint {
			hosts[kept[i].Host] = true
		}
	}
	for i, l := range s.links {
		s.links[i].A, s.links[i].B = number[l.A], number[l.B]
	}
	s.nodes = kept
	if anonymous > 0 || len(hosts) < count[ibAdapter] {
		s.notef("each of the %d adapters is an endpoint: %d are in %d hosts, and %d name no host", count[ibAdapter], count[ibAdapter]-anonymous, len(hosts), anonymous)
	}
	if count[ibAggregator] > 0 {
		s.notef("aggregation nodes are parts of switches, and no endpoints: %d", count[ibAggregator])
	}
	if count[ibRouter] > 0 {
		s.notef("routers to other subnets are left out, with their cables: %d", count[ibRouter])
	}
}

// laneRates holds the data rate of one lane, after encoding.
var laneRates = map[string]unit.Rate{
	"SDR": 2e9, "DDR": 4e9, "QDR": 8e9, "FDR10": 10e9, "FDR": 13.64e9, "EDR": 25e9, "HDR": 50e9, "NDR": 100e9, "XDR": 200e9,
}

// widthRate returns the rate of a width and a speed such as "4x" and "NDR"; 0 if either is unknown.
func widthRate(width, speed string) unit.Rate {
	lanes, _ := strconv.Atoi(strings.TrimRight(width, "xX"))
	if !slices.Contains([]int{1, 2, 4, 8, 12}, lanes) {
		return 0
	}
	return unit.Rate(lanes) * laneRates[strings.ToUpper(speed)]
}
