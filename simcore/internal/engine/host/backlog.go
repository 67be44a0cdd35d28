package host

import (
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/traffic"
)

// Backlog returns the cursor of a saturating job's traffic that leaves the hosts, and the pattern of the ranks that
// have none. A rank keeps to its pattern, so the fabric sets the pace of what it sends inside its host too. That is
// told to the job's meter as the rest leaves, up to the given multiple of it, which is what the host's links can carry.
func Backlog(outward engine.Job, inward traffic.Pattern, most float64) (workload.Cursor, traffic.Pattern) {
	b := &backlog{Cursor: outward.Cursor, meter: outward.Meter, inside: make([]float64, len(outward.Endpoint))}
	for rank := range int32(len(b.inside)) {
		if leaving := outward.Pattern.Sends(rank); leaving > 0 {
			b.inside[rank] = min(most, inward.Sends(rank)/leaving)
		}
	}
	return b, localOnly{Pattern: inward, outward: outward.Pattern}
}

// backlog is a cursor that meters what stays inside the host along with each message that leaves it.
type backlog struct {
	workload.Cursor
	meter *engine.Meter
	// inside holds, by rank, the bytes that stay in the host for each that leaves it.
	inside []float64
}

func (b *backlog) Next(rank int32) workload.Message {
	m := b.Cursor.Next(rank)
	b.meter.DeliverFluid(float64(m.Bytes) * b.inside[rank])
	return m
}

// localOnly is the traffic inside hosts of the ranks that send nothing out of theirs.
type localOnly struct {
	traffic.Pattern
	outward traffic.Pattern
}

func (s localOnly) Sends(src int32) float64 {
	if s.outward.Sends(src) > 0 {
		return 0
	}
	return s.Pattern.Sends(src)
}
