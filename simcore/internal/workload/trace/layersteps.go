package trace

import (
	"slices"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// stage builds the program that a table gives to the ranks of one stage of its pipeline, or else to all ranks.
// Computing waits for the collectives of activations and of their gradients, but not for those of weights.
type stage struct {
	table *table
	// groups holds the group of each scope; nil if every collective is among all ranks, however many they are.
	groups []program.Group
	// pieces is what table.pieces returns.
	pieces []int
	// toPrevious and toNext lead from a rank to its peers in the neighbouring stages; 0 if there is no such stage.
	toPrevious, toNext int32

	rank textRank
	// ready holds what the next computing waits for.
	ready []int32
	// embeddings holds the exchange of embeddings, or of their gradients, that is under way.
	embeddings []int32
}

func (s *stage) program() (*program.Program, error) {
	switch s.table.strategy.order {
	case onlyWeights:
		for _, l := range s.table.layers {
			s.exchange(l.line, l.weight)
		}
	case onlyForward:
		s.forward()
	case weightsFirst:
		s.forward()
		s.backward(s.weightsThenInputs)
	case inputsOverlapped:
		s.forward()
		s.backward(s.inputsBesideWeights)
	case inputsAwaited:
		s.forward()
		s.backward(s.inputsThenWeights)
	}
	programs, err := build(s.table.source, []*textRank{&s.rank})
	if err != nil {
		return nil, err
	}
	return programs[0], nil
}

// forward lets the exchange of embeddings overlap the layers below the top.
func (s *stage) forward() {
	top := s.table.top
	for i, l := range s.table.layers {
		if s.startsPiece(i) {
			s.receive(l.line, s.toPrevious)
		}
		if i == top {
			s.ready = append(s.ready, s.embeddings...)
		}
		s.compute(l.line, l.forward)
		if i == 0 && top > 0 {
			s.embeddings = s.exchangeActivations(l.line, l.forward)
		} else {
			s.ready = s.exchangeActivations(l.line, l.forward)
		}
		if s.endsPiece(i) {
			s.send(l.line, s.toNext)
		}
	}
}

func (s *stage) backward(gradients func(index int, l layer)) {
	for i, l := range slices.Backward(s.table.layers) {
		if s.endsPiece(i) {
			s.receive(l.line, s.toNext)
		}
		gradients(i, l)
		if s.startsPiece(i) {
			s.send(l.line, s.toPrevious)
		}
	}
}

func (s *stage) weightsThenInputs(index int, l layer) {
	if index == 0 {
		s.ready = append(s.ready, s.embeddings...)
	}
	s.compute(l.line, l.weight)
	s.exchange(l.line, l.weight)
	if index == 0 {
		return // the input needs no gradient
	}
	s.compute(l.line, l.input)
	s.ready = s.exchange(l.line, l.input)
	if index == s.table.top {
		first := s.table.layers[0]
		s.embeddings = s.exchange(first.line, first.input)
	}
}

func (s *stage) inputsBesideWeights(index int, l layer) {
	s.compute(l.line, l.input)
	var exchanged []int32
	if index > 0 {
		exchanged = s.exchangeActivations(l.line, l.input)
	}
	s.compute(l.line, l.weight)
	s.exchange(l.line, l.weight)
	s.ready = append(s.ready, exchanged...)
}

func (s *stage) inputsThenWeights(index int, l layer) {
	if _, recomputes := slices.BinarySearch(s.table.recomputers, index); recomputes {
		for _, again := range s.table.layers[s.table.checkpointBelow(index):index] {
			s.compute(again.line, again.forward)
			s.ready = s.exchange(again.line, again.forward)
		}
	}
	s.compute(l.line, l.input)
	s.ready = s.exchange(l.line, l.input)
	s.compute(l.line, l.weight)
	s.exchange(l.line, l.weight)
}

func (s *stage) compute(line int, p pass) {
	step := program.Step{Kind: program.Compute, Resource: device, Time: p.time}
	s.ready = []int32{s.rank.add(line, step, s.ready...)}
}

func (s *stage) exchangeActivations(line int, p pass) []int32 {
	p.communicates = p.communicates || s.table.strategy.converted
	return s.exchange(line, p)
}

// exchange begins the collective of a pass, if it has one, and returns what must end for its result to be there. Each
// group does one collective at a time, beside those of the other groups.
func (s *stage) exchange(line int, p pass) []int32 {
	if !p.communicates || s.groups != nil && s.groups[p.among].Size == 1 {
		return slices.Clone(s.ready)
	}
	step := program.Step{
		Kind: program.Collective, Op: p.op, Bytes: p.bytes,
		Group: int32(p.among), Resource: communication + uint16(p.among),
	}
	if p.op == program.AllGather && s.table.wholeGathers {
		members := unit.Bytes(s.groups[p.among].Size)
		step.Bytes = (p.bytes + members - 1) / members
	}
	return []int32{s.rank.add(line, step, s.ready...)}
}

func (s *stage) startsPiece(layer int) bool {
	i, found := slices.BinarySearch(s.pieces, layer)
	return found && i < len(s.pieces)-1
}

func (s *stage) endsPiece(layer int) bool {
	i, found := slices.BinarySearch(s.pieces, layer+1)
	return found && i > 0
}

func (s *stage) send(line int, offset int32) {
	if offset != 0 {
		step := program.Step{Kind: program.Send, Peer: offset, Relative: true, Bytes: s.table.stageBytes}
		s.rank.add(line, step, s.ready...)
	}
}

func (s *stage) receive(line int, offset int32) {
	if offset != 0 {
		step := program.Step{Kind: program.Receive, Peer: offset, Relative: true}
		s.ready = []int32{s.rank.add(line, step, s.ready...)}
	}
}
