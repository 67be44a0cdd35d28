// Package trace reads recorded workloads (Chakra, VEF, GOAL and layer tables) into one form: for each rank,
// operations that wait for each other, with every send paired with its receive and every collective with its peers.
package trace

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// The limits of a trace.
const (
	MaxOps       = 10_000_000 // of all ranks
	maxNeeds     = 200_000_000
	maxRanks     = 1 << 20
	maxFileBytes = 2 << 30  // also once it is decompressed
	maxRecord    = 64 << 20 // or line
	maxBytes     = 1 << 40  // of a message or a collective
	maxTime      = 10_000 * unit.Second
)

// Kind is what an operation does.
type Kind uint8

// The kinds of operation.
const (
	Mark    Kind = iota // ends at once
	Compute             // occupies one of the rank's processors
	Host                // occupies the processor that drives the rank's device
	Delay               // computes, whatever else the rank does
	Pause               // lets time pass
	Memory              // reads or writes remote memory
	Send
	Receive
	Collective
)

// Pattern is what a collective does.
type Pattern uint8

// The collectives.
const (
	AllReduce Pattern = iota
	AllGather
	ReduceScatter
	AllToAll
	Broadcast
	Reduce
	Gather
	Scatter
	Barrier
)

var patternNames = []string{"all-reduce", "all-gather", "reduce-scatter", "all-to-all", "broadcast", "reduce", "gather", "scatter", "barrier"}

func (p Pattern) String() string { return patternNames[p] }

// none is the Match of an operation without a partner, and the Peer or tag of a receive that takes any.
const none = -1

// Op is one operation of a rank.
type Op struct {
	// ID is the node's id in a Chakra trace, and otherwise the line.
	ID   uint64
	Time unit.Time
	// Bytes is a message, the data that a Compute or a Memory touches, or the rank's input to a collective.
	Bytes unit.Bytes
	Flops float64
	// Peer is the rank at the other end of a message, or a collective's root.
	Peer int32
	// Match is the index of a Send's Receive among the peer's operations, the index of a Receive's Send, or a
	// collective's index in Trace.Calls. It is negative for a message without a partner.
	Match int32

	Kind Kind
	// Processor tells apart those on which a rank computes.
	Processor uint8

	pattern  Pattern
	skips    uint8
	tag      int32 // of a message; a collective's group
	from, to int32 // its part of Rank.needs
}

// Rank is what one rank does. Of two operations that are ready for one processor, the earlier goes first.
type Rank struct {
	Ops []Op
	// Order lists the operations so that each follows those that it needs.
	Order []int32

	source string
	byNode bool // an ID is a node's
	needs  []int32
}

// Needs returns the operations that must end before the given one starts.
func (r *Rank) Needs(op int32) []int32 { return r.needs[r.Ops[op].from:r.Ops[op].to] }

// add appends an operation and returns its index.
func (r *Rank) add(op Op, needs ...int32) int32 {
	r.Ops = append(r.Ops, op)
	index := int32(len(r.Ops) - 1)
	r.setNeeds(index, needs...)
	return index
}

func (r *Rank) setNeeds(op int32, needs ...int32) {
	r.Ops[op].from = int32(len(r.needs))
	r.needs = append(r.needs, needs...)
	r.Ops[op].to = int32(len(r.needs))
}

// Where names an operation as its file does.
func (r *Rank) Where(op int32) string {
	if r.byNode {
		return fmt.Sprint("node ", r.Ops[op].ID)
	}
	return fmt.Sprint("line ", r.Ops[op].ID)
}

func (r *Rank) errorf(op int32, format string, args ...any) error {
	if r.byNode {
		return input.Place{Source: r.source}.Errorf("%s: %w", r.Where(op), fmt.Errorf(format, args...))
	}
	return input.Place{Source: r.source, Line: int(r.Ops[op].ID)}.Errorf(format, args...)
}

// Call is one collective, for all its members.
type Call struct {
	Pattern Pattern
	// Group is an index into Trace.Groups.
	Group int32
	// Root is a rank.
	Root int32
	// Bytes is a member's input: a shard in a gather or an all-gather, and otherwise the whole buffer.
	Bytes unit.Bytes
	// Skips has a bit for each logical dimension that takes no part.
	Skips uint8
}

// Trace is immutable once it has been read.
type Trace struct {
	Ranks []Rank
	// Replicated says that the one rank stands for any number.
	Replicated bool
	// Groups lists the members of each communicator. The first is nil, and stands for all ranks.
	Groups [][]int32
	Calls  []Call
	// Warnings says what was assumed or left out.
	Warnings []string
}

func (t *Trace) warnf(format string, args ...any) {
	t.Warnings = append(t.Warnings, fmt.Sprintf(format, args...))
}

// Count returns how many operations pass a test.
func (t *Trace) Count(test func(*Op) bool) (count int) {
	for r := range t.Ranks {
		for i := range t.Ranks[r].Ops {
			if test(&t.Ranks[r].Ops[i]) {
				count++
			}
		}
	}
	return count
}

func (t *Trace) size() (ops int) {
	for r := range t.Ranks {
		ops += len(t.Ranks[r].Ops)
	}
	return ops
}

// Digest identifies the work, whatever the names, the layout and the compression of the files.
func (t *Trace) Digest() string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	write := func(list []int32, numbers ...int64) {
		record := binary.AppendVarint(out.AvailableBuffer(), int64(len(list)))
		for _, n := range list {
			record = binary.AppendVarint(record, int64(n))
		}
		for _, n := range numbers {
			record = binary.AppendVarint(record, n)
		}
		_, _ = out.Write(record) // a hash takes everything
	}
	write(nil, int64(len(t.Ranks)), int64(len(t.Groups)), int64(len(t.Calls)))
	for r := range t.Ranks {
		rank := &t.Ranks[r]
		write(nil, int64(len(rank.Ops)))
		for i, op := range rank.Ops {
			write(rank.Needs(int32(i)), int64(op.Kind), int64(op.Processor), int64(op.Time), int64(op.Bytes),
				int64(math.Float64bits(op.Flops)), int64(op.Peer), int64(op.Match))
		}
	}
	for _, members := range t.Groups {
		write(members)
	}
	for _, call := range t.Calls {
		write(nil, int64(call.Pattern), int64(call.Group), int64(call.Root), int64(call.Bytes), int64(call.Skips))
	}
	_ = out.Flush()
	return hex.EncodeToString(hash.Sum(nil))
}

var errTooManyOps = fmt.Errorf("the trace has more than the limit of %d operations", MaxOps)

var errTooManyNeeds = fmt.Errorf("the trace has more than the limit of %d dependencies", maxNeeds)
