package collective

import (
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// halving scatters sums to partners at distances 1, 2, 4 and so on, handing over half of what is left each time, and
// gathers by the same steps in reverse. Among a power of two the partners are pairs; otherwise each member sends
// onward round the circle. An all-to-all is Bruck's: a block moves once for each bit of its distance.
type halving struct{}

func (halving) levels(p *Part) int32 { return levelsBelow(p.n) }

func (h halving) begin(p *Part) int32 {
	if p.op == program.AllReduce {
		return 2 * h.levels(p)
	}
	return h.levels(p)
}

func (halving) round(_ *Part, round int32) Round {
	return Round{Sends: 1, Awaits: 1, Mailbox: uint8(round), Flush: true, InStep: true}
}

func (h halving) message(p *Part, round, _ int32) Message {
	m := Message{Mailbox: uint8(round)}
	if p.op == program.AllGather || round >= h.levels(p) {
		distance := int32(1) << (p.Rounds - 1 - round)
		m.To = partnerOf(p.me, p.n, -distance, distance)
		m.Bytes = h.handed(p, m.To, distance)
		return m
	}
	distance := int32(1) << round
	m.To = partnerOf(p.me, p.n, distance, distance)
	m.Reduced = p.reduces()
	if p.op == program.AllToAll {
		// The blocks that move are those whose distance has this bit.
		moving := p.n/(2*distance)*distance + max(0, p.n%(2*distance)-distance)
		m.Bytes = unit.Bytes(moving)*p.base + unit.Bytes(int64(moving)*int64(p.extra)/int64(p.n))
	} else {
		m.Bytes = h.handed(p, p.me, distance)
	}
	return m
}

// partnerOf returns the member with which one of n exchanges data at a distance, which is onward round the circle or
// back.
func partnerOf(member, n, onward, distance int32) int32 {
	if n&(n-1) == 0 {
		return member ^ distance
	}
	return wrap(member+onward, n)
}

// handed returns the bytes that a member gives away at a distance: the blocks of those an odd multiple of it further
// on.
func (halving) handed(p *Part, member, distance int32) (bytes unit.Bytes) {
	if p.sizes != nil {
		for ahead := distance; ahead < p.n; ahead += 2 * distance {
			bytes += p.block(wrap(member+ahead, p.n))
		}
		return bytes
	}
	// below counts the odd multiples of the distance that are less than ahead, and larger the blocks with an extra byte.
	below := func(ahead int32) int32 { return (max(0, min(ahead, p.n)) + distance - 1) / (2 * distance) }
	larger := below(p.extra-member) + below(p.n-member+p.extra) - below(p.n-member)
	return unit.Bytes(below(p.n))*p.base + unit.Bytes(larger)
}
