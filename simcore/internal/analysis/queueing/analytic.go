// Package queueing estimates a steady workload's latency, throughput and link sleep from the loads of the links, by
// queueing formulas. Links that are alike count once, so an estimate takes microseconds. Times are in picoseconds.
package queueing

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// Group is some directed links that are built alike and carry about the same.
type Group struct {
	Links float64
	Tier  uint8
	Kind  fabric.Kind
	// Inside says that they lie within an endpoint, and so never sleep.
	Inside bool
	// Cables counts those of a trunk, and PsPerByte is that of one.
	Cables, PsPerByte, Latency float64
	// Classes is how many the routing divides their virtual channels into.
	Classes int
	// Out is their own load, and Back that of the other direction.
	Out, Back Load
	Turns
}

// Load holds, by job, what a link carries when each sending rank offers 1: on the routes of an empty network, and once
// adaptive routing has spread the traffic as well as it can.
type Load struct{ Direct, Spread []float64 }

// Turns describes how packets come to a link.
type Turns struct {
	// Rivalry is the chance that two of them come by different inputs. The others were in single file already.
	Rivalry float64
	// Choosy is the share of them that could have taken another port, and Ports how many those were offered.
	Choosy, Ports float64
}

// Job is steady traffic.
type Job struct {
	// Rate is what a rank offers, in bytes a picosecond; its whole link if Backlogged.
	Rate       float64
	Backlogged bool
	Periodic   bool
	Senders    float64
	Class      int
	// Bytes and Squares are the mean size of a message and of its square, headers included. Overhead is Bytes over
	// the payload, and Piece the mean size of the packets into which it is cut.
	Bytes, Squares, Overhead, Piece float64
	Burst                           *traffic.Burst
}

// Design is what an estimate depends on.
type Design struct {
	Groups []Group
	Jobs   []Job
	Switch model.Switch
	Tiers  []model.Tier
	// Speed multiplies the rate of every group.
	Speed float64
	// Adapts says that routes follow the queues, and Pools that a packet takes the least loaded of the ports offered.
	Adapts, Pools bool
	// Sparing is POWAR's threshold_on, or 0.
	Sparing float64
	// RouteLinks is the mean number of links on a route.
	RouteLinks float64
	Scheduler  Scheduler
	// AtAnyLoad gives the jobs with a set load what they offer, even where their classes' shares would not.
	AtAnyLoad bool
}

// Outcome is the estimate for one job.
type Outcome struct {
	// Rate is what is delivered for a rank. Saturated says that this is less than a job with a set load offers.
	Rate      float64
	Saturated bool
	Hops      float64
	// Detour is what routes longer than those of an empty network add to the latency, Queueing and Wake what waits add,
	// and Tail what they add at the 99th percentile.
	Detour, Queueing, Wake, Tail float64
}

// Result is the estimate for a design. A saturated one still has figures, which are those at the brink.
type Result struct {
	Jobs []Outcome
	// States holds those of each group.
	States []model.States
	// Strain is the load of the set jobs over what the busiest link, or their share of it, can carry.
	Strain float64
}

// brink is the utilisation beyond which a queue is taken not to grow, so that every figure stays finite.
const brink = 0.99

// estimator holds the work on one design.
type estimator struct {
	*Design
	// spread is the share of the way from Load.Direct to Load.Spread.
	spread float64
	// rates holds what each job delivers, and capacity the share of its time in which each group can send.
	rates, capacity []float64
	queue           queue
}

