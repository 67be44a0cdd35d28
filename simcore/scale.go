package simcore

import (
	"os"
	"strconv"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// A job is scaled down by dividing its messages and the rates of all links by one factor. Packets, buffers, arbitration tables,
// latencies and computing stay as they are, so times and the use of links come out at full size, from fewer packets.

// scaleFor returns the factor for jobs of some size; 1 leaves them as they are.
func (m *Machine) scaleFor(size jobSize) int {
	if k, err := strconv.Atoi(os.Getenv("K")); err == nil {
		return k
	}
	const leastBurst = 256
	planes := float64(m.Planes())
	return int(max(1, min(size.packets/exactPackets, size.burst/leastBurst, size.message)/planes))
}

// scaleDown applies the scale of a configuration, whose jobs all end.
func scaleDown(config *measure.Config) {
	if config.Scale <= 1 {
		return
	}
	f := config.Plan.Fabric
	config.Plan.Fabric = f.WithCables(func(link int32) fabric.Cable {
		cable := f.Link(link).Cable
		cable.Rate /= unit.Rate(config.Scale)
		return cable
	})
	config.Network = new(*config.Network)
	config.Network.Switch.Turnaround *= unit.Time(config.Scale)
	for i, job := range config.Jobs {
		config.Jobs[i].Cursor = striped{job.Cursor.(workload.Application), unit.Bytes(config.Scale)}
	}
}

// scaleUp turns the counters of a scaled run into those of the whole job.
func scaleUp(c *model.Counters, scale int) {
	if scale > 1 {
		c.Scale = scale
		multiplyRates(c, scale)
	}
}
