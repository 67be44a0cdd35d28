package simcore

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Path is the mean route of one job in an empty network.
type Path struct {
	// Senders is the number of ranks that send.
	Senders int
	// Hops is the links between chips, and HeadLatency the time that a packet's first byte takes.
	Hops        float64
	HeadLatency unit.Time
	// PicosecondsPerByte is that of the slowest cable on a route.
	PicosecondsPerByte float64
	// Limit is that of Routes for this job alone, on the fabric.
	Limit float64
	// Sampled says that the times come from a sample of the routes.
	Sampled bool

	stall unit.Time // for credits, where packets exceed a buffer
	// mtu is the largest packet, or 0 if none is cut, and header what each piece after the first adds.
	mtu, header unit.Bytes
	// inGroups counts the hierarchical switches that a packet passes without crossing their centre, and centre is what
	// each of those saves.
	inGroups float64
	centre   unit.Time
	// The next two are in picoseconds a byte. A whole packet takes regathering beyond its slowest cable's time, because it
	// cannot leave by a fast cable before most of it has come by a slow one. Each further piece takes striping less than
	// that time, where pieces travel side by side.
	regathering, striping float64
	// overlaps holds the waits for a slow cable during which a packet also crosses a centre.
	overlaps []overlap
}

type overlap struct{ picosecondsPerByte, count float64 }

// ZeroLoadLatency returns the mean latency of a job's packets in an empty network whose links are awake.
func (p Path) ZeroLoadLatency(job traffic.Job) unit.Time {
	sending := p.sending(job.Packet.Average())
	if p.overlaps != nil || p.mtu > 0 && job.Packet.Largest() > p.mtu {
		sending = meanOver(job.Packet, p.sending)
	}
	return p.HeadLatency + p.stall + unit.Time(sending+0.5)
}

// sending returns the picoseconds by which the last of so many bytes follows an unhindered head.
func (p Path) sending(bytes float64) float64 {
	first := bytes
	if mtu := float64(p.mtu); mtu > 0 && bytes > mtu {
		first = mtu
		bytes += float64(math.Ceil((bytes-mtu)/float64(p.mtu-p.header)) * float64(p.header))
	}
	time := max(first*p.PicosecondsPerByte, bytes*(p.PicosecondsPerByte-p.striping)) + float64(first*p.regathering)
	for _, o := range p.overlaps {
		time -= float64(o.count * min(first*o.picosecondsPerByte, float64(p.centre)))
	}
	return time
}

// meanOver returns the mean of a function of a packet's size.
func meanOver(s traffic.Sizes, of func(bytes float64) float64) float64 {
	const quantileBits = 12
	var sum, weights float64
	if s.Distribution != "" {
		for i := range uint64(1 << quantileBits) {
			sum += of(float64(s.Draw((2*i + 1) << (63 - quantileBits))))
		}
		return sum / (1 << quantileBits)
	}
	for i, size := range s.Sizes {
		weight := 1.0
		if s.Weights != nil {
			weight = s.Weights[i]
		}
		sum += float64(weight * of(float64(size)))
		weights += weight
	}
	return sum / weights
}

// ZeroLoadLatency returns the mean of that over the packets of a workload's steady jobs, in nanoseconds.
func (r Routes) ZeroLoadLatency(w traffic.Workload, link unit.Rate) (mean float64) {
	var packets float64
	for i, job := range w.All() {
		rate := float64(job.Load.Of(link)) * float64(r.Jobs[i].Senders) / job.Packet.Average()
		packets += rate
		mean += float64(rate / packets * (r.Jobs[i].ZeroLoadLatency(job).Nanoseconds() - mean))
	}
	return mean
}

// In returns the routes as the named model times them. Flits leave as they come, so there no packet is gathered.
func (r Routes) In(name string) Routes {
	if name == model.Flit {
		r.Jobs = slices.Clone(r.Jobs)
		for i := range r.Jobs {
			r.Jobs[i].regathering = 0
		}
	}
	return r
}

