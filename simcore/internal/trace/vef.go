package trace

import (
	"math"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// vefReader reads a VEF trace (Andújar and others, Cluster 2015). A record says how long after one earlier event of its
// task a message is sent or a collective is entered; there are no records of receives.
type vefReader struct {
	*lines
	trace *Trace
	tick  unit.Time
	// declared is what the header counts: messages, communicators, collectives and their records.
	declared [4]int64

	communicators map[int64]int32 // to an index of Groups
	members       map[member]bool
	sends         map[int64]place
	calls         map[int64]int32
	gathered      []vefCall
	entries       map[member]int32 // a task's operation in a call
	waits         []vefWait
	ops           int
}

// member is a task in a group or in a call.
type member struct{ of, task int32 }

// vefWait is the dependency of a record, which may be on a later one.
type vefWait struct {
	place
	kind int64
	id   int64
}

// The kinds of dependency. Adding 4 marks a record that another waits for, which changes no timing.
const (
	afterStart = iota
	afterSending
	afterReceiving
	afterCollective
)

func readVEF(l *lines) (*Trace, error) {
	v := vefReader{
		lines: l, tick: unit.Nanosecond, communicators: map[int64]int32{}, members: map[member]bool{},
		sends: map[int64]place{}, calls: map[int64]int32{}, entries: map[member]int32{},
	}
	l.next()
	v.header(strings.Fields(l.text))
	header := l.place
	var words []string
	for l.next() {
		switch words = appendWords(words[:0], l.text); words[0][0] {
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
	for i, found := range []int{len(v.sends), len(v.communicators), len(v.calls), len(v.entries)} {
		if int64(found) != v.declared[i] {
			return nil, header.Errorf("the header counts %d %s, but the file has %d", v.declared[i], nouns[i], found)
		}
	}
	if err := v.checkCalls(); err != nil {
		return nil, err
	}
	return v.trace, v.link()
}

func (v *vefReader) header(words []string) {
	if len(words) < 7 || len(words) > 8 || !strings.HasPrefix(strings.ToUpper(words[0]), "VEF") {
		v.failf("a VEF trace starts with 7 or 8 words, such as VEF3 4 100 1 2 8 0 1000, and not with %s", input.Quote(v.text))
		return
	}
	v.trace = &Trace{Ranks: make([]Rank, v.whole("the number of tasks", words[1], 1, maxRanks)), Groups: [][]int32{nil}}
	for r := range v.trace.Ranks {
		v.trace.Ranks[r].source = v.place.Source
	}
	for i := range v.declared {
		v.declared[i] = v.whole("a count of the header", words[2+i], 0, math.MaxInt64)
	}
	if max(v.declared[0], v.declared[3]) > MaxOps {
		v.failf("%w", errTooManyOps)
	}
	if len(words) == 8 {
		v.tick = unit.Time(v.whole("the clock, in picoseconds,", words[7], 1, int64(unit.Second)))
	}
}

func (v *vefReader) task(word string) int32 {
	return int32(v.whole("the task", word, 0, int64(len(v.trace.Ranks)-1)))
}

// name reads an id, with or without the letter that goes before it.
func (v *vefReader) name(what, word, letters string) int64 {
	return v.whole(what, strings.TrimLeft(word, letters), 0, math.MaxInt64)
}

func (v *vefReader) communicator(words []string) {
	id, group := v.name("the communicator", words[0], "Cc"), int32(len(v.trace.Groups))
	if _, known := v.communicators[id]; known || len(words) == 1 {
		v.failf("the communicator C%d is empty, or is listed twice", id)
	}
	var tasks []int32
	for _, word := range words[1:] {
		task := v.task(word)
		tasks, v.members[member{group, task}] = append(tasks, task), true
	}
	tasks, err := v.trace.checkMembers(tasks)
	if err != nil {
		v.failf("the communicator %w", err)
	}
	if len(v.members) > MaxOps {
		v.failf("the communicators have more than the limit of %d members", MaxOps)
	}
	v.communicators[id], v.trace.Groups = group, append(v.trace.Groups, tasks)
}

func (v *vefReader) message(words []string) {
	if len(words) != 7 {
		v.failf("a message has 7 words (id, source, destination, bytes, dependency, time, its id), and %s has %d", input.Quote(v.text), len(words))
		return
	}
	id, src, dst, bytes := v.name("the message's id", words[0], ""), v.task(words[1]), v.task(words[2]), v.bytes(words[3])
	if _, known := v.sends[id]; known {
		v.failf("two messages have the id %d", id)
	}
	send := v.record(src, Op{Kind: Send, Peer: dst, Bytes: bytes}, words[4:])
	receive := v.add(dst, Op{Kind: Receive, Peer: src, Bytes: bytes, Match: send})
	v.trace.Ranks[src].Ops[send].Match, v.sends[id] = receive, place{src, send}
}

func (v *vefReader) add(task int32, op Op, needs ...int32) int32 {
	if v.ops++; v.ops > MaxOps {
		v.failf("%w", errTooManyOps)
	}
	op.ID = v.id()
	return v.trace.Ranks[task].add(op, needs...)
}

// record adds an operation and the time before it, given the last three words of its record.
func (v *vefReader) record(task int32, op Op, words []string) int32 {
	kind, delay := v.whole("the kind of dependency", words[0], 0, 7)%4, v.time(words[1], v.tick)
	first := int32(len(v.trace.Ranks[task].Ops))
	if kind != afterStart {
		v.waits = append(v.waits, vefWait{place{task, first}, kind, v.name("the id of the dependency", words[2], "Gg")})
	}
	if delay == 0 {
		return v.add(task, op)
	}
	return v.add(task, op, v.add(task, Op{Kind: Delay, Time: delay}))
}

func (v *vefReader) link() error {
	for _, w := range v.waits {
		rank := &v.trace.Ranks[w.rank]
		if w.kind == afterCollective {
			call, known := v.calls[w.id]
			entry, entered := v.entries[member{call, w.rank}]
			if !known || !entered {
				return rank.errorf(w.op, "it waits for the collective G%d, of which task %d has no record", w.id, w.rank)
			}
			rank.setNeeds(w.op, entry)
			continue
		}
		at, known := v.sends[w.id]
		if !known {
			return rank.errorf(w.op, "it waits for message %d, which is not in the file", w.id)
		}
		verb := "send"
		if send := v.trace.Ranks[at.rank].Ops[at.op]; w.kind == afterReceiving {
			at, verb = place{send.Peer, send.Match}, "receive"
		}
		if at.rank != w.rank {
			return rank.errorf(w.op, "it waits for task %d to %s message %d, but task %d does that", w.rank, verb, w.id, at.rank)
		}
		rank.setNeeds(w.op, at.op)
	}
	for r := range v.trace.Ranks {
		if err := v.trace.Ranks[r].sort(); err != nil {
			return err
		}
	}
	return nil
}
