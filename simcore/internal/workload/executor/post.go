package executor

import (
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// envelope says which messages a Receive takes, or what a Send's message is.
type envelope struct{ from, to, tag, round int32 }

// A form is a set of wildcards.
const (
	anySource = 1 << iota
	anyTag
	forms = 4
)

func formOf(receive *program.Step) (form uint8) {
	if receive.Peer == program.Any && !receive.Relative {
		form |= anySource
	}
	if receive.Tag == program.Any {
		form |= anyTag
	}
	return form
}

// in returns the envelope of the Receives of one form that take a message.
func (e envelope) in(form uint8) envelope {
	if form&anySource != 0 {
		e.from = program.Any
	}
	if form&anyTag != 0 {
		e.tag = program.Any
	}
	return e
}

// post matches messages with Receives. A message that comes first waits under every form that its rank uses.
type post struct {
	// latest holds the last ticket of each channel that has messages on their way.
	latest            map[envelope]int32
	expected, waiting map[envelope]list
	entries           pool[entry]
	stamp             uint64
}

type list struct{ first, last int32 }

// entry is a Receive that misses some messages, or a message that no Receive has taken.
type entry struct {
	// stamp rises with time, and is the same in all entries of one message.
	stamp               uint64
	message             envelope
	step, missing, next int32
}

func newPost() post {
	return post{latest: map[envelope]int32{}, expected: map[envelope]list{}, waiting: map[envelope]list{}}
}

func (p *post) add(lists map[envelope]list, key envelope, e entry) {
	id, l := p.entries.take(), lists[key]
	e.stamp = p.stamp
	p.entries.items[id] = e
	if l.first == 0 {
		l.first = id
	} else {
		p.entries.items[l.last].next = id
	}
	lists[key] = list{l.first, id}
}

func (p *post) remove(lists map[envelope]list, key envelope, stamp uint64) {
	l, entries := lists[key], p.entries.items
	before, id := int32(0), l.first
	for entries[id].stamp != stamp {
		before = id
		id = entries[id].next
	}
	if before == 0 {
		l.first = entries[id].next
	} else {
		entries[before].next = entries[id].next
	}
	if l.last == id {
		l.last = before
	}
	p.entries.give(id)
	if l.first == 0 {
		delete(lists, key)
	} else {
		lists[key] = l
	}
}

func (c *Cursor) envelopeOf(r, send int32) envelope {
	state := &c.ranks[r]
	step := &state.program.Steps[send]
	return envelope{from: r, to: step.PeerOf(r, int32(len(c.ranks))), tag: step.Tag, round: state.round}
}

// send releases a Send's message. One from a rank to itself needs no network.
func (c *Cursor) send(r, index int32, now unit.Time) {
	if e := c.envelopeOf(r, index); e.to == r {
		c.match(e)
		c.end(r, index)
		return
	}
	c.release(r, release{at: now, index: index, end: 1})
}

// addressSend fills in the ticket of a Send's message, and puts it last in its channel.
func (c *Cursor) addressSend(id, r, index int32) (to int32, bytes unit.Bytes) {
	e := c.envelopeOf(r, index)
	ahead := c.post.latest[e]
	c.post.latest[e] = id
	if ahead != 0 {
		c.tickets.items[ahead].next = id
	}
	c.tickets.items[id] = ticket{envelope: e, step: index, rings: 1, overtaking: ahead != 0}
	return e.to, c.ranks[r].program.Steps[index].Bytes
}

// arrive matches a message, and those of its channel that it held up, unless it must itself wait for an earlier one.
func (c *Cursor) arrive(id int32) {
	t := &c.tickets.items[id]
	for t.arrived = true; t.arrived && !t.overtaking; {
		c.match(t.envelope)
		c.tickets.give(id)
		id = t.next
		if id == 0 {
			delete(c.post.latest, t.envelope)
			return
		}
		t = &c.tickets.items[id]
		t.overtaking = false
	}
}

// match gives a message to the Receive that began first, or keeps it for a later one.
func (c *Cursor) match(message envelope) {
	p, used := &c.post, c.ranks[message.to].wildcards
	var first *entry
	var key envelope
	for form := range uint8(forms) {
		if used>>form&1 == 0 {
			continue
		}
		if id := p.expected[message.in(form)].first; id != 0 && (first == nil || p.entries.items[id].stamp < first.stamp) {
			first, key = &p.entries.items[id], message.in(form)
		}
	}
	if first == nil {
		p.stamp++
		for form := range uint8(forms) {
			if used>>form&1 != 0 {
				p.add(p.waiting, message.in(form), entry{message: message})
			}
		}
	} else if first.missing--; first.missing == 0 {
		c.end(message.to, first.step)
		p.remove(p.expected, key, first.stamp)
	}
}

// expect begins a Receive, with the messages that have come already.
func (c *Cursor) expect(r, index int32) {
	p, state := &c.post, &c.ranks[r]
	step := &state.program.Steps[index]
	key := envelope{from: step.PeerOf(r, int32(len(c.ranks))), to: r, tag: step.Tag, round: state.round}
	for missing := max(1, step.Messages); missing > 0; missing-- {
		id := p.waiting[key].first
		if id == 0 {
			p.stamp++
			p.add(p.expected, key, entry{step: index, missing: missing})
			return
		}
		taken := p.entries.items[id]
		for form := range uint8(forms) {
			if state.wildcards>>form&1 != 0 {
				p.remove(p.waiting, taken.message.in(form), taken.stamp)
			}
		}
	}
	c.end(r, index)
}
