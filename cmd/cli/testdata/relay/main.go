// Command relay is netdse with one more application: blocks of data that are passed round a ring of ranks.
package main

import (
	"fmt"

	"github.com/netdse/netdse/cmd/cli"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

func main() {
	registry := simcore.Builtin()
	registry.Apps = append(registry.Apps, relay)
	cli.Main(registry)
}

var relay = program.App{
	Name: "relay",
	Help: "each rank computes on a block of size, and passes it to the next rank",
	Params: []param.Decl{
		{Name: "passes", Min: 1, Max: 1000, Default: param.Int(4), Help: "how often a block is passed on in a round"},
	},
	Choices: []param.Decl{
		{Name: "pieces", Min: 1, Max: 64, Default: param.Int(1), Help: "the messages in which a block is sent"},
	},
	Reads:    program.Reads{Size: true, Compute: true},
	Defaults: program.Defaults{Repeat: 1},
	MinRanks: 2,
	Build:    build,
}

// build lets a piece leave as soon as it is computed, so more pieces hide more of the sending.
func build(r program.Request) (*program.Graph, error) {
	pieces := r.Params.Int("pieces")
	if r.Size%unit.Bytes(pieces) != 0 {
		return nil, fmt.Errorf("a block of %s does not divide into %d pieces", r.Size, pieces)
	}
	compute := program.Step{Kind: program.Compute, Time: r.Compute / unit.Time(pieces)}
	send := program.Step{Kind: program.Send, Peer: 1, Relative: true, Bytes: r.Size / unit.Bytes(pieces)}
	receive := program.Step{Kind: program.Receive, Peer: -1, Relative: true, Messages: int32(pieces)}

	var b program.Builder
	last := b.Add(program.Step{Kind: program.Join})
	for range r.Params.Int("passes") {
		for range pieces {
			last = b.Add(compute, last)
			b.Add(send, last)
		}
		last = b.Add(receive, last)
	}
	return program.Alike(&b, r.Ranks.Count)
}
