// Package workload turns a job into the messages that an engine carries.
package workload

import (
	"math"

	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Message is data that an endpoint wants sent.
type Message struct {
	// Created is when the message is ready to leave, and when its latency starts.
	Created unit.Time
	Dst     int32
	Bytes   int32
}

// Never is the creation time of a message that will not come.
const Never unit.Time = math.MaxInt64 / 2

// Cursor releases the messages of one run. An engine asks for an endpoint's next message only when the last
// has left, so a backlog at a source takes no memory.
type Cursor interface {
	// Next returns the endpoint's next message, in order of creation.
	Next(endpoint int32) Message
}

// Open is an immutable plan for sources that send at a rate, whatever the network does.
type Open struct {
	traffic.Demand
	Job traffic.Job
	// Rate is the job's load.
	Rate unit.Rate
}

// Gap returns the mean time between the packets of a rank that sends at the job's load, in picoseconds.
func (o *Open) Gap() float64 { return o.Job.Packet.Average() * o.Rate.PicosecondsPerByte() }
