package simcore

import (
	"fmt"

	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// The planes of a network are equal, and get equal shares of all traffic: a steady packet takes one at random, and
// an application's message is striped over them all. So one plane with its share stands for them all.

// Planes returns the number of equal networks side by side. A Machine is one of them.
func (b *Blueprint) Planes() int { return max(1, b.Network.Topology.Planes) }

// planeRate returns the part of EndpointRate that one plane has.
func (b *Blueprint) planeRate() unit.Rate { return b.EndpointRate() / unit.Rate(b.Planes()) }

// resolvePlanes makes the planes part of the shape's identity.
func (b *Blueprint) resolvePlanes() {
	if t := &b.Network.Topology; t.Planes <= 1 {
		t.Planes = 0
	} else {
		suffix := fmt.Sprint(" planes=", t.Planes)
		b.Shape.Identity += suffix
		b.Shape.Label += suffix
	}
}

// striped is an application with one of so many equal shares of each message.
type striped struct {
	workload.Application
	shares unit.Bytes
}

func (s striped) Next(rank int32) workload.Message {
	m := s.Application.Next(rank)
	m.Bytes = (m.Bytes + s.shares - 1) / s.shares
	return m
}

// startInPlane returns the cursor of a job's share of one plane, to which it also lowers the job's rate.
func (b *Blueprint) startInPlane(job *placedJob, seed uint64, unshared bool) workload.Cursor {
	job.Rate /= unit.Rate(b.Planes())
	cursor := job.start(seed, unshared)
	if application, ok := cursor.(workload.Application); ok && b.Planes() > 1 {
		return striped{application, unit.Bytes(b.Planes())}
	}
	return cursor
}

// addPlanes turns the rates measured in one plane into those of all.
func (b *Blueprint) addPlanes(c *model.Counters) { multiplyRates(c, b.Planes()) }

func multiplyRates(c *model.Counters, factor int) {
	scale := func(t *model.Traffic) {
		t.Accepted.Mean *= float64(factor)
		t.Accepted.HalfWidth *= float64(factor)
	}
	scale(&c.Traffic)
	for _, parts := range [][]model.Traffic{c.Jobs, c.Classes} {
		for i := range parts {
			scale(&parts[i])
		}
	}
}
