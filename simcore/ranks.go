package simcore

import (
	"cmp"

	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
)

// Ranks returns how many ranks each job of a workload has on this network, and how the topology arranges them.
func (b *Blueprint) Ranks(w traffic.Workload) ([]traffic.Ranks, error) {
	shape := b.inRanks(b.Shape)
	endpoints, err := allot(w.All(), cmp.Or(b.Network.Endpoints, shape.Endpoints), shape.Endpoints)
	if err != nil {
		return nil, err
	}
	ranks := make([]traffic.Ranks, len(endpoints))
	for i, job := range w.All() {
		ranks[i] = ranksOn(shape, job, len(endpoints[i]))
	}
	return ranks, nil
}

// ranksOn describes so many ranks of a job on a shape whose endpoints are the places for ranks.
func ranksOn(shape topology.Shape, job traffic.Job, count int) traffic.Ranks {
	ranks := traffic.Ranks{Count: count, Self: job.Self, Group: max(1, shape.Group)}
	if count == shape.Endpoints {
		ranks.Grid = shape.Grid
	}
	return ranks
}
