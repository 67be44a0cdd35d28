package export

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
)

// booksimModel is a design in BookSim's terms.
type booksimModel struct {
	net      native
	function routingFunction
	job      traffic.Job
	clock
	packets      packets
	vcs, speedup int
	// wormhole says that a packet exceeds the buffer.
	wormhole, interleaves bool
	// buffer is in flits, and the rest in cycles.
	buffer, turnaround, traversal, creditDelay int
	// delay is what a router adds to a packet that meets no other.
	delay float64
	// empty is the mean latency without queueing, and designed that of the design.
	empty, designed float64
}

// routeCycles is the mean route in BookSim.
type routeCycles struct {
	// routers is how many it passes, and links the cycles that it spends between them.
	routers, links float64
	// perRouter and perOutput are the mean flits in a cycle, if each terminal sends one.
	perRouter, perOutput float64
}

func (b *booksimModel) fit(ctx context.Context, d *design, m *simcore.Machine) error {
	s := m.Network.Switch
	b.vcs = s.VCs
	b.speedup = int(math.Round(s.Speedup))
	b.wormhole = b.job.Packet.Largest() > s.Buffer
	b.interleaves = s.Interleave
	for _, tier := range m.Fabric.Tiers()[1:] {
		b.vcs = min(b.vcs, m.Network.Tier(tier).VCs)
	}
	b.vcs = max(b.vcs, b.function.vcs)
	if b.function.tierVCs != nil {
		b.vcs = b.function.vcs
	}
	ours, err := m.Routes(ctx, traffic.Workload{Job: b.job})
	if err != nil {
		return err
	}
	theirs, err := b.route(ctx, d)
	if err != nil {
		return err
	}
	for b.flit = usualFlit; !b.scale(s, ours.Jobs[0], theirs) && b.flit > 1; {
		b.flit /= 2
	}
	return nil
}

// route walks BookSim's network, on a clock of 1 ns and without the routers' delay.
func (b booksimModel) route(ctx context.Context, d *design) (routeCycles, error) {
	b.clock = clock{flit: usualFlit, rate: unit.Rate(8*usualFlit) * unit.Gbps}
	b.packets = packets{[]int{1}, []int{1}}
	b.buffer = 1
	like := b.likeness(d)
	blueprint, err := d.registry.Fit(like.Network, like.Jobs(), like.Simulation.Memory)
	if err != nil {
		return routeCycles{}, err
	}
	m, err := blueprint.Build()
	if err != nil {
		return routeCycles{}, err
	}
	routes, err := m.Routes(ctx, *like.Workload)
	if err != nil {
		return routeCycles{}, err
	}
	r := routeCycles{routers: routes.Jobs[0].Hops + 1, links: routes.Jobs[0].HeadLatency.Nanoseconds()}
	endpoints := float64(m.Shape.Endpoints)
	r.perRouter = r.routers * endpoints / float64(m.Shape.Chips)
	r.perOutput = r.routers * endpoints / (endpoints + 2*float64(m.Shape.Links))
	return r, nil
}

// scale works out the times for the present flit, and reports whether that flit is fine enough. BookSim's links have
// fixed latencies, so the routers' delay makes up the rest of the design's latency in an empty network.
func (b *booksimModel) scale(s model.Switch, ours simcore.Path, theirs routeCycles) bool {
	// A VC rests for a cycle at least between two packets, which a long packet hides. A rest of more than two would
	// delay other packets too, since routing and VC allocation work in batches as the crossbar does.
	const longestRest, longPacket, tolerance = 2, 16, 0.02
	b.packets = packetsOf(b.job.Packet, b.clock)
	flits := b.packets.sizes(b.clock).Average() / float64(b.flit)
	b.buffer, b.turnaround = max(int(s.Buffer/b.flit), slices.Max(b.packets.flits)), min(max(1, b.whole(s.Turnaround)), longestRest)
	if b.wormhole {
		b.buffer = max(1, int(s.Buffer/b.flit))
	}
	const switchAllocation = 1
	stage := crossbar{b.packets, b.load() * theirs.perRouter / flits, min(1, b.load()*theirs.perOutput), theirs.routers}
	before := float64(b.turnaround + switchAllocation)
	b.traversal = stage.setting((b.cycles(ours.HeadLatency)-theirs.links)/theirs.routers - before)
	b.delay = before + stage.delay(b.traversal)
	// A credit's way back is longer by the cable that went into the router's delay.
	b.creditDelay = b.whole(s.CreditDelay) + max(0, int(math.Round(b.delay-b.cycles(s.Latency))))
	unstalled := simcore.Path{HeadLatency: ours.HeadLatency, PicosecondsPerByte: ours.PicosecondsPerByte} // the waits for credits carry over by themselves
	b.empty, b.designed = b.delay*theirs.routers+theirs.links+flits, b.cycles(unstalled.ZeroLoadLatency(b.job))
	return math.Abs(b.empty/b.designed-1) <= tolerance && math.Abs(flits*float64(b.flit)/b.job.Packet.Average()-1) <= tolerance &&
		(flits >= longPacket || b.whole(s.Turnaround) > 0)
}

// likeness returns the design that the config describes, with all that changed on the way.
func (b *booksimModel) likeness(d *design) *spaces.Design {
	like, job := *d.Design, b.job
	job.Packet, job.Arrivals, job.Slot, job.Self, job.Burst, job.Start = b.packets.sizes(b.clock), "bernoulli", max(1, b.time(1)), true, nil, 0
	like.Workload = &traffic.Workload{Job: job}
	like.Scenarios = nil
	like.Power = model.Power{Policy: model.AlwaysOn}
	like.Routing = model.Routing{Algorithm: cmp.Or(b.function.actsAs, b.function.algorithm), Ties: route.Split, Bias: new(unit.Bytes(b.function.bias) * b.flit)}
	like.Switch = model.Switch{
		VCs: b.vcs, Buffer: unit.Bytes(b.buffer) * b.flit, Speedup: float64(b.speedup), Architecture: model.Crossbar,
		Latency: b.fraction(b.delay), Turnaround: b.time(b.turnaround), CreditDelay: b.time(b.creditDelay), Interleave: b.interleaves,
	}
	if b.wormhole {
		like.Switch.Flit = b.flit
	}
	like.Link = model.Link{Rate: b.rate, Latency: new(b.time(1)), Tiers: map[string]model.Tier{}}
	for tier, vcs := range b.function.tierVCs {
		like.Link.Tiers[tier] = model.Tier{VCs: vcs, Latency: new(b.time(max(1, b.net.cycles[tier])))}
		like.Switch.VCs = max(like.Switch.VCs, vcs)
	}
	return &like
}
