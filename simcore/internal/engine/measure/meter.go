package measure

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Meter counts one job's packets for an engine. Means are over the packets created in the window, so that slow ones are
// not missed; their intervals come from batches of deliveries.
type Meter struct {
	// Moving says that a message is getting somewhere, which an engine that delivers messages whole must tell.
	Moving bool

	from, to            unit.Time
	injected, delivered int64
	pieces              int64 // in the network, beyond one for each packet
	traversals          int64
	outstanding         int64 // created in the window, injected and not delivered
	window, batch       tally
}

type tally struct {
	packets, bytes, hops, latency float64
	parts                         model.LatencyParts // sums in picoseconds, without the queueing
	histogram                     histogram
}

// Delays is what one packet or message spent on each cause but queueing.
type Delays struct{ Wire, Switch, Serialisation, Wake unit.Time }

// Explain notes the delays of a packet that is being delivered.
func (m *Meter) Explain(created unit.Time, d Delays) {
	if created >= m.from && created < m.to {
		m.window.addParts(model.LatencyParts{Wire: float64(d.Wire), Switch: float64(d.Switch), Serialisation: float64(d.Serialisation), Wake: float64(d.Wake)})
	}
}

func (t *tally) addParts(more model.LatencyParts) {
	p := &t.parts
	p.Wire += more.Wire
	p.Switch += more.Switch
	p.Serialisation += more.Serialisation
	p.Wake += more.Wake
}

// meanParts returns parts that add up to the latency, or nil if no packet was explained. Where causes overlap, a wake-up
// gives way first, and then serialisation.
func (t *tally) meanParts(latency float64) *model.LatencyParts {
	if t.parts.Serialisation == 0 {
		return nil
	}
	per := t.packets * float64(unit.Nanosecond)
	p := &model.LatencyParts{Wire: t.parts.Wire / per, Switch: t.parts.Switch / per, Serialisation: t.parts.Serialisation / per}
	p.Serialisation = min(p.Serialisation, max(0, latency-p.Wire-p.Switch))
	waiting := max(0, latency-p.Wire-p.Switch-p.Serialisation)
	p.Wake = min(waiting, t.parts.Wake/per)
	p.Queueing = waiting - p.Wake
	return p
}

// Inject notes that a packet has left its source.
func (m *Meter) Inject(created unit.Time) {
	m.injected++
	if created >= m.from && created < m.to {
		m.outstanding++
	}
}

// Deliver notes that a packet's last byte arrives at the given time, after so many switches.
func (m *Meter) Deliver(created, at unit.Time, bytes, switches int32) {
	m.delivered++
	m.traversals += int64(switches)
	bucket := bucketOf(at - created)
	m.batch.add(at-created, bucket, bytes, switches)
	if created >= m.from && created < m.to {
		m.outstanding--
		m.window.add(at-created, bucket, bytes, switches)
	}
}

// DeliverMessage is Deliver for an engine that carries messages whole. Hops is the mean over the message's bytes.
func (m *Meter) DeliverMessage(created, at unit.Time, bytes unit.Bytes, hops float64) {
	m.Deliver(created, at, 0, 1)
	m.batch.bytes += float64(bytes)
	m.batch.hops += hops
	if created >= m.from && created < m.to {
		m.window.bytes += float64(bytes)
		m.window.hops += hops
	}
}

// DeliverFluid notes bytes of steady traffic that an engine carries without packets.
func (m *Meter) DeliverFluid(bytes float64) { m.batch.bytes += bytes }

// InjectPiece notes a piece of a cut packet other than the first to leave.
func (m *Meter) InjectPiece() { m.pieces++ }

// DeliverPiece notes a piece other than the last to arrive.
func (m *Meter) DeliverPiece(bytes, switches int32) {
	m.pieces--
	m.traversals += int64(switches)
	m.batch.bytes += float64(bytes)
}

func (t *tally) merge(other *tally) {
	t.packets += other.packets
	t.hops += other.hops
	t.latency += other.latency
	t.histogram.longest = max(t.histogram.longest, other.histogram.longest)
	t.addParts(other.parts)
	for bucket := range bucketOf(other.histogram.longest) + 1 {
		t.histogram.counts[bucket] += other.histogram.counts[bucket]
	}
}

func (t *tally) add(latency unit.Time, bucket int, bytes, switches int32) {
	t.packets++
	t.bytes += float64(bytes)
	t.hops += float64(max(0, switches-1))
	t.latency += float64(latency)
	t.histogram.counts[bucket]++
	t.histogram.longest = max(t.histogram.longest, latency)
}

// subBits makes a bucket at most 1/128 as wide as the latencies in it.
const subBits = 7

type histogram struct {
	longest unit.Time
	counts  [64 << subBits]uint32
}

func bucketOf(t unit.Time) int {
	shift := max(0, bits.Len64(uint64(t))-subBits-1)
	return (shift<<subBits + int(t>>shift)) & (64<<subBits - 1)
}

// p99 returns the latency that 99% of the packets do not exceed, in picoseconds.
func (t *tally) p99() float64 {
	above := t.packets / 100
	for bucket := bucketOf(t.histogram.longest); bucket >= 0; bucket-- {
		count := float64(t.histogram.counts[bucket])
		if count > above {
			shift := max(0, bucket>>subBits-1)
			low := float64((bucket - shift<<subBits) << shift)
			width := float64(int64(1) << shift)
			if low+width > float64(t.histogram.longest) {
				return float64(t.histogram.longest) // keeps a constant latency exact
			}
			return low + float64(width*(1-above/count))
		}
		above -= count
	}
	return 0
}
