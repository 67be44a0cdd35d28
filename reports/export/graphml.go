package export

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/unit"
)

var graphMLKeys = []struct{ owner, kind, names string }{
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
	for _, keys := range graphMLKeys {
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
		f.linef(`    <node id="%s">%s</node>`, at.device, datum("kind", kind)+datum("rack", at.rack))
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

func datum(key string, value any) string {
	var text strings.Builder
	_ = xml.EscapeText(&text, fmt.Append(nil, value)) // a Builder does not fail
	return `<data key="` + key + `">` + text.String() + "</data>"
}
