package queueing

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
)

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
	e := estimator{
		Design:   d,
		rates:    make([]float64, len(d.Jobs)),
		capacity: make([]float64, len(d.Groups)),
		queue:    newQueue(d.Scheduler.classes()),
	}
	for i := range d.Groups {
		e.capacity[i] = e.capacityOf(&d.Groups[i])
	}
	e.spread = e.bestSpread()
	e.shortenTurns()
	r := Result{Jobs: make([]Outcome, len(d.Jobs)), States: make([]model.States, len(d.Groups))}
	e.findRates(&r)
	e.findWaits(&r)
	return r
}

// findRates works out what each job delivers, and which are saturated.
func (e *estimator) findRates(r *Result) {
	const rounding, mostStrain = 1e-9, 1e6
	e.share(1)
	for j, job := range e.Jobs {
		r.Jobs[j].Saturated = !job.Backlogged && e.rates[j] < job.Rate*(1-rounding)
		if r.Jobs[j].Saturated {
			r.Strain = max(r.Strain, job.Rate/max(e.rates[j], job.Rate/mostStrain))
		}
	}
	if r.Strain > 0 && e.AtAnyLoad { // or a backlogged job would seem to gain by starving the others
		e.share(mostStrain)
	}
	for j, rate := range e.rates {
		r.Jobs[j].Rate = rate
	}
}

// findWaits works out the states of each group, and adds up what each job meets on its routes.
func (e *estimator) findWaits(r *Result) {
	tails := make([]tail, len(e.Jobs))
	var overload float64 // the wait for what a burst leaves behind, which only the busiest link adds
	for i := range e.Groups {
		g := &e.Groups[i]
		effect := e.sleep(g)
		r.States[i] = effect.States
		r.Strain = max(r.Strain, e.offered(g)/e.capacity[i])
		overload = max(overload, e.fill(g, e.capacity[i]))
		for j := range e.Jobs {
			job := &e.Jobs[j]
			o := &r.Jobs[j]
			visits := g.Links * e.load(g.Out, j) / job.Senders
			if g.Kind != fabric.Injection && g.Kind != fabric.Ejection {
				directVisits := g.Links * g.Out.Direct[j] / job.Senders
				o.Hops += visits
				o.Detour += float64((visits - directVisits) * (g.Latency + float64(e.Switch.Latency)))
			}
			if job.Backlogged || visits == 0 {
				continue
			}
			wait, chance := e.wait(g, job)
			o.Queueing += float64(visits * wait)
			o.Wake += float64(visits * effect.wait)
			tails[j].add(visits, wait, chance)
			tails[j].add(visits, effect.wait, effect.chance)
		}
	}
	for j := range r.Jobs {
		r.Jobs[j].Queueing += overload
		r.Jobs[j].Tail = tails[j].p99() + 2*overload
	}
}

// load returns what a link carries of a job, as far as the routing has spread it.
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
