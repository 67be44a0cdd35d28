package executor

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// applications gives the steps of each rank.
var applications = map[string]func(traffic.Job, traffic.Ranks) (*program.Graph, error){
	"stencil": stencil, "all-to-all": allToAll, "all-reduce": allReduce, "oldi": oldi, "transformer": transformer,
}

// Builtin returns the steps of a job that names an application or a collective.
func Builtin(job traffic.Job, ranks traffic.Ranks) (*program.Graph, error) {
	fewest := 2
	switch job.Application {
	case "oldi":
		fewest = 3
	case "", "transformer":
		fewest = 1
	}
	if ranks.Count < fewest {
		return nil, fmt.Errorf("%s needs at least %d ranks, and has %d", job.Application+job.Collective, fewest, ranks.Count)
	}
	if job.Collective != "" {
		op := program.Op(slices.Index(program.OpNames[:], job.Collective))
		return oneCollective(job, ranks, program.Step{Op: op, Bytes: job.Size, Peer: int32(job.Root)})
	}
	return applications[job.Application](job, ranks)
}

func allReduce(job traffic.Job, ranks traffic.Ranks) (*program.Graph, error) {
	return oneCollective(job, ranks, program.Step{Op: program.AllReduce, Bytes: job.Size})
}

func allToAll(job traffic.Job, ranks traffic.Ranks) (*program.Graph, error) {
	return oneCollective(job, ranks, program.Step{Op: program.AllToAll, Bytes: job.Size * unit.Bytes(ranks.Count)})
}

func oneCollective(job traffic.Job, ranks traffic.Ranks, step program.Step) (*program.Graph, error) {
	b := program.Builder{Name: func(int32) string { return "the job" }}
	step.Kind = program.Collective
	b.Add(step, b.Add(compute(job)))
	own, err := b.Build()
	return &program.Graph{Ranks: slices.Repeat([]*program.Program{own}, ranks.Count)}, err
}

func compute(job traffic.Job) program.Step {
	return program.Step{Kind: program.Compute, Time: job.ComputeTime()}
}

func receive(tag, messages int32) program.Step {
	return program.Step{Kind: program.Receive, Peer: program.Any, Tag: tag, Messages: messages}
}

func send(bytes unit.Bytes, peer, tag int32) program.Step {
	return program.Step{Kind: program.Send, Bytes: bytes, Peer: peer, Tag: tag}
}

func build(ranks []program.Builder) (g *program.Graph, err error) {
	g = &program.Graph{Ranks: make([]*program.Program, len(ranks))}
	for rank := 0; rank < len(ranks) && err == nil; rank++ {
		g.Ranks[rank], err = ranks[rank].Build()
	}
	return g, err
}

// stencil exchanges halos with the two neighbours along each side of a periodic grid. A side of 1 has no neighbours.
func stencil(job traffic.Job, r traffic.Ranks) (*program.Graph, error) {
	const halo = 0
	grid, err := traffic.StencilGrid(job, r)
	if err != nil {
		return nil, err
	}
	all := make([]program.Builder, r.Count)
	for rank := range int32(r.Count) {
		b := &all[rank]
		computed := b.Add(compute(job))
		halos := b.Add(receive(halo, 0))
		stride := int32(1)
		for _, length := range grid {
			side := int32(length)
			for _, move := range []int32{1, side - 1} {
				if at := rank / stride % side; side > 1 {
					b.Add(send(job.Size, rank+((at+move)%side-at)*stride, halo), computed)
					b.Steps[halos].Messages++
				}
			}
			stride *= side
		}
	}
	return build(all)
}

// oldi is an online data-intensive service. The ranks form trees of a client, a root and leaves. The client asks the
// root, which asks every leaf; they compute and reply, and the root then replies to the client.
func oldi(job traffic.Job, r traffic.Ranks) (*program.Graph, error) {
	const request, reply = 0, 1
	ranks := int32(r.Count)
	all := make([]program.Builder, ranks)
	trees := int64(max(1, ranks/int32(job.Fanout+2)))
	for tree := range trees {
		client := int32(tree * int64(ranks) / trees)
		end := int32((tree + 1) * int64(ranks) / trees)
		root := client + 1
		c, r := &all[client], &all[root]
		c.Add(receive(reply, 1))
		c.Add(send(job.Request, root, request), c.Add(program.Step{Kind: program.Pause, Time: *job.Think}))
		asked := r.Add(receive(request, 1))
		r.Add(send(job.Size, client, reply), r.Add(receive(reply, end-root-1)))
		for leaf := root + 1; leaf < end; leaf++ {
			r.Add(send(job.Request, leaf, request), asked)
			l := &all[leaf]
			searched := l.Add(compute(job), l.Add(receive(request, 1)))
			l.Add(send(job.Size, root, reply), searched)
		}
	}
	return build(all)
}
