package fabricfile

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// The kinds of node, as the exports write them.
const (
	KindEndpoint   = "endpoint"
	KindSwitch     = "switch"
	KindForwarder  = "forwarding-endpoint"
	KindHostSwitch = "host-switch"
)

var (
	endpointKinds = []string{
		KindEndpoint, KindForwarder, "host", "server", "node", "compute", "terminal", "gpu", "npu", "xpu", "nic", "hca",
	}
	switchKinds = []string{
		KindSwitch, KindHostSwitch, "router", "leaf", "spine", "tor", "core", "edge", "aggregation", "agg",
	}
)

// nodeMarks takes what a graph says of its nodes, under the keys that all formats of graphs share.
type nodeMarks struct {
	draft *draft
	racks map[string]int
	// hasKind holds the nodes that say they are endpoints or switches.
	hasKind map[int32]bool
	// unknownKind is the error for the first node that says it is something else.
	unknownKind error
}

func newNodeMarks(d *draft) *nodeMarks {
	return &nodeMarks{draft: d, racks: map[string]int{}, hasKind: map[int32]bool{}}
}

// set gives a node its value of a folded key. Other keys than those that it knows mean nothing.
func (m *nodeMarks) set(node int32, key, text string, line int) (err error) {
	if text == "" {
		return nil
	}
	n := &m.draft.nodes[node]
	switch key {
	case "kind", "type", "role":
		m.setKind(node, key, text, line)
	case "host":
		n.Host = text
	case "rack":
		if m.racks[text] == 0 {
			m.racks[text] = len(m.racks) + 1
		}
		n.Rack = m.racks[text]
	case "ports":
		const most = 1 << 16
		if n.Ports, err = unit.ParseInt(text); err != nil || n.Ports < 0 || n.Ports > most {
			return fmt.Errorf("%s is not a number of ports from 0 to %d", input.Quote(text), most)
		}
	}
	return nil
}

func (m *nodeMarks) setKind(node int32, key, text string, line int) {
	if text == "" {
		return
	}
	kind := input.Fold(text)
	endpoint := slices.Contains(endpointKinds, kind)
	if endpoint || slices.Contains(switchKinds, kind) {
		n := &m.draft.nodes[node]
		n.endpoint = endpoint
		n.Forwards = kind == KindForwarder
		n.InHost = kind == KindHostSwitch
		m.hasKind[node] = true
	} else if m.unknownKind == nil {
		unknown := input.Unknown(key+" of node", text, []string{KindEndpoint, KindSwitch})
		m.unknownKind = m.draft.errorf(line, "%w", unknown)
	}
}

// settle takes the nodes that do not say what they are for switches, unless only switches say so.
func (m *nodeMarks) settle() error {
	d := m.draft
	switch {
	case len(m.hasKind) > 0 && len(m.hasKind) < len(d.nodes) && m.unknownKind != nil:
		return m.unknownKind
	case slices.ContainsFunc(d.nodes, func(n Node) bool { return n.endpoint }):
	case len(m.hasKind) == 0:
		d.endpoints = unmarked
	case len(m.hasKind) == len(d.nodes):
		d.endpoints = absent
	default:
		for node := range d.nodes {
			d.nodes[node].endpoint = !m.hasKind[int32(node)]
		}
	}
	for node := range d.nodes {
		if d.nodes[node].endpoint {
			d.nodes[node].makeEndpoint()
		}
	}
	return nil
}
