package workload

import (
	"math"
	"math/rand/v2"

	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/unit"
)

type spacing uint8

const (
	poisson spacing = iota
	bernoulli
	periodic
	backlogged
)

// source draws from a stream that depends on its rank alone, so that every design is offered the same packets.
type source struct {
	stream random.Stream
	// clock counts only the time inside bursts, in picoseconds.
	clock unit.Time
	// scale is the mean gap in picoseconds, or for bernoulli arrivals what turns an exponential draw into slots.
	scale float64
	phase unit.Time
	rank  int32
}

type sources struct {
	plan      *Open
	spacing   spacing
	fixedSize int32
	sources   []source
	current   random.Stream
	shaper    *rand.Rand // draws from current
}

// Start returns the cursor for one run on a machine of the given size.
func (o *Open) Start(endpoints int, seed uint64) Cursor {
	s := &sources{plan: o, sources: make([]source, endpoints)}
	s.shaper = rand.New(&s.current)
	s.spacing = map[string]spacing{"bernoulli": bernoulli, "periodic": periodic}[o.Job.Arrivals]
	if o.Job.Load.Saturate {
		s.spacing = backlogged
	}
	if sizes := o.Job.Packet.Sizes; len(sizes) == 1 {
		s.fixedSize = int32(sizes[0])
	}
	gap := o.Gap() / o.Job.Burst.Peak()
	for i := range s.sources {
		s.sources[i].rank = -1
	}
	for rank, endpoint := range o.Endpoint {
		if share := o.Pattern.Sends(int32(rank)); share > 0 {
			s.sources[endpoint] = s.newSource(rank, seed, gap/share)
		}
	}
	return s
}

func (s *sources) newSource(rank int, seed uint64, gap float64) source {
	src := source{stream: random.New(seed, rank), scale: gap, rank: int32(rank)}
	job := &s.plan.Job
	if job.Burst != nil && job.Burst.Phase == "random" {
		src.phase = unit.Time(random.Fraction(src.stream.Uint64()) * float64(job.Burst.Period()))
	}
	switch s.spacing {
	case bernoulli:
		src.scale = -1 / math.Log1p(-min(1, float64(job.Slot)/gap))
		src.clock = -job.Slot
	case periodic:
		src.clock = -unit.Time(random.Fraction(src.stream.Uint64()) * min(gap, horizon))
	default:
	}
	return src
}

// horizon is a time, in picoseconds, that no run reaches and that is safe to add to.
const horizon = float64(Never / 2)

func (s *sources) Next(endpoint int32) Message {
	src := &s.sources[endpoint]
	if src.rank < 0 {
		return Message{Created: Never}
	}
	job := &s.plan.Job
	s.current = src.stream
	var gap float64
	switch s.spacing {
	case poisson:
		gap = math.Floor(s.shaper.ExpFloat64()*src.scale + 0.5)
	case bernoulli:
		gap = (math.Floor(s.shaper.ExpFloat64()*src.scale) + 1) * float64(job.Slot)
	case periodic:
		gap = math.Floor(src.scale + 0.5)
	case backlogged:
	}
	if gap > horizon {
		return Message{Created: Never}
	}
	src.clock += unit.Time(gap)
	m := Message{Created: src.clock, Bytes: s.fixedSize}
	if burst := job.Burst; burst != nil {
		if float64(src.clock)*burst.Peak() > horizon {
			return Message{Created: Never}
		}
		m.Created += src.clock/burst.Active*burst.Idle + src.phase
	}
	m.Dst = s.plan.Endpoint[s.plan.Pattern.Draw(src.rank, s.current.Uint64())]
	if m.Bytes == 0 {
		m.Bytes = int32(job.Packet.Draw(s.current.Uint64()))
	}
	src.stream = s.current
	return m
}
