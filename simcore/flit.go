package simcore

import (
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/traffic"
)

func (b *Blueprint) checkFlit(traffic.Workload) error {
	return infeasiblef("a packet exceeds the buffer", 1, "that needs wormhole switching, and the flit model is not available yet")
}

func newFlit(measure.Config) measure.Engine { return nil }
