package trace

import (
	"math"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// vefReader reads a VEF trace. A record says how long after one earlier event of its task a message is sent or a
// collective is entered; there are no records of receives.
type vefReader struct {
	in    *lines
	graph program.Graph
	ranks []*textRank
	steps int
	tick  unit.Time
	// declared is what the header counts: messages, communicators, collectives and their records.
	declared [4]int64

	messages []vefMessage
	// displaced finds the messages whose id is not their index, which is the exception.
	displaced   map[int64]int32
	waits       []vefWait
	collectives vefCalls
}

// vefMessage holds the steps of a message at its two tasks.
type vefMessage struct {
	id                      int64
	src, send, dst, receive int32
}

// vefWait is the dependency of a record, which may be on a later one.
type vefWait struct {
	task, step int32
	kind, id   int64
}

// The kinds of dependency. Adding 4 marks a record that another waits for, which changes no timing.
const (
	afterStart = iota
	afterSending
	afterReceiving
	afterCollective
)

func readVEF(l *lines) (*Trace, error) {
	v := vefReader{in: l, tick: unit.Nanosecond, displaced: map[int64]int32{}, collectives: newVEFCalls()}
	l.next()
	v.header(strings.Fields(l.text))
	header := l.place
	var words []string
	for l.next() {
		words = appendWords(words[:0], l.text)
		switch words[0][0] {
		case 'C', 'c':
			v.communicator(words)
		case 'G', 'g':
			v.collective(words)
		default:
			v.message(words)
		}
	}
	if l.err != nil {
		return nil, l.err
	}
	nouns := []string{"point-to-point messages", "communicators", "collectives", "records of collectives"}
	c := &v.collectives
	for i, found := range []int{len(v.messages), len(c.communicators), len(c.calls), len(c.entries)} {
		if int64(found) != v.declared[i] {
			return nil, header.Errorf("the header counts %d %s, but the file has %d", v.declared[i], nouns[i], found)
		}
	}
	v.completeCalls()
	v.link()
	if l.err != nil {
		return nil, l.err
	}
	var err error
	v.graph.Ranks, err = build(header.Source, v.ranks)
	return &Trace{Graph: v.graph}, err
}

func (v *vefReader) header(words []string) {
	if len(words) < 7 || len(words) > 8 || !strings.HasPrefix(strings.ToUpper(words[0]), "VEF") {
		v.in.failf("a VEF trace starts with 7 or 8 words, such as VEF3 4 100 1 2 8 0 1000, and not with %s",
			input.Quote(v.in.text))
		return
	}
	v.ranks = make([]*textRank, v.in.whole("the number of tasks", words[1], 1, maxRanks))
	for i := range v.declared {
		v.declared[i] = v.in.whole("a count of the header", words[2+i], 0, math.MaxInt64)
	}
	if v.declared[0] > maxSteps/2 || v.declared[3] > maxSteps { // a message is a send and a receive
		v.in.failf("%w", errTooManySteps)
	}
	if len(words) == 8 {
		v.tick = unit.Time(v.in.whole("the clock, in picoseconds,", words[7], 1, int64(unit.Second)))
	}
}

func (v *vefReader) task(word string) int32 {
	return int32(v.in.whole("the task", word, 0, int64(len(v.ranks)-1)))
}

// name reads an id, with or without the letter that goes before it.
func (v *vefReader) name(what, word, letters string) int64 {
	return v.in.whole(what, strings.TrimLeft(word, letters), 0, math.MaxInt64)
}

func (v *vefReader) message(words []string) {
	if len(words) != 7 {
		v.in.failf("a message has 7 words (id, source, destination, bytes, dependency, time, its id), and %s has %d",
			input.Quote(v.in.text), len(words))
		return
	}
	id := v.name("the message's id", words[0], "")
	tag := int32(len(v.messages))
	if _, known := v.find(id); known {
		v.in.failf("two messages have the id %d", id)
	}
	m := vefMessage{id: id, src: v.task(words[1]), dst: v.task(words[2])}
	send := program.Step{Kind: program.Send, Peer: m.dst, Tag: tag, Bytes: v.in.bytes(words[3])}
	m.send = v.record(m.src, send, words[4:])
	m.receive = v.add(m.dst, program.Step{Kind: program.Receive, Peer: m.src, Tag: tag})
	v.messages = append(grown(v.messages), m)
	if id != int64(tag) {
		v.displaced[id] = tag
	}
}

func (v *vefReader) find(id int64) (m vefMessage, found bool) {
	if id < int64(len(v.messages)) && v.messages[id].id == id {
		return v.messages[id], true
	}
	if index, found := v.displaced[id]; found {
		return v.messages[index], true
	}
	return m, false
}

func (v *vefReader) add(task int32, step program.Step, after ...int32) int32 {
	v.steps++
	if v.steps > maxSteps {
		v.in.failf("%w", errTooManySteps)
	}
	if v.ranks[task] == nil {
		v.ranks[task] = new(textRank)
	}
	return v.ranks[task].add(v.in.place.Line, step, after...)
}

// record adds a step and the time before it, given the last three words of its record.
func (v *vefReader) record(task int32, step program.Step, words []string) int32 {
	kind := v.in.whole("the kind of dependency", words[0], 0, 7) % 4
	before := program.Step{Kind: program.Compute, Time: v.in.time(words[1], v.tick)}
	if kind == afterStart {
		before.Kind = program.Until
	}
	var first, last int32
	if before.Time == 0 {
		first = v.add(task, step)
		last = first
	} else {
		first = v.add(task, before)
		last = v.add(task, step, first)
	}
	if kind != afterStart {
		id := v.name("the id of the dependency", words[2], "Gg")
		v.waits = append(grown(v.waits), vefWait{task: task, step: first, kind: kind, id: id})
	}
	return last
}

// link makes each record wait for the event that it names.
func (v *vefReader) link() {
	for _, w := range v.waits {
		rank := v.ranks[w.task]
		v.in.place.Line = int(rank.lines[w.step])
		if w.kind == afterCollective {
			rank.builder.After(w.step, v.awaitedCollective(w))
		} else {
			rank.builder.After(w.step, v.awaitedMessage(w))
		}
	}
}

// awaitedCollective returns the step with which a record's task enters the collective that the record waits for.
func (v *vefReader) awaitedCollective(w vefWait) int32 {
	step, entered := v.collectives.entries[vefEntry{call: w.id, task: w.task}]
	if !entered {
		v.in.failf("it waits for the collective G%d, of which task %d has no record", w.id, w.task)
	}
	return step
}

// awaitedMessage returns the step with which a record's task sends or receives the message that the record waits for.
func (v *vefReader) awaitedMessage(w vefWait) int32 {
	m, known := v.find(w.id)
	if !known {
		v.in.failf("it waits for message %d, which is not in the file", w.id)
	}
	checkTask := func(verb string, task int32) {
		if task != w.task {
			v.in.failf("it waits for task %d to %s message %d, but task %d does that", w.task, verb, w.id, task)
		}
	}
	if w.kind == afterReceiving {
		checkTask("receive", m.dst)
		return m.receive
	}
	checkTask("send", m.src)
	return m.send
}
