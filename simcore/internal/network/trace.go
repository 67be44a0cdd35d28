package network

import (
	"cmp"

	"github.com/netdse/netdse/simcore/internal/workload/trace"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
)

// traceGraph returns the graph of a job that replays a trace. Its programs are the trace's own, so it is cheap to make.
func traceGraph(job traffic.Job, ranks traffic.Ranks) (*program.Graph, error) {
	var roofline program.Roofline
	if r := job.Roofline; r != nil {
		roofline = program.Roofline{Peak: r.TFLOPS * 1e12, Bandwidth: cmp.Or(r.Bandwidth, job.MemoryBandwidth)}
	}
	var remote program.Remote
	if m := job.RemoteMemory; m != nil {
		remote = program.Remote{Latency: m.Latency, Bandwidth: m.Bandwidth, SharedBy: m.SharedBy}
	}
	return trace.Of(job.Trace).Graph(ranks.Count, max(1, len(job.Dimensions)), roofline, remote)
}
