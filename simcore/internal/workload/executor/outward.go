package executor

import "math"

// Outward describes the messages of a job that the fabric carries, in all rounds.
type Outward struct {
	Messages, Bytes float64
	// Nine tenths of the bytes are in messages of at least Message bytes, and in bursts of at least Burst. A burst is what a rank
	// sends to all its peers before it waits for any.
	Message, Burst float64
	// AtOnce is the most peers to which a collective sends at a time.
	AtOnce int32
}

// outward adds up the messages of one round.
type outward struct {
	messages, bytes    float64
	byMessage, byBurst histogram
	atOnce             int32
}

// histogram holds bytes by a size, in steps of a factor of two.
type histogram [64]float64

func (h *histogram) add(size, bytes float64) { h[max(0, min(math.Ilogb(size), len(h)-1))] += bytes }

// exceededBy returns a size that so many of the bytes reach.
func (h *histogram) exceededBy(bytes float64) float64 {
	step := len(h) - 1
	for ; step > 0 && h[step] < bytes; step-- {
		bytes -= h[step]
	}
	return math.Ldexp(1, step)
}

func (o *outward) add(messages, bytes float64, atOnce int32) {
	o.messages += messages
	o.bytes += bytes
	o.atOnce = max(o.atOnce, atOnce)
	o.byMessage.add(bytes/messages, bytes)
	o.byBurst.add(bytes/messages*float64(atOnce), bytes)
}

// Outward returns what the job sends through the fabric.
func (g *Graph) Outward() Outward {
	const most = 0.9
	o, rounds := &g.outward, float64(g.rounds)
	return Outward{
		Messages: o.messages * rounds, Bytes: o.bytes * rounds, AtOnce: o.atOnce,
		Message: o.byMessage.exceededBy(most * o.bytes), Burst: o.byBurst.exceededBy(most * o.bytes),
	}
}

// leavesHost reports whether the fabric carries what one rank sends to another.
func (g *Graph) leavesHost(from, to int32) bool {
	m := &g.machine
	return !m.HostsApart || m.Places[from]/m.Site.XPUs != m.Places[to]/m.Site.XPUs
}
