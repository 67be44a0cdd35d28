// Command star is netdse with one more family: leaf switches around a hub.
package main

import (
	"errors"

	"github.com/netdse/netdse/cmd/cli"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

func main() {
	registry := simcore.Builtin()
	registry.Families = append(registry.Families, topology.Family{
		Name: "star", Help: "leaf switches around a hub", Tiers: []string{"spoke"},
		Params: []param.Decl{{Name: "leaves", Min: 2, Max: 64, Default: param.Int(2), Help: "leaf switches"}},
		Fit:    fit,
	})
	cli.Main(registry)
}

// star has the leaves as its first chips, and the hub as its last.
type star struct{ leaves, perLeaf int }

func fit(r topology.Request) (topology.Shape, error) {
	if r.Endpoints == 0 {
		return topology.Shape{}, errors.New("it needs endpoints")
	}
	leaves := r.Params.Int("leaves")
	s := star{leaves, (r.Endpoints + leaves - 1) / leaves}
	return topology.Shape{
		Params: r.Params, Endpoints: leaves * s.perLeaf, Chips: leaves + 1, Links: leaves,
		Radix: max(leaves, s.perLeaf+1), Build: s.build,
	}, nil
}

func (s star) build() (*topology.Network, error) {
	b := fabric.NewBuilder(s.leaves+1, func(chip int) fabric.Chip {
		if chip == s.leaves {
			return fabric.Chip{Ports: s.leaves}
		}
		return fabric.Chip{Ports: 1, Endpoints: s.perLeaf}
	})
	for leaf := range s.leaves {
		b.Connect(fabric.Port{Chip: leaf}, fabric.Port{Chip: s.leaves, Port: leaf}, "spoke")
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: s}, err
}

func (s star) Classes(_, _ int32) int { return 1 }

func (s star) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	if int(chip) == s.leaves {
		return append(hops, route.Hop{Port: dst / int32(s.perLeaf)})
	}
	return append(hops, route.Hop{Port: 0})
}