// Estimate works out the figures of a design.
func (d *Design) Estimate() Result {
	e := estimator{Design: d, rates: make([]float64, len(d.Jobs)), capacity: make([]float64, len(d.Groups)), queue: newQueue(d.Scheduler.classes())}
	for i := range d.Groups {
		e.capacity[i] = e.capacityOf(&d.Groups[i])
	}
	e.spread = e.bestSpread()
	e.shortenTurns()
	r := Result{Jobs: make([]Outcome, len(d.Jobs)), States: make([]model.States, len(d.Groups))}
	e.share(1)
	for j, job := range d.Jobs {
		r.Jobs[j].Saturated = !job.Backlogged && e.rates[j] < job.Rate*(1-1e-9)
		if r.Jobs[j].Saturated {
			r.Strain = max(r.Strain, job.Rate/max(e.rates[j], job.Rate/1e6))
		}
	}
	if r.Strain > 0 && d.AtAnyLoad { // or a backlogged job would seem to gain by starving the others
		e.share(1e6)
	}
	tails := make([]tail, len(d.Jobs))
	var overload float64 // the wait for what a burst leaves behind, which only the busiest link adds
	for i := range d.Groups {
		g := &d.Groups[i]
		nap := e.sleep(g)
		r.States[i] = nap.States
		r.Strain = max(r.Strain, e.offered(g)/e.capacity[i])
		overload = max(overload, e.fill(g, e.capacity[i]))
		for j := range d.Jobs {
			job, o := &d.Jobs[j], &r.Jobs[j]
			visits := g.Links * e.load(g.Out, j) / job.Senders
			if g.Kind != fabric.Injection && g.Kind != fabric.Ejection {
				o.Hops += visits
				o.Detour += float64((visits - g.Links*g.Out.Direct[j]/job.Senders) * (g.Latency + float64(d.Switch.Latency)))
			}
			if job.Backlogged || visits == 0 {
				continue
			}
			wait, chance := e.wait(g, job)
			o.Queueing += float64(visits * wait)
			o.Wake += float64(visits * nap.wait)
			tails[j].add(visits, wait, chance)
			tails[j].add(visits, nap.wait, nap.chance)
		}
	}
	for j := range d.Jobs {
		o := &r.Jobs[j]
		o.Rate = e.rates[j]
		o.Queueing += overload
		o.Tail = tails[j].p99() + 2*overload
	}
	return r
}

func (e *estimator) load(l Load, job int) float64 {
	return l.Direct[job] + float64(e.spread*(l.Spread[job]-l.Direct[job]))
}

// use returns the share of a link's time that a job takes for each byte a picosecond of a rank.
func (e *estimator) use(g *Group, l Load, job int) float64 {
	return e.load(l, job) * e.Jobs[job].Overhead * g.PsPerByte / (e.Speed * g.Cables)
}

// offered returns the utilisation that the jobs with a set load ask of a link.
func (e *estimator) offered(g *Group) (utilisation float64) {
	for j := range e.Jobs {
		if job := &e.Jobs[j]; !job.Backlogged {
			utilisation += float64(job.Rate * e.use(g, g.Out, j))
		}
	}
	return utilisation
}

// bestSpread returns how far adaptive routing spreads the traffic: as far as makes the mean latency least.
func (e *estimator) bestSpread() (best float64) {
	const steps = 8
	if !e.Adapts {
		return 0
	}
	if slices.ContainsFunc(e.Jobs, func(j Job) bool { return j.Backlogged }) {
		return 1
	}
	least := math.Inf(1)
	for step := range steps + 1 {
		e.spread = float64(step) / steps
		var delay float64
		for i := range e.Groups {
			g := &e.Groups[i]
			sending := e.Jobs[0].Piece * g.PsPerByte / e.Speed
			offered := e.offered(g)
			busy := offered * e.Jobs[0].Burst.Peak() / e.capacity[i]
			wait := sending / 2 * busy / (1 - min(busy, brink)) * max(1, busy/(1-brink)-brink/(1-brink))
			delay += float64(g.Links * g.Cables * offered / sending * (g.Latency + float64(e.Switch.Latency) + wait))
		}
		if delay < least {
			least = delay
			best = e.spread
		}
	}
	return best
}

// tail adds up the waits of a route, each of which is either none or exponential.
type tail struct{ mean, squares float64 }

func (t *tail) add(visits, wait, chance float64) {
	if chance > 0 {
		t.mean += float64(visits * wait)
		t.squares += float64(visits * wait * wait / chance)
	}
}

// p99 takes one wait from its own tail, and the others at their mean.
func (t tail) p99() float64 {
	if t.mean == 0 {
		return 0
	}
	length := t.squares / t.mean
	return t.mean + float64(length*max(0, math.Log(100*min(1, t.mean/length))))
}
