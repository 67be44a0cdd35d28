package queueing

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/model"
)

// Scheduler is how a port shares its link among classes. The zero value has one class.
type Scheduler struct {
	// Bytes and Turns are what each class has in one round, if all are backlogged.
	Bytes, Turns []float64
	// Strict says that a class goes before all later ones.
	Strict bool
}

const creditBytes = 64

// NewScheduler describes a resolved qos section. The table is the one that was built for it, and packets holds the weights
// of a Simple Bandwidth Table; either may be nil.
func NewScheduler(q *model.QoS, table []model.Entry, packets []int32, jobs []Job) Scheduler {
	s := Scheduler{Bytes: make([]float64, len(q.Classes)), Turns: make([]float64, len(q.Classes)), Strict: q.Scheduler == model.Priority}
	pieces := make([]float64, len(q.Classes))
	for _, job := range jobs {
		pieces[job.Class] = max(pieces[job.Class], job.Piece)
	}
	low := slices.Concat(table, q.Table, q.Low)
	for class, piece := range pieces {
		switch {
		case packets != nil:
			s.Bytes[class], s.Turns[class] = float64(packets[class])*piece, 1
		case len(low)+len(q.High) == 0:
			s.Bytes[class], s.Turns[class] = piece, 1
		}
	}
	overruns := q.Scheduler == model.VLArb
	lowBytes := s.addTable(q, low, pieces, overruns, 1)
	if len(q.High) == 0 {
		return s
	}
	// The high table sends up to its limit for each packet of the low one.
	const limitBytes, unlimited, endless = 4096, 255, 1 << 30
	limit := max(float64(q.HighLimit*limitBytes), slices.Max(pieces))
	lowPackets := 0.0
	if q.HighLimit == unlimited {
		limit = endless
	}
	for class, piece := range pieces {
		lowPackets += s.Bytes[class] / max(piece, 1)
	}
	rounds := 1.0
	if highBytes := s.addTable(q, q.High, pieces, true, 0); lowBytes > 0 && highBytes > 0 {
		rounds = lowPackets * limit / highBytes
	}
	s.addTable(q, q.High, pieces, true, rounds)
	return s
}

// addTable adds so many rounds of a table, and returns the bytes of one.
func (s Scheduler) addTable(q *model.QoS, table []model.Entry, pieces []float64, overruns bool, rounds float64) (total float64) {
	for _, entry := range table {
		class := slices.IndexFunc(q.Classes, func(c model.Class) bool { return c.Name == entry.Class })
		if class < 0 {
			class, _ = q.Find(entry.Class) // Validate has found it
		}
		bytes := float64(entry.Weight * creditBytes)
		piece := pieces[class]
		if bytes == 0 || piece == 0 {
			continue
		}
		if overruns {
			bytes = math.Ceil(bytes/piece) * piece
		}
		total += bytes
		s.Bytes[class] += float64(rounds * bytes)
		s.Turns[class] += float64(rounds * min(1, bytes/piece))
	}
	return total
}

func (s *Scheduler) classes() int { return max(1, len(s.Bytes)) }

func (s *Scheduler) weight(class int) float64 {
	const step = -9 // in powers of ten, of which 32 still fit a float
	switch {
	case len(s.Bytes) == 0:
		return 1
	case s.Strict:
		return math.Pow10(step * class)
	}
	return s.Bytes[class]
}
