package simcore

import (
	"cmp"
	"fmt"
	"math"

	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/internal/workload/executor"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// placedJob is a job on its endpoints.
type placedJob struct {
	workload.Plan
	graph   *executor.Graph // nil for steady traffic
	seating *seating        // nil unless hosts are simulated beside the fabric
}

// start returns the cursor for one run. If unshared, the ranks' steps do not contend for memory.
func (p *placedJob) start(seed uint64, unshared bool) workload.Cursor {
	if p.graph != nil {
		return p.graph.Start(executor.Run{Endpoint: p.Endpoint, Start: p.Job.Start, Seed: seed, Unshared: unshared})
	}
	return p.Start(seed)
}

// messageBytes returns the usual size of the messages of a job that ends.
func (p *placedJob) messageBytes() float64 {
	if p.Job.Application != "" && p.Job.Size > 0 {
		return float64(p.Job.Size)
	}
	messages, bytes := p.graph.Volume()
	return max(1, bytes/max(1, messages))
}

// largestPacket returns the largest packet of a job, once it is cut to fit its class.
func (b *Blueprint) largestPacket(job traffic.Job) unit.Bytes {
	plan, _ := b.unplaced(job) // CheckJob reports a missing class
	return min(job.Packet.Largest(), plan.MTU)
}

// Demand places a job's ranks on the network and makes its pattern.
func (b *Blueprint) Demand(job traffic.Job) (traffic.Demand, error) {
	jobs, err := b.place(b.Shape, traffic.Workload{Job: job})
	if err != nil {
		return traffic.Demand{}, err
	}
	return jobs[0].Demand, nil
}

func (b *Blueprint) demands(shape topology.Shape, scenarios []traffic.Scenario) ([]traffic.Demand, error) {
	if err := b.check(shape); err != nil {
		return nil, err
	}
	var demands []traffic.Demand
	for _, s := range scenarios {
		jobs, err := b.place(shape, s.Workload)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			job.Weight = s.Weight * float64(job.Rate/b.EndpointRate())
			demands = append(demands, job.onFabric())
		}
	}
	return demands, nil
}

func (b *Blueprint) place(shape topology.Shape, w traffic.Workload) ([]placedJob, error) {
	const cause = "the workload does not suit it"
	built := shape
	hosting := b.hosting(shape)
	shape = b.inRanks(shape)
	endpoints, err := allot(w.All(), cmp.Or(b.Network.Endpoints, shape.Endpoints), b.placesFor(w, hosting, shape.Endpoints))
	if err != nil {
		return nil, model.Refusef(cause, 1, "%v", err)
	}
	jobs := make([]placedJob, len(endpoints))
	for i, job := range w.All() {
		ranks := ranksOn(shape, job, len(endpoints[i]))
		p := &jobs[i]
		if p.Plan, err = b.unplaced(job); err != nil {
			return nil, err
		}
		p.Endpoint = endpoints[i]
		if !job.Ends() {
			p.Pattern, err = b.registry.newPattern(job, ranks)
		} else if p.graph, err = b.newGraph(built, job, ranks, endpoints[i]); err == nil {
			p.Pattern, err = p.graph.Pattern()
		}
		if err != nil {
			return nil, model.Refusef(cause, 1, "%v", err)
		}
		hosting.plug(p)
	}
	return jobs, nil
}

// newGraph binds the steps of a job that ends to the design. The places are those of its ranks.
func (b *Blueprint) newGraph(shape topology.Shape, job traffic.Job, ranks traffic.Ranks, places []int32) (*executor.Graph, error) {
	source := executor.Builtin
	if job.Trace != nil {
		source = traceGraph
	}
	steps, err := source(job, ranks)
	if err != nil {
		return nil, err
	}
	dimensions, forAllToAll := dimensionsOf(b.inRanks(shape))
	machine := executor.Machine{
		Dimensions: dimensions, FlatAllToAll: !forAllToAll, Site: b.site(shape), Places: places, HostsApart: b.hosting(shape).apart,
	}
	return executor.New(steps, job, machine)
}

