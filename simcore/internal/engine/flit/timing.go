package flit

import (
	"cmp"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Size returns the size of a switch's flits.
func Size(sw model.Switch) unit.Bytes { return cmp.Or(sw.Flit, model.DefaultFlit) }

// Time returns the time of a flit on a link. It is rounded down, and a packet's tail makes up for that.
func Time(sw model.Switch, psPerByte float64) unit.Time {
	const roundingError = 1e-6
	return max(1, unit.Time(float64(float64(Size(sw))*psPerByte)+roundingError))
}

// faster returns a time at a speed-up, which is never 0.
func faster(t unit.Time, speedup float64) unit.Time { return max(1, unit.Time(float64(t)/speedup)) }

// Stall returns how long a lone packet waits for credits on a route, whose last link is an ejection link. After each
// buffer's worth of flits it waits out the longest of the credits' round trips. A buffer must hold a flit.
func Stall(sw model.Switch, f *fabric.Fabric, route []int32, bytes unit.Bytes) unit.Time {
	var roundTrip, slowest unit.Time
	for i, id := range route[1:] {
		in, out := f.Link(route[i]), f.Link(id)
		flitTime := Time(sw, min(in.Rate, out.Rate).PicosecondsPerByte())
		roundTrip = max(roundTrip, 2*in.Latency+max(0, sw.Latency-sw.Turnaround)+flitTime+sw.CreditDelay)
		slowest = max(slowest, flitTime)
	}
	buffer := sw.Buffer / Size(sw)
	return unit.Time((bytes-1)/Size(sw)/buffer) * max(0, roundTrip-unit.Time(buffer)*slowest)
}
