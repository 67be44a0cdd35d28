package export

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/unit"
)

type graphMLKeySet struct{ owner, kind, names string }

// ownersKeys hold what the file of a network that exists has said of its devices.
var ownersKeys = []graphMLKeySet{{"node", "string", "device host"}, {"node", "int", "ports"}}

var graphMLKeys = []graphMLKeySet{
	{"graph", "string", "name design label"},
	{"node", "string", "kind"},
	{"node", "int", "rack"},
	// A reader of an undirected graph may swap source and target, so an edge says whose ports it gives.
	{"edge", "string", "from to tier"},
	{"edge", "int", "from_port to_port"},
	{"edge", "double", "rate_gbps latency_ns length_m"},
}

// writeGraphML writes every value as plain data, since NetworkX ignores GraphML's ports and defaults.
func writeGraphML(f *file, d *design, m *simcore.Machine) error {
	f.linef(`%s<graphml xmlns="http://graphml.graphdrawing.org/xmlns">`, xml.Header)
	declared := graphMLKeys
	if m.Shape.Names != nil {
		declared = slices.Concat(declared, ownersKeys)
	}
	for _, keys := range declared {
		for name := range strings.FieldsSeq(keys.names) {
			f.linef(`  <key id="%s" for="%s" attr.name="%[1]s" attr.type="%[3]s"/>`, name, keys.owner, keys.kind)
		}
	}
	f.linef(`  <graph edgedefault="undirected">`)
	f.linef("    %s", datum("name", d.source.Name)+datum("design", d.id)+datum("label", d.source.Result.Label))
	for _, at := range devices(m) {
		kind := "switch"
		if at.host {
			kind = "endpoint"
		}
		f.linef(`    <node id="%s">%s</node>`, at.device, datum("kind", kind)+datum("rack", at.rack)+ownersData(m, at.device))
	}
	for i, c := range cables(m, designed) {
		f.linef(`    <edge id="c%d" source="%s" target="%s">%s</edge>`, i, c.from.device, c.to.device,
			datum("from", c.from.device)+datum("from_port", c.from.port)+datum("to", c.to.device)+datum("to_port", c.to.port)+
				datum("tier", c.tier)+datum("rate_gbps", decimal(float64(c.link.Rate/unit.Gbps)))+
				datum("latency_ns", decimal(c.link.Latency.Nanoseconds()))+datum("length_m", c.link.Metres))
	}
	f.linef("  </graph>\n</graphml>")
	return nil
}

func ownersData(m *simcore.Machine, d device) string {
	if m.Shape.Names == nil {
		return ""
	}
	data := datum("device", nameOf(m, d))
	if d.host && m.Shape.Names.Hosts[d.index] != "" {
		data += datum("host", m.Shape.Names.Hosts[d.index])
	}
	if !d.host && m.Fabric.Chip(d.index).Bought > 0 {
		data += datum("ports", m.Fabric.Chip(d.index).Bought)
	}
	return data
}

func datum(key string, value any) string {
	var text strings.Builder
	_ = xml.EscapeText(&text, fmt.Append(nil, value)) // a Builder does not fail
	return `<data key="` + key + `">` + text.String() + "</data>"
}
