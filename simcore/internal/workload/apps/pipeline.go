package apps

import (
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// stage builds the steps of the ranks in one stage of a transformer's pipeline: a chain, from which sends and the
// gradients' all-reduces branch off. The operations and the messages are those of Megatron-LM, with its schedule of
// one forward and one backward pass in turn.
type stage struct {
	training      training
	index, layers int
	steps         program.Builder
	// last is the end of the chain.
	last int32
}

// The directions along the pipeline.
const earlier, later = -1, 1

func buildStage(t training, index int) (*program.Program, error) {
	laterStages := t.stages - 1 - index
	s := stage{training: t, index: index, layers: (t.layers + laterStages) / t.stages}
	s.last = s.steps.Add(program.Step{Kind: program.Join})
	ahead := min(laterStages, t.microBatches) // the forward passes that fill the pipeline
	for batch := range t.microBatches + ahead {
		if batch < t.microBatches {
			s.forward(batch)
		}
		if batch >= ahead {
			s.backward(batch - ahead)
		}
	}
	return s.steps.Build()
}

// then adds a step to the chain.
func (s *stage) then(step program.Step) { s.last = s.steps.Add(step, s.last) }

// branch adds a step that begins where the chain ends, and that the chain does not wait for.
func (s *stage) branch(step program.Step) { s.steps.Add(step, s.last) }

func (s *stage) forward(batch int) {
	s.exchange(program.Receive, earlier, batch)
	for range s.layers {
		s.block(s.training.attentionOps())
		s.block(s.training.perceptronOps())
	}
	s.exchange(program.Send, later, batch)
}

// backward takes twice the operations of forward. In the last micro-batch it hands over each bucket of gradients as
// soon as its layers are done.
func (s *stage) backward(batch int) {
	t := s.training
	buckets := min(t.buckets, s.layers)
	fullBuckets := func(layers int) int { return layers * buckets / s.layers }
	handed := 0
	s.exchange(program.Receive, later, batch)
	for done := 1; done <= s.layers; done++ {
		s.block(2 * t.perceptronOps())
		s.block(2 * t.attentionOps())
		if batch == t.microBatches-1 && fullBuckets(done) > fullBuckets(handed) {
			s.branch(allReduceIn(dataGroup, unit.Bytes((done-handed)*t.gradientBytes())))
			handed = done
		}
	}
	s.exchange(program.Send, earlier, batch)
}

// block shares half a layer's operations among the tensor group, which then sums its results.
func (s *stage) block(ops float64) {
	t := s.training
	s.then(program.Step{Kind: program.Compute, Ops: ops / float64(t.tensorRanks)})
	if t.tensorRanks > 1 {
		s.then(allReduceIn(tensorGroup, unit.Bytes(t.activationBytes())))
	}
}

func allReduceIn(group int32, bytes unit.Bytes) program.Step {
	return program.Step{Kind: program.Collective, Op: program.AllReduce, Group: group, Bytes: bytes}
}

// exchange sends a micro-batch's activations or their gradients to a neighbouring stage, or waits for them.
func (s *stage) exchange(kind program.Kind, direction, batch int) {
	t := s.training
	if other := s.index + direction; other < 0 || other == t.stages {
		return
	}
	step := program.Step{
		Kind: kind, Peer: int32(direction * t.ranksOfStage()), Relative: true,
		Tag: int32(batch), Bytes: unit.Bytes(t.activationBytes()),
	}
	if kind == program.Receive {
		s.then(step)
	} else {
		s.branch(step)
	}
}
