package measure

import (
	"github.com/netdse/netdse/simcore/internal/qos"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Config is what an Engine simulates.
type Config struct {
	// Plan's fabric has its cables' rates and latencies.
	Plan    routing.Plan
	Network *model.Network
	// QoS is nil without traffic classes.
	QoS  *qos.Plan
	Jobs []Job
	Seed uint64
	// RouteLinks is the mean number of links on a route, those of its endpoints included.
	RouteLinks float64
	// PacketBytes is the mean size of a packet.
	PacketBytes float64
	// Memory limits the packets in flight.
	Memory unit.Bytes
	// Explain tells the meters what delayed each packet.
	Explain bool
}
