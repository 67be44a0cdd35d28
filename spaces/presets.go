package spaces

import (
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces/internal/document"
)

// presets gives, for each value of switch.preset, the keys whose defaults it replaces. docs/qos.md says which
// figures are published and which are guesses.
var presets = map[string]map[string]string{
	"omni-path": {"topology.radix": "48", "link.rate": "100Gbps", "switch.architecture": "hierarchical", "switch.latency": "100ns", "switch.vcs": "8"},
	"bxi3":      {"topology.radix": "64", "link.rate": "400Gbps", "switch.architecture": "crossbar", "switch.latency": "100ns", "switch.vcs": "8"},
}

// readPreset looks ahead, since a preset reaches sections that are read before the switch.
func (d *decoder) readPreset(root *document.Node) (err error) {
	n, varied := root, len(d.varied)
	for _, step := range [][2]string{{"switch", "switch"}, {"preset", "switch.preset"}} {
		n = n.Get(step[0])
		if n == nil {
			return nil
		}
		if n, err = d.resolve(n, step[1]); err != nil {
			return err
		}
	}
	d.defaults = presets[input.Fold(n.Text)]
	d.varied = d.varied[:varied]
	return nil
}
