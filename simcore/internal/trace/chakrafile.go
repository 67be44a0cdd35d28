package trace

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/netdse/netdse/internal/input"
)

// budget counts what the files of one trace hold together, as they are read side by side.
type budget struct{ ops, needs atomic.Int64 }

// chakraFile is the trace of one rank, before it is joined with the others.
type chakraFile struct {
	Rank
	// rank is negative if the file stands for all ranks.
	rank int32
	// groupNames holds the groups that its collectives name, by their tag; defined, those that it describes.
	groupNames names
	defined    groups

	edges         []uint64 // the ids that the operations need
	byData        bool     // the edges are data_deps, and not ctrl_deps
	streams       map[uint64]int32
	streamNames   names
	controls      int  // its ctrl_deps
	ignored       int  // those of them that are not obeyed
	fromTextTable bool // Chakra's text converter wrote it
}

// names numbers texts in the order in which they come.
type names struct {
	list  []string
	index map[string]int32
}

func (n *names) number(name string) int32 {
	index, known := n.index[name]
	if !known {
		if n.index == nil {
			n.index = map[string]int32{}
		}
		index = int32(len(n.list))
		n.index[name], n.list = index, append(n.list, name)
	}
	return index
}

// readChakra reads a run of records, each a length and a protobuf message.
func readChakra(r *bufio.Reader, source string, rank int32, spent *budget) (*chakraFile, error) {
	f := &chakraFile{Rank: Rank{source: source, byNode: true}, rank: rank, streams: map[uint64]int32{}}
	place := input.Place{Source: source}
	if head, _ := r.Peek(64); jsonStart().Match(head) {
		return nil, place.Errorf("this is JSON, and netdse reads Chakra traces in their protobuf form (.et), which chakra_converter writes")
	}
	var n node
	var record bytes.Buffer
	for count := 1; ; count++ {
		switch err := readRecord(r, &record); {
		case errors.Is(err, io.EOF) && count == 1:
			return nil, place.Errorf("the file is empty")
		case errors.Is(err, io.EOF):
			return f, f.link()
		case errors.Is(err, io.ErrUnexpectedEOF):
			return nil, place.Errorf("record %d is cut short: the file is incomplete, or no Chakra trace", count)
		case errors.Is(err, errLongRecord):
			return nil, place.Errorf("record %d %w", count, err)
		case err != nil:
			return nil, unreadable(place, err)
		case count == 1 && isHeader(record.Bytes()):
			continue
		}
		if err := n.decode(record.Bytes()); err != nil {
			return nil, place.Errorf("record %d: %w", count, err)
		}
		if err := f.addNode(&n, spent); err != nil {
			return nil, place.Errorf("record %d, node %d %s: %w", count, n.id, input.Quote(string(n.name)), err)
		}
	}
}

var jsonStart = input.Pattern(`^\x{FEFF}?\s*[{\[]\s*["{]\s*["\w][\w" :]{4}`)

var errLongRecord = fmt.Errorf("is longer than the limit of %d MiB: the file is damaged, or no Chakra trace", maxRecord>>20)

func readRecord(r *bufio.Reader, record *bytes.Buffer) error {
	length, err := binary.ReadUvarint(r)
	switch {
	case length > maxRecord:
		return errLongRecord
	case err != nil:
		return err
	}
	record.Reset()
	for left := int(length); left > 0; { // in parts, so that a false length costs no memory
		part, err := r.Peek(min(left, r.Size()))
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		} else if err != nil {
			return err
		}
		record.Write(part)
		_, _ = r.Discard(len(part)) // they are in the buffer
		left -= len(part)
	}
	return nil
}

var errSameID = errors.New("two nodes have this id")

func (f *chakraFile) addNode(n *node, spent *budget) error {
	op, err := f.operation(n)
	if err != nil {
		return err
	}
	if len(f.Ops) > 0 && f.Ops[len(f.Ops)-1].ID == n.id {
		return errSameID
	}
	// PyTorch's ctrl_deps are the call stack, and would close cycles; only old traces keep their order there.
	if len(n.data) > 0 && !f.byData {
		f.byData, f.edges = true, f.edges[:0]
		for i := range f.Ops {
			f.Ops[i].from, f.Ops[i].to = 0, 0
		}
	}
	needs := n.data
	if f.controls += len(n.control); !f.byData {
		needs = n.control
	}
	switch {
	case spent.ops.Add(1) > MaxOps:
		return errTooManyOps
	case spent.needs.Add(int64(len(needs))) > maxNeeds:
		return errTooManyNeeds
	}
	op.from = int32(len(f.edges))
	f.edges = append(f.edges, needs...)
	op.to = int32(len(f.edges))
	if len(f.Ops) == cap(f.Ops) {
		f.Ops = slices.Grow(f.Ops, len(f.Ops)) // append grows a long slice by only a quarter
	}
	f.Ops = append(f.Ops, op)
	if n.stream.given() && op.Kind != Host && op.Kind != Mark {
		f.streams[n.id] = f.streamNames.number(n.stream.text())
	}
	f.fromTextTable = f.fromTextTable || n.micros > 0 && bytes.HasPrefix(n.name, []byte("COMP_NODE_")) && bytes.HasSuffix(n.name, []byte("_BWD_WG"))
	return nil
}

// link puts the operations in the order of their ids, and turns the ids that they need into indices.
func (f *chakraFile) link() error {
	byID := func(a, b Op) int { return cmp.Compare(a.ID, b.ID) }
	if !slices.IsSortedFunc(f.Ops, byID) {
		slices.SortFunc(f.Ops, byID)
	}
	ids := make([]uint64, len(f.Ops))
	for i := range f.Ops {
		if ids[i] = f.Ops[i].ID; i > 0 && ids[i] == ids[i-1] {
			return f.errorf(int32(i), "%w", errSameID)
		}
	}
	if f.byData {
		f.ignored = f.controls
	}
	f.needs = make([]int32, 0, len(f.edges))
	for i := range f.Ops {
		op, from := &f.Ops[i], len(f.needs)
		for _, id := range f.edges[op.from:op.to] {
			switch index, found := indexOf(ids, id); {
			case found:
				f.needs = append(f.needs, int32(index))
			case f.byData:
				return f.errorf(int32(i), "its data_deps name node %d, which is not in the file", id)
			default:
				f.ignored++
			}
		}
		op.from, op.to = int32(from), int32(len(f.needs))
	}
	f.edges = nil
	if err := f.sort(); err != nil {
		return err
	}
	f.keepStreamOrder()
	return nil
}

// indexOf finds an id among sorted ones, at once if they have no gaps.
func indexOf(ids []uint64, id uint64) (int, bool) {
	if guess := id - ids[0]; guess < uint64(len(ids)) && ids[guess] == id {
		return int(guess), true
	}
	return slices.BinarySearch(ids, id)
}

// keepStreamOrder makes each kernel wait for the one before it in its stream. In a linked PyTorch trace it waits only
// for its launch.
func (f *chakraFile) keepStreamOrder() {
	if len(f.streams) == 0 {
		return
	}
	last := slices.Repeat([]int32{none}, len(f.streamNames.list))
	for _, i := range f.Order {
		stream, found := f.streams[f.Ops[i].ID]
		if !found {
			continue
		}
		if before := last[stream]; before != none && !slices.Contains(f.Needs(i), before) {
			f.setNeeds(i, append(slices.Clip(f.Needs(i)), before)...)
		}
		last[stream] = i
	}
	f.streams = nil
}
