package astra

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/document"
)

const (
	mostRanks      = 1 << 24
	mostDimensions = 8
)

// network is what a network configuration gives to a study.
type network struct {
	sections []string
	workload []string
	// source is the file that holds the hosts. Only an analytical network has sides.
	source string
	hosts  int
	sides  []int
}

var (
	startsWithNumber = input.Pattern(`^(?:\s*(?:#|//).*\n)*\s*\d`)
	ns3Setting       = input.Pattern(`(?im)^\s*(?:TOPOLOGY_FILE|CC_MODE|PACKET_PAYLOAD_SIZE|ENABLE_QCN)\s`)
)

func (m *importer) network() (network, error) {
	text, err := input.ReadFile(m.Network, fabricfile.MaxBytes)
	switch place := (input.Place{Source: m.Network}); {
	case err != nil:
		return network{}, err
	case startsWithNumber().MatchString(text):
		return cabled(m.Network)
	case len(text) > maxBytes:
		return network{}, place.Errorf("the file is larger than the limit of %d MiB", maxBytes>>20)
	case ns3Setting().MatchString(text):
		return m.ns3(text)
	case strings.Contains(text, `"topologies-per-dim"`):
		return network{}, place.Errorf("this is a network of ASTRA-sim 1.0, which netdse does not read; write it as the lists topology, npus_count, bandwidth and latency")
	}
	return m.analytical(text)
}

// dimension is a column of an analytical network.
type dimension struct {
	kind               string
	side               int
	bandwidth, latency float64 // GiB/s, though the file says GB/s; and ns
}

func (m *importer) analytical(text string) (network, error) {
	root, err := document.Parse(text, m.Network)
	if err != nil {
		return network{}, err
	}
	keys := []string{"topology", "npus_count", "bandwidth", "latency"}
	var dimensions []dimension
	for _, key := range keys {
		values := root.Get(key)
		if values == nil {
			return network{}, input.Place{Source: m.Network}.Errorf("%s is missing: an analytical network has the lists %s", key, strings.Join(keys, ", "))
		}
		items := values.Items
		if values.Kind != document.List {
			items = []*document.Node{values}
		}
		if dimensions == nil {
			dimensions = make([]dimension, len(items))
		}
		switch {
		case len(items) == 0 || len(items) > mostDimensions:
			return network{}, values.Place.Errorf("%s lists %d dimensions, and there must be 1 to %d", key, len(items), mostDimensions)
		case len(items) != len(dimensions):
			return network{}, values.Place.Errorf("%s lists %s, but topology lists %d", key, count(len(items), "dimension"), len(dimensions))
		}
		for d, item := range items {
			if err := dimensions[d].set(key, item.Text); err != nil {
				return network{}, item.Place.Errorf("%s: %w", key, err)
			}
		}
	}
	for _, e := range root.Entries {
		if _, err := input.Match("key", e.Key, keys); err != nil {
			m.unmodelled = append(m.unmodelled, e.Key)
		}
	}
	return m.dimensioned(dimensions)
}

func (d *dimension) set(key, text string) (err error) {
	switch key {
	case "topology":
		var i int
		i, err = input.Match("topology", text, []string{"Ring", "FullyConnected", "Switch"})
		d.kind = []string{"ring", "clique", "switch"}[i]
	case "npus_count":
		d.side, err = parseSide(text)
	case "bandwidth":
		d.bandwidth, err = parseNumber(text, 0.001, 11_000)
	default:
		d.latency, err = parseNumber(text, 0, 1e9)
	}
	return err
}

func parseSide(text string) (int, error) {
	if _, err := parseNumber(text, 1, mostRanks); err != nil {
		return 0, err
	}
	return unit.ParseInt(text)
}

func (m *importer) dimensioned(dimensions []dimension) (network, error) {
	net := network{source: m.Network}
	var kinds, tiers []string
	var inFlight float64
	link := func(d dimension) string {
		return fmt.Sprintf("rate: %sGiB/s, latency: %sns", decimal(d.bandwidth), decimal(d.latency))
	}
	for i, d := range dimensions {
		net.sides = append(net.sides, d.side)
		kinds = append(kinds, d.kind)
		if link(d) != link(dimensions[0]) && d.side > 1 {
			tiers = append(tiers, fmt.Sprintf("dim%d: {%s}", i, link(d)))
		}
		inFlight = max(inFlight, d.bandwidth*float64(unit.GiB)*d.latency/1e9)
	}
	net.hosts = (grid{sides: net.sides}).ranks()
	if net.hosts > mostRanks {
		return net, input.Place{Source: m.Network}.Errorf("npus_count gives more than the limit of %d NPUs", mostRanks)
	}
	links := strings.Split(link(dimensions[0]), ", ")
	if tiers != nil {
		links = append(links, block("tiers", tiers))
	}
	net.sections = []string{
		fmt.Sprintf("topology: {family: dimensions, dims: %s, kinds: %s}", list(net.sides), strings.Join(kinds, " ")),
		switchSection(inFlight), block("link", links),
	}
	for d, kind := range kinds {
		if side := net.sides[d]; kind == "ring" && side%2 == 0 && side > 2 { // only there are both ways equally long
			net.sections = slices.Insert(net.sections, 1, "routing: {ties: positive}")
			break
		}
	}
	return net, nil
}

// switchSection gives switches no delay, and buffers that keep busy a link which holds so many bytes, since ASTRA-sim's
// links never wait for credits.
func switchSection(inFlight float64) string {
	const twoPackets = 8 * unit.KiB
	buffer := 32 * unit.KiB
	for float64(buffer-twoPackets) < 2*inFlight && buffer < unit.GiB {
		buffer *= 2
	}
	return fmt.Sprintf("switch: {latency: 0ns, buffer: %s}", buffer)
}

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

// logicalGrid checks the ranks of the trace, which are 0 if it suits any number, against the network and the logical topology.
func (m *importer) logicalGrid(net network, traced int) (grid, error) {
	g := grid{net.sides, net.source}
	if m.LogicalTopology != "" {
		logical, err := readLogical(m.LogicalTopology)
		switch {
		case err != nil:
			return g, err
		case logical.ranks() > net.hosts || net.sides != nil && logical.ranks() != net.hosts:
			return g, input.Errorf("the logical topology %s has %d ranks, but the network %s has %d NPUs", logical.source, logical.ranks(), net.source, net.hosts)
		case net.sides == nil:
			g = logical
		case !slices.Equal(logical.sides, net.sides):
			m.warnf("%s is ignored, as in ASTRA-sim: an analytical network's dimensions are the logical ones; workload.dimensions sets others", logical.source)
		}
	} else if net.sides == nil {
		g = grid{[]int{net.hosts}, net.source + " without --logical-topology-configuration"}
	}
	if traced > 0 && traced != g.ranks() {
		return g, input.Errorf("the workload %s has %s, but %s has %d NPUs", m.Workload, count(traced, "rank"), g.source, g.ranks())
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
