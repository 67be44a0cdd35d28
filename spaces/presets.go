package spaces

import (
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces/internal/document"
)

// presets gives, for each value of switch.preset, the keys whose defaults it replaces. The manual's page on switches
// says which figures are published and which are guesses.
var presets = map[string]map[string]string{
	"omni-path": {
		"topology.radix": "48", "link.rate": "100Gbps",
		"switch.architecture": "hierarchical", "switch.latency": "100ns", "switch.vcs": "8",
	},
	"bxi3": {
		"topology.radix": "64", "link.rate": "400Gbps",
		"switch.architecture": "crossbar", "switch.latency": "100ns", "switch.vcs": "8",
	},
}

// readPreset looks ahead, since a preset reaches sections that are read before the switch.
func (d *decoder) readPreset(root *document.Node) (err error) {
	n := root
	varied := len(d.varied)
	for _, path := range []string{"switch", "switch.preset"} {
		n = n.Get(strings.TrimPrefix(path, "switch."))
		if n == nil {
			return nil
		}
		if n, err = d.resolve(n, path); err != nil {
			return err
		}
	}
	d.defaults = presets[input.Fold(n.Text)]
	d.varied = d.varied[:varied] // reading the switch notes them again
	return nil
}
