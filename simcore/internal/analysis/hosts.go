package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// addHosts adds what stays inside hosts to the jobs' paths and to the bounds.
func (w *walk) addHosts() {
	b := w.machine.Blueprint
	r := &w.routes
	jobs := w.jobs
	if jobs[0].Hosted == nil {
		return
	}
	links := b.HostLinks()
	xpus := b.Places()
	width := float64(links.Rate / b.PlaneRate())
	// Under ring-share an application's transfers take no notice of each other.
	ends := func(job network.Job) bool { return job.Job.Ends() }
	isShared := !links.RingShare || !slices.ContainsFunc(jobs, ends)
	chassisStages := b.Network.Switch.Latency - b.ChipLatency() // which the switch of a host lacks
	loads := make([]float64, 2*xpus)
	for i := range jobs {
		own := insideLoads(&jobs[i], xpus)
		path := &r.Jobs[i]
		floats.AddScaled(loads, r.Weights[i], own)
		inside := floats.Sum(own[:xpus]) / float64(max(1, path.Senders))
		path.HeadLatency += unit.Time(math.Round(inside * float64(2*links.Latency-chassisStages)))
		path.PicosecondsPerByte += float64(inside * (links.Rate.PicosecondsPerByte() - path.PicosecondsPerByte))
		if isShared {
			path.Limit = min(path.Limit, width/slices.Max(own))
		}
	}
	if !isShared && !math.IsInf(r.Bound, 1) {
		return
	}
	busiest := slices.Max(loads)
	r.Limit = min(r.Limit, width/busiest)
	r.UnspreadBound = min(r.UnspreadBound, width/busiest)
	if width/busiest < r.Bound {
		r.Bound = width / busiest
		r.Bottleneck = hostBottleneck(loads, b.Hosting().XPUs)
		r.EstimatedBound = r.EstimatedBound || !isShared
	}
}

// hostBottleneck names the busiest links inside hosts of so many xPUs, from the loads that insideLoads gives.
func hostBottleneck(loads []float64, xpus int) model.Bottleneck {
	b := model.Bottleneck{Tier: fabric.HostTier}
	busiest := slices.Max(loads)
	all := len(loads) / 2
	for link, load := range loads {
		if load < asBusy*busiest {
			continue
		}
		b.Links++
		from := fmt.Sprint("xpu", link%all)
		to := fmt.Sprint("host", link%all/xpus)
		if link >= all {
			from, to = to, from
		}
		if b.Links <= mostExamples {
			b.Examples = append(b.Examples, from+">"+to)
		}
	}
	return b
}

// insideLoads returns the job's load on the link from each of so many xPUs to its host's switch, and then on those
// back.
func insideLoads(job *network.Job, xpus int) []float64 {
	loads := make([]float64, 2*xpus)
	var flows []traffic.Flow
	for rank, xpu := range job.XPU {
		flows = job.Hosted.Inward.Into(flows[:0], int32(rank))
		for _, flow := range flows {
			loads[job.XPU[flow.First]] += flow.Weight
			loads[xpus+int(xpu)] += flow.Weight
		}
	}
	return loads
}
