package nic

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// WithPortQueues returns an engine in which an application on an accelerator has a queue for each port. It can then
// fill all ports at once, and a message for a slow port holds up none for another.
//
// The engine that newEngine makes sees each such queue as one more rank, which only sends, on one more endpoint of the
// accelerator's chip. Where no rank is on an accelerator with several ports, it gets the configuration as it is.
func WithPortQueues(c engine.Config, newEngine func(engine.Config) engine.Engine) engine.Engine {
	c.Jobs = slices.Clone(c.Jobs)
	for i := range c.Jobs {
		addPortQueues(&c, &c.Jobs[i])
	}
	if c.PortOwners == nil {
		return newEngine(c)
	}
	f := c.Plan.Fabric
	c.Plan.Fabric = withMoreEndpoints(f, c.PortOwners)
	return portQueued{Engine: newEngine(c), fabric: f, owners: c.PortOwners}
}

// addPortQueues gives a job a rank for each port of its accelerators, and lists their endpoints in c.PortOwners.
func addPortQueues(c *engine.Config, job *engine.Job) {
	application, ok := job.Cursor.(workload.Application)
	if !ok {
		return
	}
	f := c.Plan.Fabric
	endpoints := slices.Clone(job.Endpoint)
	firstQueue := make([]int32, len(job.Endpoint))
	for rank, endpoint := range job.Endpoint {
		ports := f.Chip(f.Home(endpoint)).Ports
		if ports <= 1 || !f.InsideEndpoint(f.Injection(endpoint)) {
			continue
		}
		firstQueue[rank] = int32(len(endpoints))
		for range ports {
			endpoints = append(endpoints, int32(f.Endpoints()+len(c.PortOwners)))
			c.PortOwners = append(c.PortOwners, endpoint)
		}
	}
	if len(endpoints) == len(job.Endpoint) {
		return
	}
	job.Cursor = &dispatcher{
		Application: application, plan: c.Plan, endpoint: job.Endpoint, firstQueue: firstQueue,
		outboxes: make([]workload.Outbox, len(endpoints)),
		dueAt:    slices.Repeat([]unit.Time{unit.Never}, len(endpoints)),
	}
	job.Placed = new(*job.Placed)
	job.Endpoint = endpoints
}

// withMoreEndpoints returns a copy of a fabric that has one more endpoint like each of the given ones, which may
// repeat. All that the fabric has keeps its number.
func withMoreEndpoints(f *fabric.Fabric, originals []int32) *fabric.Fabric {
	like := make([]int32, f.Endpoints()) // by endpoint of the copy
	for endpoint := range like {
		like[endpoint] = int32(endpoint)
	}
	like = append(like, originals...)
	b := fabric.NewBuilder(f.Chips(), func(index int) fabric.Chip {
		chip := f.Chip(int32(index))
		if index == 0 { // until they are attached
			chip.Endpoints += len(originals)
		}
		return chip
	})
	for endpoint, original := range like {
		b.Attach(endpoint, int(f.Home(original)))
	}
	copyWiring(b, f)
	extended, err := b.Fabric()
	if err != nil {
		panic(err) // the original has passed the same checks
	}
	return extended.WithCables(func(link int32) fabric.Cable {
		if added := int(link) - f.Links(); added >= 0 {
			link = f.Injection(originals[added/2])
		}
		return f.Link(link).Cable
	})
}

func copyWiring(b *fabric.Builder, f *fabric.Fabric) {
	tiers := f.Tiers()
	portOf := func(link int32) fabric.Port {
		chip := f.Link(link).From
		return fabric.Port{Chip: int(chip), Port: int(link - f.Out(chip, 0))}
	}
	for link := range int32(f.Ports()) {
		switch l := f.Link(link); {
		case l.Kind == fabric.Unwired || l.Reverse < link:
		case l.Kind == fabric.Internal:
			b.ConnectInside(portOf(link), portOf(l.Reverse), tiers[l.Tier])
		default:
			b.Connect(portOf(link), portOf(l.Reverse), tiers[l.Tier])
		}
	}
}

// portQueued is an engine with port queues, which reports on the fabric without them.
type portQueued struct {
	engine.Engine
	fabric *fabric.Fabric
	owners []int32
}

// Usage counts what a port's queue has sent as sent by its endpoint.
func (p portQueued) Usage(now unit.Time) []model.States {
	f := p.fabric
	usage := p.Engine.Usage(now)
	for i, owner := range p.owners {
		sent := usage[f.Injection(int32(f.Endpoints()+i))].Utilisation
		own := &usage[f.Injection(owner)]
		own.Utilisation += sent
		own.Idle -= sent
	}
	return usage[:f.Links()]
}

// dispatcher is an application that hands each message to the queue of the port by which its route starts. The ranks of
// those queues follow the application's own.
type dispatcher struct {
	workload.Application
	plan routing.Plan
	// These two are by the application's rank. The first queue is 0 if the rank has none.
	endpoint, firstQueue []int32
	// These two are by any rank. A queue is due from when it is given a message until it is advanced.
	outboxes []workload.Outbox
	dueAt    []unit.Time

	woken []int32
	hops  []route.Hop // scratch space
}

func (d *dispatcher) isPortQueue(rank int32) bool { return int(rank) >= len(d.endpoint) }

func (d *dispatcher) Next(rank int32) workload.Message { return d.outboxes[rank].Take() }

func (d *dispatcher) Woken() []int32 { return d.woken }

func (d *dispatcher) Due(rank int32) unit.Time {
	if d.isPortQueue(rank) {
		return d.dueAt[rank]
	}
	return d.Application.Due(rank)
}

func (d *dispatcher) Advance(rank int32, now unit.Time) {
	d.woken = d.woken[:0]
	if d.isPortQueue(rank) {
		d.dueAt[rank] = unit.Never
		return
	}
	d.Application.Advance(rank, now)
	d.woken = append(d.woken, d.Application.Woken()...)
	f := d.plan.Fabric
	chip := f.Home(d.endpoint[rank])
	for m := d.Application.Next(rank); m.Created != unit.Never; m = d.Application.Next(rank) {
		if d.firstQueue[rank] == 0 || f.Home(m.Dst) == chip {
			d.outboxes[rank].Put(m)
			continue
		}
		d.hops = d.plan.Router.Next(d.hops[:0], chip, m.Dst, 0)
		queue := d.firstQueue[rank] + d.hops[0].Port
		d.outboxes[queue].Put(m)
		if d.dueAt[queue] > now {
			d.dueAt[queue] = now
			d.woken = append(d.woken, queue)
		}
	}
}