// unplaced returns a job's plan without its ranks. An application sends as fast as its link allows.
func (b *Blueprint) unplaced(job traffic.Job) (workload.Plan, error) {
	p := workload.Plan{Demand: traffic.Demand{Weight: 1}, Job: job, Rate: job.Load.Of(b.EndpointRate()), MTU: math.MaxInt32}
	if job.Ends() {
		p.Rate, p.MTU = b.EndpointRate(), job.Packet.Largest()
	}
	q := b.Network.QoS
	class, err := q.Find(job.Class)
	if err != nil {
		return p, model.Refusef("a job's class is missing", 1, "%v", err)
	}
	if q != nil {
		p.Class = class
		p.MTU = min(p.MTU, q.Classes[class].MTU)
		p.Header = q.Header
	}
	return p, nil
}

// allot returns the endpoints of each job's ranks. Applications never share one, and those that give no size split
// what the others leave of the endpoints wanted. Steady jobs that give a size take what is then free if all of them fit
// there, and are otherwise each placed on the whole machine.
func allot(jobs []traffic.Job, wanted, built int) ([][]int32, error) {
	size := func(job traffic.Job) int { return cmp.Or(job.Ranks, len(job.Placement.Endpoints)) }
	left := wanted
	unsized := 0
	steady := 0
	for _, job := range jobs {
		switch {
		case job.Ends() && size(job) == 0:
			unsized++
		case job.Ends():
			left -= size(job)
		case job.Placement.Endpoints == nil:
			steady += job.Ranks
		}
	}
	placed := make([][]int32, len(jobs))
	taken := make([]bool, built)
	for _, listed := range []bool{true, false} { // a list has the first pick
		for i, job := range jobs {
			if listed != (job.Placement.Endpoints != nil) {
				continue
			}
			ranks := cmp.Or(size(job), wanted)
			exclusive := job.Ends() || !listed && job.Ranks > 0 && unsized == 0 && steady <= left
			if job.Ends() && size(job) == 0 {
				ranks = max(0, left) / unsized
			}
			var err error
			if placed[i], err = take(job.Placement, ranks, taken, exclusive); err != nil {
				return nil, err
			}
		}
	}
	return placed, nil
}

func take(placement traffic.Placement, ranks int, taken []bool, exclusive bool) ([]int32, error) {
	free := make([]int32, 0, len(taken))
	for endpoint := range int32(len(taken)) {
		if !exclusive || !taken[endpoint] || placement.Endpoints != nil {
			free = append(free, endpoint)
		}
	}
	if ranks > len(free) {
		return nil, fmt.Errorf("the workload has %d ranks, but there are %d endpoints", ranks+len(taken)-len(free), len(taken))
	}
	placed, err := placement.Place(ranks, len(free))
	for rank := 0; exclusive && rank < len(placed); rank++ {
		endpoint := free[placed[rank]]
		if taken[endpoint] {
			return nil, fmt.Errorf("two applications are placed on endpoint %d", endpoint)
		}
		placed[rank] = endpoint
		taken[endpoint] = true
	}
	return placed, err
}

// newPattern makes a job's pattern or matrix for the given ranks. It fails if no rank would send.
func (r Registry) newPattern(job traffic.Job, ranks traffic.Ranks) (pattern traffic.Pattern, err error) {
	if job.Matrix != nil {
		pattern, err = job.Matrix.Pattern(ranks)
	} else if kind, unknown := r.Pattern(job.Pattern); unknown != nil {
		err = unknown
	} else if pattern, err = kind.New(ranks, param.WithDefaults(kind.Params, job.Params)); err != nil {
		err = fmt.Errorf("pattern %s: %w", kind.Name, err)
	}
	if err != nil {
		return nil, err
	}
	for rank := range int32(ranks.Count) {
		if pattern.Sends(rank) > 0 {
			return pattern, nil
		}
	}
	return nil, fmt.Errorf("among %d ranks none sends to another; set workload.self to let a rank send to itself", ranks.Count)
}

