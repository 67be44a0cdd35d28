// Command bestof is netdse with one more routing algorithm: the least loaded of a few minimal ports drawn at random.
package main

import (
	"github.com/netdse/netdse/cmd/cli"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
)

func main() {
	registry := simcore.Builtin()
	registry.Routings = append(registry.Routings, route.Algorithm{
		Name: "best-of", Help: "the least loaded of a few minimal ports, drawn at random",
		Params:   []param.Decl{{Name: "draws", Min: 1, Max: 8, Default: param.Int(2), Help: "the ports that are compared"}},
		Paths:    route.MinimalRoutes,
		Choice:   route.BySelector,
		Selector: bestOf,
	})
	cli.Main(registry)
}

func bestOf(params param.Values) route.Selector {
	draws := params.Int("draws")
	return func(loads []float64, bits uint64) int {
		ports := uint64(len(loads))
		best := bits % ports
		for range draws - 1 {
			bits /= ports
			if drawn := bits % ports; loads[drawn] < loads[best] {
				best = drawn
			}
		}
		return int(best)
	}
}
