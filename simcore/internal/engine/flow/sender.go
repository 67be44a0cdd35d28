package flow

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// A rank sends to all its peers at once. An all-to-all of thousands of ranks would have too many flows for that, so there
// each rank sends to a random sample of them, and draws another whenever it has done with one. The sample is its part of
// mostTransfers, and at least leastWindow and the ports of its chip.
const mostTransfers, leastWindow = 1 << 20, 32

// Where packets would be sprayed, a transfer is spread over all their paths. Beyond its part of mostWide such transfers at
// once, and at least leastWide, a rank gives each a single one of them, since so many even each other out.
const mostWide, leastWide = 1 << 14, 8

// mostIdle is how many transfers a rank keeps for its next messages.
const mostIdle = 6

// sender is one rank of an application.
type sender struct {
	job            *job
	rank, endpoint int32
	alarmAt        unit.Time
	// peers lists its open transfers, which take further messages for their peer, and then the idle ones, oldest first.
	peers        []peer
	open, window int32
	running      int32 // transfers; none is open unless messages leave in order
	// waiting holds the messages that the window has no room for, and stream draws the next from them.
	waiting []workload.Message
	stream  random.Stream
}

type peer struct{ dst, transfer int32 }

// takeMessages sets a rank's messages on their way.
func (e *Engine) takeMessages(id int32) {
	s := &e.senders[id]
	j := s.job
	for taken := 0; ; taken++ {
		m := j.application.Next(s.rank)
		if m.Created == unit.Never {
			break
		}
		j.Meter.Inject(m.Created)
		e.countTaken()
		switch {
		case !j.inOrder && e.sleep == nil: // its whole course is known
			i := e.peerOf(id, m.Dst, taken)
			t := &e.transfers[s.peers[i].transfer]
			e.deliver(j, t, m, max(e.now, m.Created)+timeFor(j.onWire(m.Bytes), t.peak))
			if t.narrow {
				e.drop(s, i)
			}
		case s.running >= mostIdle || len(s.waiting) > 0: // the window may have to choose
			s.waiting = append(s.waiting, m)
			e.buffered++
		default:
			e.enqueue(id, m)
			e.buffered++
		}
	}
	if len(s.waiting) > 0 {
		e.admit(id)
	}
}

// admit gives a rank's waiting messages to transfers, as far as its window allows.
func (e *Engine) admit(id int32) {
	s := &e.senders[id]
	for e.rates != nil && s.open < s.window && len(s.waiting) > int(s.window-s.open) {
		e.config.Chance.Note()
		drawn := random.Below(s.stream.Uint64(), int32(len(s.waiting)))
		last := len(s.waiting) - 1
		m := s.waiting[drawn]
		s.waiting[drawn], s.waiting = s.waiting[last], s.waiting[:last]
		e.enqueue(id, m)
	}
	if s.open < s.window {
		for _, m := range s.waiting {
			e.enqueue(id, m)
		}
		s.waiting = s.waiting[:0]
	}
}

// peerOf returns the index of an endpoint among a rank's peers. If there is none, it adds an idle transfer, which will run
// beside so many others.
func (e *Engine) peerOf(id, dst int32, beside int) int {
	s := &e.senders[id]
	for i, p := range s.peers {
		if p.dst == dst {
			return i
		}
	}
	if len(e.unused) == 0 {
		e.unused = append(e.unused, int32(len(e.transfers)))
		e.transfers = append(doubled(e.transfers), transfer{checkAt: unit.Never})
	}
	p := peer{dst, e.unused[len(e.unused)-1]}
	e.unused = e.unused[:len(e.unused)-1]
	t, f := &e.transfers[p.transfer], e.paths.Fabric
	t.sender, t.dst, t.in, t.out = id, dst, f.Injection(s.endpoint), f.Ejection(dst)
	t.narrow = beside >= max(leastWide, mostWide/len(s.job.Endpoint))
	t.direct = e.paths.find(request{src: s.endpoint, dst: dst, detour: e.paths.Detour == route.DetourAlways, narrow: t.narrow})
	e.setPath(p.transfer, t.direct)
	s.peers = append(s.peers, p)
	e.trim(s)
	return len(s.peers) - 1
}

// trim ends a rank's oldest idle transfer if it has too many.
func (e *Engine) trim(s *sender) {
	if len(s.peers)-int(s.open) > mostIdle {
		e.drop(s, int(s.open))
	}
}

func (e *Engine) drop(s *sender, index int) {
	id := s.peers[index].transfer
	e.setPath(id, nil)
	e.unused, s.peers = append(e.unused, id), slices.Delete(s.peers, index, index+1)
}

// doubled makes room in a full slice. On a million large items, the smaller steps of append take seconds.
func doubled[T any](items []T) []T {
	if len(items) < cap(items) {
		return items
	}
	return append(make([]T, 0, max(1, 2*len(items))), items...)
}

func (e *Engine) enqueue(id int32, m workload.Message) {
	s := &e.senders[id]
	i := e.peerOf(id, m.Dst, int(s.running))
	p := s.peers[i]
	t := &e.transfers[p.transfer]
	switch {
	case i < int(s.open):
		t.push(m)
		return
	case !s.job.inOrder: // no message waits for another
		s.peers = slices.Delete(s.peers, i, i+1)
	default:
		for ; i > int(s.open); i-- {
			s.peers[i] = s.peers[i-1]
		}
		s.peers[i] = p
		s.open++
	}
	s.running++
	t.message = m
	e.begin(p.transfer)
}

// rest makes a transfer the latest of its rank's idle ones. A narrow one ends, since the next message may run alone.
func (e *Engine) rest(id int32) {
	t := &e.transfers[id]
	sender, p := t.sender, peer{t.dst, id}
	s := &e.senders[sender]
	s.running--
	if !s.job.inOrder {
		s.peers = append(s.peers, p)
	} else {
		s.open--
		s.peers[slices.Index(s.peers, p)] = s.peers[s.open]
		for i := int(s.open); i+1 < len(s.peers); i++ {
			s.peers[i] = s.peers[i+1]
		}
		s.peers[len(s.peers)-1] = p
	}
	if t.narrow {
		e.drop(s, len(s.peers)-1)
	}
	e.trim(s)
	if len(s.waiting) > 0 {
		e.admit(sender)
	}
}
