package export

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
)

// writeBookSim writes a config for one of BookSim 2's own topologies.
func writeBookSim(ctx context.Context, f *file, d *design) error {
	m, err := d.build(f)
	if err != nil {
		return err
	}
	if m.FailedCables() > 0 {
		return f.refusef("BookSim's own topologies cannot lack the links that have failed; anynet can")
	}
	b := &booksimModel{}
	if b.rate, err = plainRate(f, m); err != nil {
		return err
	}
	if b.net, err = findNative(f, m); err != nil {
		return err
	}
	if b.function, err = b.net.function(f, m.Network.Routing.Algorithm); err != nil {
		return err
	}
	if b.job, err = steadyJob(f, d); err != nil {
		return err
	}
	floor, pattern, err := b.place(f, m)
	if err != nil {
		return err
	}
	if err := b.fit(ctx, d, m); err != nil {
		return err
	}
	if b.wormhole && b.traversal > 1 {
		return f.refusef("packets exceed the buffers, and BookSim's crossbar, which works in batches, cannot time the credits of a switch that takes %.4g cycles", b.delay)
	}
	b.warnOfTheRouter(f, m)
	b.warnOfTheTraffic(f)
	f.heading("//", d)
	f.linef("// Here %s.", b.clock)
	f.linef("// A router takes %.4g cycles: BookSim's crossbar works in batches, and holds a packet for up to 2 * st_final_delay - 1.", b.delay)
	if err := b.compare(ctx, f, d); err != nil {
		return err
	}
	for _, settings := range [][]string{b.network(floor), b.router(), b.traffic(pattern), b.run(d, m.Fabric.Endpoints())} {
		f.linef("\n%s;", strings.Join(settings, ";\n"))
	}
	return nil
}

// place returns the settings that put each rank on its endpoint, and the pattern among them.
func (b *booksimModel) place(f *file, m *simcore.Machine) (floor []string, pattern string, err error) {
	demand, err := m.Demand(b.job)
	if err == nil {
		err = m.CheckJob(b.job)
	}
	if err != nil {
		return nil, "", f.refusef("%v", err)
	}
	if ranks, endpoints := len(demand.Endpoint), m.Fabric.Endpoints(); ranks < endpoints {
		return nil, "", f.refusef("%d of the %d endpoints take part, and in BookSim all of them would", ranks, endpoints)
	}
	if pattern, err = trafficSetting(f, m, b.job); err != nil {
		return nil, "", err
	}
	floor, inPlace := b.net.floor(demand.Endpoint, pattern == "uniform")
	if !inPlace {
		return nil, "", f.refusef("BookSim's %s would put the ranks on other endpoints, which changes the pattern %s", b.net.name, b.job.Pattern)
	}
	return floor, pattern, nil
}

func (b *booksimModel) network(floor []string) []string {
	return slices.Concat([]string{"topology = " + b.net.name, fmt.Sprint("k = ", b.net.k), fmt.Sprint("n = ", b.net.n)}, floor,
		[]string{"use_noc_latency = 0", "routing_function = " + b.function.name})
}

// router puts the delay in the crossbar's traversal. In any earlier stage it would hold up the VC.
func (b *booksimModel) router() []string {
	hold := 1
	if b.interleaves {
		hold = 0
	}
	return []string{
		fmt.Sprint("num_vcs = ", b.vcs), fmt.Sprint("vc_buf_size = ", b.buffer),
		"vc_allocator = separable_input_first", "sw_allocator = separable_input_first", fmt.Sprint("hold_switch_for_packet = ", hold),
		fmt.Sprint("input_speedup = ", b.speedup), fmt.Sprint("routing_delay = ", b.turnaround-1), "vc_alloc_delay = 1", "sw_alloc_delay = 1",
		fmt.Sprint("st_final_delay = ", b.traversal), fmt.Sprint("credit_delay = ", b.creditDelay),
	}
}

func (b *booksimModel) load() float64 { return float64(b.job.Load.Of(b.rate) / b.rate) }

func (b *booksimModel) traffic(pattern string) []string {
	return slices.Concat([]string{"traffic = " + pattern}, b.packets.settings(),
		[]string{"injection_rate_uses_flits = 1", "injection_rate = " + withPoint(b.load())})
}

// run fixes the time, since BookSim's own rule for stopping is made for routers of a few cycles.
func (b *booksimModel) run(d *design, endpoints int) []string {
	const samplePackets, sampleTransits, measuredSamples, longestSample, hopeless = 3000, 8, 3, 1e7, 50
	packetsPerCycle := b.load() * float64(endpoints) * float64(b.flit) / b.job.Packet.Average()
	period := max(sampleTransits*b.empty, min(samplePackets/packetsPerCycle, longestSample))
	warmups := 1
	samples := measuredSamples
	if s := d.Simulation; s.Duration > 0 && s.Warmup != nil && *s.Warmup > 0 {
		period = min(max(b.cycles(*s.Warmup), b.cycles(s.Duration)/100, 1), longestSample)
		warmups, samples = max(1, int(math.Round(b.cycles(*s.Warmup)/period))), max(1, int(math.Round(b.cycles(s.Duration)/period)))
	}
	kind := "latency"
	if b.job.Load.Saturate {
		kind = "throughput"
	}
	return []string{
		"sim_type = " + kind, fmt.Sprint("seed = ", d.Simulation.Seed%math.MaxInt32), fmt.Sprintf("sample_period = %.0f", period),
		fmt.Sprint("warmup_periods = ", warmups), fmt.Sprint("max_samples = ", warmups+samples), "stopping_thres = 0.0", "acc_stopping_thres = 0.0",
		fmt.Sprintf("latency_thres = %.0f.0", hopeless*b.empty), fmt.Sprintf("deadlock_warn_timeout = %.0f", hopeless*b.empty),
	}
}

