package flow

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// A rank sends to all its peers at once. An all-to-all of thousands of ranks would have too many flows for that, so there
// each rank sends to a random sample of them, and draws another whenever it has done with one. The sample is its part of
// mostTransfers, and at least leastWindow and the ports of its chip.
const mostTransfers, leastWindow = 1 << 20, 32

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
	// waiting holds the messages that the window has no room for, and stream draws the next from them.
	waiting []workload.Message
	stream  random.Stream
}

type peer struct{ dst, transfer int32 }

// takeMessages sets a rank's messages on their way.
func (e *Engine) takeMessages(id int32) {
	s := &e.senders[id]
	j := s.job
	for m := j.application.Next(s.rank); m.Created != workload.Never; m = j.application.Next(s.rank) {
		j.Meter.Inject(m.Created)
		switch {
		case e.rates == nil && e.sleep == nil: // its whole course is known
			t := &e.transfers[s.peers[e.peerOf(id, m.Dst)].transfer]
			e.deliver(j, t, m, max(e.now, m.Created)+timeFor(j.onWire(m.Bytes), t.peak))
		case s.open >= mostIdle || len(s.waiting) > 0: // the window may have to choose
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
		drawn, last := random.Below(s.stream.Uint64(), int32(len(s.waiting))), len(s.waiting)-1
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

// peerOf returns the index of an endpoint among a rank's peers. If there is none, it adds an idle transfer.
func (e *Engine) peerOf(id, dst int32) int {
	s := &e.senders[id]
	for i, p := range s.peers {
		if p.dst == dst {
			return i
		}
	}
	if len(e.unused) == 0 {
		e.unused = append(e.unused, int32(len(e.transfers)))
		e.transfers = append(e.transfers, transfer{checkAt: workload.Never})
	}
	p := peer{dst, e.unused[len(e.unused)-1]}
	e.unused = e.unused[:len(e.unused)-1]
	t, f := &e.transfers[p.transfer], e.paths.Fabric
	t.sender, t.dst, t.in, t.out = id, dst, f.Injection(s.endpoint), f.Ejection(dst)
	t.direct = e.paths.between(s.endpoint, dst, e.paths.Detour == routing.Always)
	e.setPath(p.transfer, t.direct)
	s.peers = append(s.peers, p)
	e.trim(s)
	return len(s.peers) - 1
}

// trim ends a rank's oldest idle transfer if it has too many.
func (e *Engine) trim(s *sender) {
	if oldest := int(s.open); len(s.peers)-oldest > mostIdle {
		id := s.peers[oldest].transfer
		e.setPath(id, nil)
		e.unused, s.peers = append(e.unused, id), slices.Delete(s.peers, oldest, oldest+1)
	}
}

func (e *Engine) enqueue(id int32, m workload.Message) {
	s := &e.senders[id]
	i := e.peerOf(id, m.Dst)
	p := s.peers[i]
	t := &e.transfers[p.transfer]
	switch {
	case i < int(s.open):
		t.push(m)
		return
	case e.rates == nil: // no message waits for another
		s.peers = slices.Delete(s.peers, i, i+1)
	default:
		for ; i > int(s.open); i-- {
			s.peers[i] = s.peers[i-1]
		}
		s.peers[i] = p
		s.open++
	}
	t.message = m
	e.begin(p.transfer)
}

// rest makes a transfer the latest of its rank's idle ones.
func (e *Engine) rest(id int32) {
	t := &e.transfers[id]
	sender, p := t.sender, peer{t.dst, id}
	s := &e.senders[sender]
	if e.rates == nil {
		s.peers = append(s.peers, p)
	} else {
		s.open--
		s.peers[slices.Index(s.peers, p)] = s.peers[s.open]
		for i := int(s.open); i+1 < len(s.peers); i++ {
			s.peers[i] = s.peers[i+1]
		}
		s.peers[len(s.peers)-1] = p
	}
	e.trim(s)
	if len(s.waiting) > 0 {
		e.admit(sender)
	}
}
