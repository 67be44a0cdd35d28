package queueing

import (
	"cmp"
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

// NewScheduler describes a resolved qos section. The table is the one that was built for it, and packets holds the
// weights of a Simple Bandwidth Table; either may be nil.
func NewScheduler(q *model.QoS, table []model.Entry, packets []int32, jobs []Job) Scheduler {
	s := Scheduler{Bytes: make([]float64, len(q.Classes)), Turns: make([]float64, len(q.Classes))}
	pieces := make([]float64, len(q.Classes)) // by class: the size of its packets
	for _, job := range jobs {
		pieces[job.Class] = max(pieces[job.Class], job.Piece)
	}
	low := slices.Concat(table, q.Table, q.Low)
	switch cmp.Or(q.Scheduler, model.RoundRobin) {
	case model.RoundRobin, model.Priority:
		s.Strict = q.Scheduler == model.Priority
		for class, piece := range pieces {
			s.Bytes[class] = piece
			s.Turns[class] = 1
		}
	case model.SBT:
		for class, piece := range pieces {
			s.Bytes[class] = float64(packets[class]) * piece
			s.Turns[class] = 1
		}
	case model.DTable:
		s.addTable(q, low, pieces, false, 1)
	case model.VLArb:
		s.addLaneTables(q, low, pieces)
	default:
		panic("queueing: no formula for the scheduler " + q.Scheduler)
	}
	return s
}

// addLaneTables adds one round of InfiniBand's low table, and what the high table sends meanwhile: up to its limit for
// each packet of the low one.
func (s Scheduler) addLaneTables(q *model.QoS, low []model.Entry, pieces []float64) {
	const limitBytes, unlimited, endless = 4096, 255, 1 << 30
	lowBytes := s.addTable(q, low, pieces, true, 1)
	limit := max(float64(q.HighLimit*limitBytes), slices.Max(pieces))
	if q.HighLimit == unlimited {
		limit = endless
	}
	var lowPackets float64
	for class, piece := range pieces {
		lowPackets += s.Bytes[class] / max(piece, 1)
	}
	highBytes := s.addTable(q, q.High, pieces, true, 0)
	rounds := 1.0
	if lowBytes > 0 && highBytes > 0 {
		rounds = lowPackets * limit / highBytes
	}
	s.addTable(q, q.High, pieces, true, rounds)
}

// addTable adds so many rounds of a table, and returns the bytes of one. With overrun, an entry sends whole packets
// until its weight is spent.
func (s Scheduler) addTable(q *model.QoS, table []model.Entry, pieces []float64, overrun bool, rounds float64) float64 {
	var total float64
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
		if overrun {
			bytes = math.Ceil(bytes/piece) * piece
		}
		total += bytes
		s.Bytes[class] += float64(rounds * bytes)
		s.Turns[class] += float64(rounds * min(1, bytes/piece))
	}
	return total
}

func (s *Scheduler) classes() int { return max(1, len(s.Bytes)) }

// weight returns how fast a class's rate rises while a link is shared out.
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
