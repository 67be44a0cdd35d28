package executor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// The groups of a transformer's ranks, and the size of an activation or a gradient.
const (
	tensorGroup, dataGroup = 0, 1
	bytesPerValue          = 2
)

// training is one step of a transformer with every count resolved. The operations and the messages are those of
// Megatron-LM, with its schedule of one forward and one backward pass in turn.
type training struct {
	traffic.Transformer
	traffic.Parallelism
	// tokens is the number in a micro-batch.
	tokens float64
}

// transformer numbers its ranks with the tensor group fastest, then the data group, then the pipeline.
func transformer(job traffic.Job, ranks traffic.Ranks) (*program.Graph, error) {
	t, err := newTraining(job, ranks.Count)
	if err != nil {
		return nil, err
	}
	tensor := int32(t.TensorParallel)
	data := int32(t.DataParallel)
	g := &program.Graph{
		Groups:   []program.Group{tensorGroup: {Name: "tensor", Size: tensor, Stride: 1}, dataGroup: {Name: "data", Size: data, Stride: tensor}},
		Roofline: program.Roofline{Peak: t.TFLOPS * 1e12},
	}
	for index := range t.PipelineParallel {
		own, err := t.stage(index)
		if err != nil {
			return nil, err
		}
		g.Ranks = append(g.Ranks, slices.Repeat([]*program.Program{own}, int(tensor*data))...)
	}
	return g, nil
}

func newTraining(job traffic.Job, ranks int) (training, error) {
	const mostPasses = 1 << 19
	t := training{Transformer: job.Transformer, Parallelism: job.Parallelism}
	copySize := t.TensorParallel * t.PipelineParallel
	t.DataParallel = cmp.Or(t.DataParallel, max(1, ranks/copySize))
	t.Batch = cmp.Or(t.Batch, ranks)
	sequences := t.Batch / t.DataParallel
	for parts := t.PipelineParallel; t.MicroBatches == 0; parts-- {
		if sequences%parts == 0 {
			t.MicroBatches = parts
		}
	}
	t.tokens = float64(sequences/t.MicroBatches) * float64(t.Sequence)
	switch {
	case ranks%copySize != 0 || ranks/copySize != t.DataParallel:
		return t, fmt.Errorf("data_parallel %d, tensor_parallel %d and pipeline_parallel %d do not multiply out to the job's %d ranks",
			t.DataParallel, t.TensorParallel, t.PipelineParallel, ranks)
	case t.PipelineParallel > t.Layers:
		return t, fmt.Errorf("%d layers cannot fill the %d stages of pipeline_parallel", t.Layers, t.PipelineParallel)
	case t.Hidden%t.TensorParallel != 0:
		return t, fmt.Errorf("tensor_parallel, %d, does not divide the hidden size, %d", t.TensorParallel, t.Hidden)
	case t.Batch%(t.DataParallel*t.MicroBatches) != 0:
		return t, fmt.Errorf("a batch of %d sequences does not divide into data_parallel %d times micro_batches %d", t.Batch, t.DataParallel, t.MicroBatches)
	case t.Layers*t.MicroBatches > mostPasses:
		return t, fmt.Errorf("layers times micro_batches is %d, and the limit is %d", t.Layers*t.MicroBatches, mostPasses)
	case t.activationBytes() > largestBuffer:
		return t, fmt.Errorf("a micro-batch's activations take %.3g bytes, which is too many to count", t.activationBytes())
	}
	return t, nil
}

func (t training) activationBytes() float64 { return bytesPerValue * t.tokens * float64(t.Hidden) }

// stage builds the steps of one stage's ranks: a chain, from which sends and the gradients' all-reduces branch off.
type stage struct {
	training
	program.Builder
	index, layers int
	last          int32
}

func (t training) stage(index int) (*program.Program, error) {
	s := stage{training: t, index: index, layers: (t.Layers + t.PipelineParallel - 1 - index) / t.PipelineParallel}
	s.last = s.Add(program.Step{Kind: program.Join})
	ahead := min(t.PipelineParallel-1-index, t.MicroBatches)
	for batch := range t.MicroBatches + ahead {
		if batch < t.MicroBatches {
			s.forward(batch)
		}
		if batch >= ahead {
			s.backward(batch - ahead)
		}
	}
	return s.Build()
}

func (s *stage) then(step program.Step) { s.last = s.Add(step, s.last) }

func (s *stage) forward(batch int) {
	s.exchange(program.Receive, -1, batch)
	for range s.layers {
		s.block(s.attentionOps())
		s.block(s.perceptronOps())
	}
	s.exchange(program.Send, 1, batch)
}

// backward takes twice the operations of forward. In the last micro-batch it hands over each bucket of gradients as soon
// as its layers are done.
func (s *stage) backward(batch int) {
	const weights = 12 // of a layer, in squares of the hidden size
	s.exchange(program.Receive, 1, batch)
	buckets, handed := min(s.Buckets, s.layers), 0
	for done := 1; done <= s.layers; done++ {
		s.block(2 * s.perceptronOps())
		s.block(2 * s.attentionOps())
		if batch == s.MicroBatches-1 && done*buckets/s.layers > handed*buckets/s.layers {
			bytes := bytesPerValue * weights * (done - handed) * s.Hidden * (s.Hidden / s.TensorParallel)
			s.Add(program.Step{Kind: program.Collective, Op: program.AllReduce, Group: dataGroup, Bytes: unit.Bytes(bytes)}, s.last)
			handed = done
		}
	}
	s.exchange(program.Send, -1, batch)
}

func (t training) attentionOps() float64 {
	return 4 * t.tokens * float64(t.Hidden) * float64(2*t.Hidden+t.Sequence)
}

func (t training) perceptronOps() float64 {
	return 16 * t.tokens * float64(t.Hidden) * float64(t.Hidden)
}

// block shares half a layer's operations among the tensor group, which then sums its results.
func (s *stage) block(ops float64) {
	s.then(program.Step{Kind: program.Compute, Ops: ops / float64(s.TensorParallel)})
	if s.TensorParallel > 1 {
		s.then(program.Step{Kind: program.Collective, Op: program.AllReduce, Group: tensorGroup, Bytes: unit.Bytes(s.activationBytes())})
	}
}

// exchange sends a micro-batch's activations or their gradients to a neighbouring stage, or waits for them.
func (s *stage) exchange(kind program.Kind, direction, batch int) {
	if other := s.index + direction; other < 0 || other == s.PipelineParallel {
		return
	}
	peer := int32(direction * s.TensorParallel * s.DataParallel)
	step := program.Step{Kind: kind, Peer: peer, Relative: true, Tag: int32(batch), Bytes: unit.Bytes(s.activationBytes())}
	if kind == program.Receive {
		s.then(step)
	} else {
		s.Add(step, s.last)
	}
}
