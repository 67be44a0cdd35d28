// Package drawing makes the manual's picture of each family of topologies. A picture shows a tiny network that the
// family has really built, so its links cannot be wrong; only the positions are chosen here.
package drawing

import (
	"fmt"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

// Figure is the picture of one family.
type Figure struct {
	// Family is the name of the family.
	Family string

	params param.Values
	radix  int
	layout layout
}

// Figures returns a figure for each built-in family that has a shape of its own.
func Figures() []Figure {
	return []Figure{
		{Family: "torus", layout: grid(), params: param.Values{"dims": param.Ints(4, 4)}},
		{Family: "mesh", layout: grid(), params: param.Values{"dims": param.Ints(4, 4)}},
		{
			Family: "ndt", layout: twinGrid(3),
			params: param.Values{"k": param.Ints(3, 3), "ports": param.Text("canonical")},
		},
		{Family: "fattree", layout: tree(16, 8, 8, 4), params: sizes{"levels": 3}.values(), radix: 4},
		{Family: "xgft", layout: tree(12, 4, 2), params: param.Values{"m": param.Ints(3, 4), "w": param.Ints(1, 2)}},
		{Family: "hyperx", layout: grid(), params: param.Values{"dims": param.Ints(4, 3), "p": param.Int(1)}},
		{Family: "dragonfly", layout: circle(4, 3), params: sizes{"p": 1, "a": 3, "h": 1}.values()},
		{Family: "megafly", layout: leavesAroundSpines(5, 2), params: sizes{"k": 2}.values()},
		{Family: "slimfly", layout: twoRows(3), params: sizes{"q": 3, "p": 1}.values()},
		{Family: "symsig", layout: circle(13, 1), params: sizes{"q": 3, "p": 1}.values()},
		{Family: "pdn", layout: circle(13, 1), params: sizes{"q": 3, "p": 1}.values()},
		{Family: "galaxyfly", layout: circle(6, 3), params: sizes{"n": 2, "q": 3, "a": 3, "p": 1}.values()},
		{Family: "jellyfish", layout: circle(12, 1), params: sizes{"switches": 12, "degree": 3, "p": 1}.values()},
		{Family: "rail", layout: railTree(4, 2, 4, 2), params: sizes{"domains": 4, "k": 2}.values(), radix: 4},
		{Family: "railonly", layout: railsOverHosts(4, 2), params: sizes{"domains": 4, "k": 2}.values()},
		{Family: "hammingmesh", layout: boards(2, 2), params: sizes{"a": 2, "x": 2, "y": 2}.values()},
		{
			Family: "dimensions", layout: grid(),
			params: param.Values{"dims": param.Ints(4, 3), "kinds": param.Text("ring switch")},
		},
	}
}

// sizes holds parameters that are all whole numbers.
type sizes map[string]int

func (s sizes) values() param.Values {
	values := param.Values{}
	for name, size := range s {
		values[name] = param.Int(size)
	}
	return values
}

// SVG builds the figure's network and returns its picture.
func (f Figure) SVG() (string, error) {
	network, err := f.build()
	if err != nil {
		return "", fmt.Errorf("drawing %s: %w", f.Family, err)
	}
	return render(network, f.layout), nil
}

func (f Figure) build() (*fabric.Fabric, error) {
	family, err := simcore.Builtin().Family(f.Family)
	if err != nil {
		return nil, err
	}
	shape, err := family.Fit(topology.Request{Params: param.WithDefaults(family.Params, f.params), Radix: f.radix})
	if err != nil {
		return nil, err
	}
	network, err := shape.Build()
	if err != nil {
		return nil, err
	}
	return network.Fabric, nil
}