// CheckWorkload returns a *model.Refusal if the workload cannot be offered to this network.
func (b *Blueprint) CheckWorkload(w traffic.Workload) error {
	for _, job := range w.All() {
		if err := b.CheckJob(job); err != nil {
			return err
		}
	}
	if !w.Ends() {
		return nil
	}
	jobs, err := b.place(b.Shape, w)
	var total float64
	for _, job := range jobs {
		if job.graph != nil {
			messages, _ := job.graph.Volume()
			total += messages
		}
	}
	const mostMessages = 2e9
	if total > mostMessages {
		return model.Refusef(model.TooLong, total/mostMessages-1, "the jobs send %.3g messages, and the limit is %.3g; lower repeat, splits or rings, "+
			"or give large collectives more dimensions or the algorithm halving-doubling", total, mostMessages)
	}
	return err
}

// checkPackets returns a *model.Refusal if a workload that ends has too many packets to simulate each.
func (b *Blueprint) checkPackets(w traffic.Workload) error {
	if !w.Ends() {
		return nil
	}
	jobs, err := b.place(b.Shape, w)
	var packets, shortest float64 // the run is at least that long
	for _, job := range w.All() {
		if job.Ends() {
			shortest = max(shortest, float64(job.Start)+float64(float64(job.Repeat)*float64(job.ComputeTime())))
		}
	}
	for _, job := range jobs {
		if job.graph == nil {
			packets += float64(float64(job.Senders()) * max(0, shortest-float64(job.Job.Start)) / job.Gap())
			continue
		}
		packets += b.sizeOf([]placedJob{job}).packets
	}
	return cmp.Or(checkPacketCount(packets), err)
}

func checkPacketCount(packets float64) error {
	const mostPackets = 2e9
	if packets > mostPackets {
		return model.Refusef(model.TooLong, packets/mostPackets-1, "the jobs send %.3g packets before the applications end, and the limit is %.3g; lower size, repeat, compute or start, or set simulation.model: flow", packets, mostPackets)
	}
	return nil
}

// CheckJob is the part of CheckWorkload that concerns one job alone.
func (b *Blueprint) CheckJob(job traffic.Job) error {
	plan, err := b.unplaced(job)
	if err != nil {
		return err
	}
	link := b.EndpointRate()
	if plan.MTU <= plan.Header {
		return model.Refusef("a packet is all header", 1, "a packet of %s leaves no room beside qos.header, %s", plan.MTU, plan.Header)
	}
	if b.qos != nil && !b.qos.Serves(plan.Class) && !job.Load.Saturate {
		return model.Refusef("a class is never served", 1, "class %s has a job, but no table entry with a weight", b.Network.QoS.Classes[plan.Class].Name)
	}
	rate := plan.Rate * unit.Rate(job.Burst.Peak())
	if rate > link*(1+1e-9) {
		return model.Refusef(model.AboveLink, float64(rate/link)-1,
			"the load peaks at %.4g Gb/s, above the endpoint's link of %.4g Gb/s", rate/unit.Gbps, link/unit.Gbps)
	}
	if gap := job.Packet.Average() * rate.PicosecondsPerByte(); job.Arrivals == "bernoulli" && !job.Load.Saturate && gap*(1+1e-9) < float64(job.Slot) {
		return model.Refusef(model.AboveLink, float64(job.Slot)/gap-1,
			"the load needs more than one packet in each slot of %s", job.Slot)
	}
	if plan.PacketBytes()*link.PicosecondsPerByte() < 10 {
		return model.Refusef("packets too short to time", 1, "a packet takes under 10 ps on its link, too little for the simulator's 1 ps clock")
	}
	return nil
}