// path returns a job's mean route on the fabric, given its loads.
func (m *Machine) path(job *placedJob, loads routewalk.Loads) Path {
	p := Path{Senders: job.Senders(), Sampled: loads.Sampled, stall: m.creditStall(job), mtu: job.MTU, header: job.Header}
	var hops, wires float64
	alike := true
	for link, load := range loads.Links {
		if load == 0 {
			continue
		}
		l := m.plan.Fabric.Link(int32(link))
		wires += float64(load * float64(l.Latency))
		if m.Fabric.IsHop(int32(link)) {
			hops += load
		}
		slowness := l.Rate.PicosecondsPerByte()
		alike = alike && (p.PicosecondsPerByte == 0 || slowness == p.PicosecondsPerByte) && (l.Kind != fabric.Injection || l.Parallel == 1)
		p.PicosecondsPerByte = slowness
	}
	strain := m.strain(loads)
	if m.adapts() || loads.Sampled {
		strain = strain[m.Fabric.Ports():]
	}
	p.Limit = 1 / slices.Max(strain)
	p.Hops = hops / float64(p.Senders)
	if !alike || m.Network.Switch.Architecture == model.Hierarchical {
		m.timeTurns(&p, job)
	}
	if m.exceedsBuffer(job.Job) {
		p.regathering = 0
	}
	switching := float64((p.Hops+1)*float64(m.Network.Switch.Latency)) - float64(p.inGroups*float64(p.centre))
	p.HeadLatency = unit.Time(wires/float64(p.Senders) + switching + 0.5)
	return p
}

// timeTurns adds to a path what depends on which link follows which, and so is not told by the loads of links.
func (m *Machine) timeTurns(p *Path, job *placedJob) {
	const routes = 1 << 15
	f, groups := m.plan.Fabric, m.portGroups()
	var weights, slowest, whole, streaming float64
	complete := routewalk.NewDrawer(&m.plan).Sample(job.onFabric(), routes, func(r *routewalk.Route) {
		last := len(r.Links) - 1
		var cable, trunk, before, waits float64
		for i, link := range r.Links {
			l := f.Link(link)
			slowness := l.Rate.PicosecondsPerByte()
			cable = max(cable, slowness)
			if i < r.Shared || i == last {
				trunk = max(trunk, slowness/float64(l.Parallel))
			}
			wait := max(0, before-slowness)
			waits += wait
			before = slowness
			switch {
			case i == 0 || groups == nil || !f.Switched(r.Links[i-1]):
			case groups.first(f.Link(r.Links[i-1]).Reverse) == groups.first(link):
				p.inGroups += r.Weight
			case wait > 0:
				p.addOverlap(wait, r.Weight)
			}
		}
		weights += r.Weight
		slowest += float64(r.Weight * cable)
		whole += float64(r.Weight * (waits + before))
		streaming += float64(r.Weight * trunk)
	})
	if weights == 0 {
		return
	}
	// What stays inside hosts has none of these delays, and its own rate is blended in later.
	var outside float64
	for rank, pattern := 0, job.onFabric().Pattern; rank < len(job.Endpoint); rank++ {
		outside += pattern.Sends(int32(rank))
	}
	scale := outside / float64(p.Senders) / weights
	p.Sampled = p.Sampled || !complete
	p.PicosecondsPerByte = slowest / weights
	p.regathering = (whole - slowest) * scale
	p.striping = (slowest - streaming) * scale
	p.inGroups, p.centre = p.inGroups*scale, centreLatency(m.Network.Switch)
	for i := range p.overlaps {
		p.overlaps[i].count *= scale
	}
}

func (p *Path) addOverlap(picosecondsPerByte, count float64) {
	i := slices.IndexFunc(p.overlaps, func(o overlap) bool { return o.picosecondsPerByte == picosecondsPerByte })
	if i < 0 {
		p.overlaps = append(p.overlaps, overlap{picosecondsPerByte, count})
		return
	}
	p.overlaps[i].count += count
}
