package collective

import "github.com/netdse/netdse/simcore/program"

// direct sends a block straight to every other member, starting with the next; an all-reduce does so twice. It first
// sends to a window of them, and then to one more for each message that arrives.
type direct struct{}

// passRounds returns the rounds in which a member reaches all others.
func (direct) passRounds(p *Part) int32 { return p.n - p.window }

func (d direct) begin(p *Part) int32 {
	if p.op == program.AllReduce {
		return 2 * d.passRounds(p)
	}
	return d.passRounds(p)
}

// split returns the pass that a round belongs to, and its number within that pass.
func (d direct) split(p *Part, round int32) (pass uint8, within int32) {
	if rounds := d.passRounds(p); round >= rounds {
		return 1, round - rounds
	}
	return 0, round
}

func (d direct) round(p *Part, round int32) Round {
	pass, within := d.split(p, round)
	r := Round{Sends: 1, Awaits: 1, Mailbox: pass, Flush: p.window == 1, InStep: true}
	if within == 0 {
		r.Sends = p.window
	}
	if within == d.passRounds(p)-1 {
		r.Awaits = p.window
	}
	return r
}

func (d direct) message(p *Part, round, nth int32) Message {
	pass, within := d.split(p, round)
	if within > 0 {
		nth = p.window + within - 1
	}
	peer := wrap(p.me+1+nth, p.n)
	if pass == 1 || p.op == program.AllGather {
		return Message{To: peer, Bytes: p.block(p.me), Mailbox: pass}
	}
	return Message{To: peer, Bytes: p.block(peer), Reduced: p.reduces()}
}
