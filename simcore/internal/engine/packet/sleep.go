package packet

import "github.com/netdse/netdse/simcore/unit"

// Activity implements cables.Outputs.
func (e *Engine) Activity(id int32) (freeAt, busy unit.Time, wanted bool) {
	l := &e.links[id]
	return l.freeAt, l.busy, l.waiting.first != none
}

// rouse is called when a packet wants a link that had no other waiting. If the link is not awake, it stays
// busy until it is. That packet may then wait in the transmitter, as in Ethernet, and rouse returns when it can
// start; otherwise it returns now.
func (e *Engine) rouse(id int32, now unit.Time) (start unit.Time) {
	l := &e.links[id]
	if now-l.freeAt <= e.Brief { // which spares fetching the partner
		return now
	}
	if partner := &e.links[e.Partners[id]]; l.waiting.first == none && partner.waiting.first == none {
		if awakeAt, slept := e.Rouse(id, now-max(l.freeAt, partner.freeAt), now); slept {
			l.freeAt = awakeAt
			partner.freeAt = awakeAt
			return awakeAt
		}
	}
	return now
}
