package nic

import (
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/unit"
)

// CreditReturn returns the time that a credit takes over a link of some latency. In a run that is scaled down, a buffer stands for that many
// times its bytes, so the round trip that it has to cover is stretched to match.
func CreditReturn(link unit.Time, c measure.Config) unit.Time {
	sw := &c.Network.Switch
	roundTrip := 2*link + sw.Latency + sw.CreditDelay
	return link + sw.CreditDelay + unit.Time(max(0, c.Scale-1))*roundTrip
}
