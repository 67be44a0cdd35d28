// Package doors lets an application on an accelerator fill all its ports at once, in an engine that sends a rank's messages
// one after another. Each port gets a rank of its own that only sends, so that a message for a slow port holds up none
// for another.
package doors

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// Open returns an engine with a door for each port of each accelerator that runs an application.
func Open(c measure.Config, newEngine func(measure.Config) measure.Engine) measure.Engine {
	f := c.Plan.Fabric
	var owners []int32
	c.Jobs = slices.Clone(c.Jobs)
	for i, job := range c.Jobs {
		application, ok := job.Cursor.(workload.Application)
		if !ok {
			continue
		}
		plan := *job.Plan
		plan.Endpoint = slices.Clone(job.Endpoint)
		d := &dealer{Application: application, plan: c.Plan, endpoint: job.Endpoint, firstDoor: make([]int32, len(job.Endpoint))}
		for rank, endpoint := range job.Endpoint {
			if ports := f.Chip(f.Home(endpoint)).Ports; ports > 1 && f.InsideEndpoint(f.Injection(endpoint)) {
				d.firstDoor[rank] = int32(len(plan.Endpoint))
				for range ports {
					plan.Endpoint = append(plan.Endpoint, int32(f.Endpoints()+len(owners)))
					owners = append(owners, endpoint)
				}
			}
		}
		if len(plan.Endpoint) > len(job.Endpoint) {
			d.outboxes, d.dueAt = make([]workload.Outbox, len(plan.Endpoint)), slices.Repeat([]unit.Time{workload.Never}, len(plan.Endpoint))
			c.Jobs[i].Plan = &plan
			c.Jobs[i].Cursor = d
		}
	}
	if owners == nil {
		return newEngine(c)
	}
	c.Plan.Fabric = f.WithDoors(owners)
	return opened{newEngine(c), c.Plan.Fabric}
}

// opened is an engine whose fabric has doors.
type opened struct {
	measure.Engine
	fabric *fabric.Fabric
}

// Usage counts what a door has sent as sent by its endpoint.
func (o opened) Usage(now unit.Time) []model.States {
	f, usage := o.fabric, o.Engine.Usage(now)
	for door := int32(f.Endpoints()); int(door) < f.Sources(); door++ {
		own := &usage[f.Injection(f.Owner(door))]
		sent := usage[f.Injection(door)].Utilisation
		own.Utilisation += sent
		own.Idle -= sent
	}
	return usage[:f.Injection(int32(f.Endpoints()))]
}

// dealer hands each message to the rank of the port by which its route starts. Those ranks follow the application's own.
type dealer struct {
	workload.Application
	plan      routing.Plan
	endpoint  []int32
	firstDoor []int32 // by the application's rank; 0 if it has none
	outboxes  []workload.Outbox
	dueAt     []unit.Time // when a door was given a message that it has not been told of
	woken     []int32
	hops      []route.Hop
}

func (d *dealer) isDoor(rank int32) bool { return int(rank) >= len(d.endpoint) }

func (d *dealer) Next(rank int32) workload.Message { return d.outboxes[rank].Take() }

func (d *dealer) Woken() []int32 { return d.woken }

func (d *dealer) Due(rank int32) unit.Time {
	if d.isDoor(rank) {
		return d.dueAt[rank]
	}
	return d.Application.Due(rank)
}

func (d *dealer) Advance(rank int32, now unit.Time) {
	d.woken = d.woken[:0]
	if d.isDoor(rank) {
		d.dueAt[rank] = workload.Never
		return
	}
	d.Application.Advance(rank, now)
	d.woken = append(d.woken, d.Application.Woken()...)
	f := d.plan.Fabric
	chip := f.Home(d.endpoint[rank])
	for m := d.Application.Next(rank); m.Created != workload.Never; m = d.Application.Next(rank) {
		sender := rank
		if d.firstDoor[rank] > 0 && f.Home(m.Dst) != chip {
			d.hops = d.plan.Router.Next(d.hops[:0], chip, m.Dst, 0)
			sender = d.firstDoor[rank] + d.hops[0].Port
			if d.dueAt[sender] > now {
				d.dueAt[sender] = now
				d.woken = append(d.woken, sender)
			}
		}
		d.outboxes[sender].Put(m)
	}
}
