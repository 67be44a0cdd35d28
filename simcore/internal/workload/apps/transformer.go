package apps

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
)

var transformer = program.App{
	Name: "transformer",
	Help: "one training step of a transformer, with tensor, pipeline and data parallelism",
	Params: []param.Decl{
		{Name: "layers", Default: param.Int(24), Min: 1, Max: 4096, Help: "a transformer's layers"},
		{Name: "hidden", Default: param.Int(2048), Min: 1, Max: 1 << 18, Help: "a transformer's hidden size"},
		{
			Name: "sequence", Default: param.Int(2048), Min: 1, Max: 1 << 24,
			Help: "the tokens in one of a transformer's sequences",
		},
		{
			Name: "batch", Min: 1, Max: 1 << 24,
			Help: "the sequences in one step, over all ranks; by default one for each rank",
		},
		{
			Name: program.SpeedKey, Kind: param.FloatKind, Default: param.Float(400), Min: 0.001, Max: 1e9,
			Help: "the TFLOP/s that one rank sustains on a transformer; " +
				"the default is that of an h100, and follows host.accelerator",
		},
	},
	Choices: []param.Decl{
		{
			Name: "data_parallel", Min: 1, Max: program.MostRanks,
			Help: "the copies of a transformer; by default as many as the ranks allow",
		},
		{
			Name: "tensor_parallel", Default: param.Int(1), Min: 1, Max: program.MostRanks,
			Help: "the ranks that share each of a transformer's layers",
		},
		{
			Name: "pipeline_parallel", Default: param.Int(1), Min: 1, Max: 4096,
			Help: "the stages among which a transformer's layers are divided",
		},
		{
			Name: "micro_batches", Min: 1, Max: 4096,
			Help: "the parts in which a copy's sequences pass through the pipeline; " +
				"by default up to one for each stage",
		},
		{
			Name: "buckets", Default: param.Int(1), Min: 1, Max: 4096,
			Help: "the all-reduces of a stage's gradients; all but the last overlap with computing",
		},
	},
	Reads:          program.Reads{Algorithms: true},
	Defaults:       program.Defaults{Repeat: 1},
	HasCollectives: true,
	Complete:       completeTransformer,
	Build:          buildTransformer,
}

func completeTransformer(ranks int, values param.Values) param.Values {
	stages := values.Int("pipeline_parallel")
	if !values.Has("data_parallel") {
		copies := max(1, ranks/(values.Int("tensor_parallel")*stages))
		values = values.With("data_parallel", param.Int(copies))
	}
	if !values.Has("batch") {
		values = values.With("batch", param.Int(ranks))
	}
	if !values.Has("micro_batches") {
		sequences := values.Int("batch") / values.Int("data_parallel")
		parts := stages
		for sequences%parts != 0 {
			parts--
		}
		values = values.With("micro_batches", param.Int(parts))
	}
	return values
}

// The groups of a transformer's ranks.
const (
	tensorGroup = iota
	dataGroup
)

// buildTransformer numbers the ranks with the tensor group fastest, then the data group, then the pipeline.
func buildTransformer(r program.Request) (*program.Graph, error) {
	t := newTraining(r.Params)
	if err := t.check(r.Ranks.Count); err != nil {
		return nil, err
	}
	g := &program.Graph{
		Groups: []program.Group{
			tensorGroup: {Name: "tensor", Size: int32(t.tensorRanks), Stride: 1},
			dataGroup:   {Name: "data", Size: int32(t.copies), Stride: int32(t.tensorRanks)},
		},
		Roofline: program.Roofline{Peak: r.Params.Float(program.SpeedKey) * 1e12},
	}
	for index := range t.stages {
		own, err := buildStage(t, index)
		if err != nil {
			return nil, err
		}
		g.Ranks = append(g.Ranks, slices.Repeat([]*program.Program{own}, t.ranksOfStage())...)
	}
	return g, nil
}

// training is a transformer, and the way in which one step is divided among the ranks.
type training struct {
	layers, hidden, sequence, batch int
	// copies, tensorRanks and stages are the degrees of data, tensor and pipeline parallelism.
	copies, tensorRanks, stages int
	microBatches, buckets       int
}

func newTraining(values param.Values) training {
	return training{
		layers:       values.Int("layers"),
		hidden:       values.Int("hidden"),
		sequence:     values.Int("sequence"),
		batch:        values.Int("batch"),
		copies:       values.Int("data_parallel"),
		tensorRanks:  values.Int("tensor_parallel"),
		stages:       values.Int("pipeline_parallel"),
		microBatches: values.Int("micro_batches"),
		buckets:      values.Int("buckets"),
	}
}

func (t training) check(ranks int) error {
	const mostPasses = 1 << 19
	ranksOfCopy := t.tensorRanks * t.stages
	passes := t.layers * t.microBatches
	switch {
	case ranks%ranksOfCopy != 0 || ranks/ranksOfCopy != t.copies:
		return fmt.Errorf("data_parallel %d, tensor_parallel %d and pipeline_parallel %d "+
			"do not multiply out to the job's %d ranks", t.copies, t.tensorRanks, t.stages, ranks)
	case t.stages > t.layers:
		return fmt.Errorf("%d layers cannot fill the %d stages of pipeline_parallel", t.layers, t.stages)
	case t.hidden%t.tensorRanks != 0:
		return fmt.Errorf("tensor_parallel, %d, does not divide the hidden size, %d", t.tensorRanks, t.hidden)
	case t.batch%(t.copies*t.microBatches) != 0:
		return fmt.Errorf("a batch of %d sequences does not divide into data_parallel %d times micro_batches %d",
			t.batch, t.copies, t.microBatches)
	case passes > mostPasses:
		return fmt.Errorf("layers times micro_batches is %d, and the limit is %d", passes, mostPasses)
	case t.activationBytes() > program.MostBytes:
		return fmt.Errorf("a micro-batch's activations take %.3g bytes, which is too many to count",
			t.activationBytes())
	}
	return nil
}

func (t training) ranksOfStage() int { return t.tensorRanks * t.copies }

// tokens returns the number in a micro-batch.
func (t training) tokens() float64 {
	return float64(t.batch/t.copies/t.microBatches) * float64(t.sequence)
}

// bytesPerValue is the size of an activation or a gradient.
const bytesPerValue = 2

// activationBytes returns what a micro-batch takes between two layers.
func (t training) activationBytes() float64 { return bytesPerValue * t.tokens() * float64(t.hidden) }

// gradientBytes returns one rank's share of the gradients of a layer.
func (t training) gradientBytes() int {
	const weights = 12 // in squares of the hidden size
	return bytesPerValue * weights * t.hidden * (t.hidden / t.tensorRanks)
}

// attentionOps and perceptronOps return the operations of the two halves of a layer, forward over a micro-batch.
func (t training) attentionOps() float64 {
	return 4 * t.tokens() * float64(t.hidden) * float64(2*t.hidden+t.sequence)
}

func (t training) perceptronOps() float64 {
	return 16 * t.tokens() * float64(t.hidden) * float64(t.hidden)
}
