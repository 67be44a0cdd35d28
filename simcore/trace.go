package simcore

import (
	"cmp"

	"github.com/netdse/netdse/simcore/internal/dag"
	"github.com/netdse/netdse/simcore/internal/trace"
	"github.com/netdse/netdse/simcore/traffic"
)

// traceGraph returns the graph of a job that replays a trace. Its programs are the trace's own, so it is cheap to make.
func traceGraph(job traffic.Job, ranks traffic.Ranks) (*dag.Graph, error) {
	var roofline dag.Roofline
	if r := job.Roofline; r != nil {
		roofline = dag.Roofline{Peak: r.TFLOPS * 1e12, Bandwidth: cmp.Or(r.Bandwidth, job.MemoryBandwidth)}
	}
	var remote dag.Remote
	if m := job.RemoteMemory; m != nil {
		remote = dag.Remote{Latency: m.Latency, Bandwidth: m.Bandwidth, SharedBy: m.SharedBy}
	}
	return trace.Of(job.Trace).Graph(ranks.Count, max(1, len(job.Dimensions)), roofline, remote)
}
