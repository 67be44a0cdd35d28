package workload

import "github.com/netdse/netdse/simcore/unit"

// Outbox holds messages in order. Its zero value is empty.
type Outbox struct {
	messages []Message
	taken    int
}

// Put adds a message.
func (o *Outbox) Put(m Message) { o.messages = append(o.messages, m) }

// Take removes the oldest message. If there is none, it returns one that is created at unit.Never.
func (o *Outbox) Take() Message {
	if o.taken == len(o.messages) {
		return Message{Created: unit.Never}
	}
	m := o.messages[o.taken]
	o.taken++
	if o.taken == len(o.messages) {
		o.messages = o.messages[:0]
		o.taken = 0
	}
	return m
}