// withPoint writes a number that BookSim does not take for a whole one.
func withPoint(x float64) string {
	text := strings.TrimRight(fmt.Sprintf("%.12f", x), "0")
	if strings.HasSuffix(text, ".") {
		return text + "0"
	}
	return text
}

func (b *booksimModel) warnOfTheRouter(f *file, m *simcore.Machine) {
	n := &m.Network
	s := n.Switch
	if b.nanoseconds() != 1 || b.flit != usualFlit {
		f.warnf("%s: multiply BookSim's latencies by %.6g", b.clock, b.nanoseconds())
	}
	fixed := true
	sleeps := false
	otherVCs := false
	tiers := m.Fabric.Tiers()
	for _, l := range links(m.Fabric) {
		fixed = fixed && l.Latency == b.time(max(1, b.net.cycles[tiers[l.Tier]]))
	}
	for _, name := range tiers {
		sleeps, otherVCs = sleeps || n.Tier(name).Power.Sleeps(), otherVCs || n.Tier(name).VCs != b.vcs
	}
	if !fixed || b.fraction(b.delay) != s.Latency {
		f.warnf("BookSim's links have fixed latencies, so a router takes %s in place of %s. That makes the mean latency without queueing %.4g ns, "+
			"against the design's %.4g ns, for this pattern only", b.fraction(b.delay), s.Latency, b.empty*b.nanoseconds(), b.designed*b.nanoseconds())
	}
	if slices.Min(b.packets.flits) < b.traversal {
		f.warnf("BookSim's crossbar works in batches, so its delay for packets this short depends on the load: export again for another injection_rate")
	}
	if b.function.tierVCs != nil {
		f.warnf("BookSim's %s ties each step of a route to one of %d VCs, where the design has %d", b.net.name, b.vcs, s.VCs)
	} else if otherVCs {
		f.warnf("every link has %d VCs, which is not so in the design", b.vcs)
	}
	if b.function.bias > 0 && (n.Routing.Bias == nil || int(*n.Routing.Bias) != b.function.bias*int(b.flit)) {
		f.warnf("BookSim fixes UGAL's bias at %d bytes, in place of the design's", b.function.bias*int(b.flit))
	}
	if n.Routing.Algorithm == "adaptive" && b.function.algorithm == "adaptive" {
		f.warnf("BookSim's %s adapts by its own rule, and not by the least loaded port", b.function.name)
	}
	if n.Routing.Ties != "" && n.Routing.Ties != route.Split {
		f.warnf("routing.ties: %s is left out: BookSim splits ties at random", n.Routing.Ties)
	}
	if float64(b.speedup) != s.Speedup {
		f.warnf("switch.speedup is rounded from %g to %d", s.Speedup, b.speedup)
	}
	if b.time(b.turnaround) != s.Turnaround {
		f.warnf("two packets in one VC are %s apart, in place of %s", b.time(b.turnaround), s.Turnaround)
	}
	if s.Architecture == model.Hierarchical {
		f.warnf("the switches' groups are left out: each is one crossbar, with the latency between groups")
	}
	if sleeps {
		f.warnf("link sleep is left out: BookSim's links are always on")
	}
}

func (b *booksimModel) warnOfTheTraffic(f *file) {
	job := b.job
	if job.Burst != nil {
		f.warnf("the bursts are left out: sources send steadily, at the same mean load")
	}
	if job.Arrivals != "bernoulli" || job.Slot != b.time(1) {
		f.warnf("%s arrivals become a Bernoulli trial in each cycle", job.Arrivals)
	}
	if !job.Self {
		f.warnf("in BookSim a rank sends to itself where the pattern says so, and those packets count; the routers' delay allows for them")
	}
	sizes := b.packets.sizes(b.clock)
	if job.Packet.Distribution != "" || !slices.Equal(sizes.Sizes, job.Packet.Sizes) {
		f.warnf("the packets become %d size(s) in whole flits, with a mean of %.5g B in place of %.5g B", len(sizes.Sizes), sizes.Average(), job.Packet.Average())
	}
}

// compare simulates what the config describes, and so puts a figure on all the changes together.
func (b *booksimModel) compare(ctx context.Context, f *file, d *design) error {
	const tolerance = 0.05 // half of the agreement that is promised; the two simulators need the other half
	if b.function.unlike != "" {
		f.warnf("do not expect the design's latency from BookSim: its %s %s", b.function.name, b.function.unlike)
		return nil
	}
	stored, known := d.source.Result.Metrics["latency_ns"]
	if !known {
		return nil
	}
	like, err := d.evaluator.Evaluate(ctx, d.evaluator.Resolve(b.likeness(d)))
	if err != nil {
		return err
	}
	f.linef("// The design's mean packet latency is %.1f ns, or %.1f cycles.", stored, stored/b.nanoseconds())
	switch expected, known := like.Metrics["latency_ns"]; {
	case !known:
		f.linef("// Do not expect that of this file: with its changes, netdse finds the network %s.", like.Status)
		f.warnf("do not expect the design's latency from BookSim: with these changes netdse finds the network %s (%s)", like.Status, like.Reason)
	case math.Abs(expected/stored-1) > tolerance:
		f.linef("// Do not expect that of this file: with its changes, netdse finds %.1f cycles.", expected/b.nanoseconds())
		f.warnf("do not expect the design's latency from BookSim: these changes take it from %.1f ns to %.1f ns (%+.0f%%) in netdse", stored, expected, 100*(expected/stored-1))
	}
	return nil
}
