package apps

import (
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// oldi is an online data-intensive service. The ranks form trees of a client, a root and leaves. The client asks the
// root, which asks every leaf; they compute and reply, and the root then replies to the client.
var oldi = program.App{
	Name: "oldi",
	Help: "an online service: a client asks a root, which asks its leaves; they compute and reply",
	Params: []param.Decl{
		{
			Name: "fanout", Default: param.Int(14), Min: 1, Max: program.MostRanks,
			Help: "in oldi, the least number of leaves that a request goes to",
		},
		{
			Name: "request", Kind: param.BytesKind, Default: param.Bytes(256), Min: 1, Max: float64(1024 * unit.GiB),
			Help: "in oldi, the size of a request",
		},
		{
			Name: "think", Kind: param.TimeKind, Default: param.Time(100 * unit.Microsecond),
			Max:  float64(10 * unit.Second),
			Help: "in oldi, a client's idle time before each request",
		},
	},
	OthersIgnore: true,
	Reads:        sizeAndCompute,
	MinRanks:     3,
	Build:        buildOLDI,
}

func buildOLDI(r program.Request) (*program.Graph, error) {
	const requestTag, replyTag = 0, 1
	request := r.Params.Bytes("request")
	think := program.Step{Kind: program.Pause, Time: r.Params.Time("think")}
	count := r.Ranks.Count
	ranks := make([]program.Builder, count)
	trees := max(1, count/(r.Params.Int("fanout")+2))
	for tree := range trees {
		client := int32(tree * count / trees)
		root := client + 1
		end := int32((tree + 1) * count / trees)

		ranks[client].Add(receive(replyTag, 1))
		thought := ranks[client].Add(think)
		ranks[client].Add(send(request, root, requestTag), thought)

		asked := ranks[root].Add(receive(requestTag, 1))
		answered := ranks[root].Add(receive(replyTag, end-root-1))
		ranks[root].Add(send(r.Size, client, replyTag), answered)

		for leaf := root + 1; leaf < end; leaf++ {
			ranks[root].Add(send(request, leaf, requestTag), asked)
			received := ranks[leaf].Add(receive(requestTag, 1))
			searched := ranks[leaf].Add(compute(r.Compute), received)
			ranks[leaf].Add(send(r.Size, root, replyTag), searched)
		}
	}
	return program.NewGraph(ranks)
}
