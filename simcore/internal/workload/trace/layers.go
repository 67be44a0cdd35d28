package trace

import (
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

var layerTable = input.Pattern(`^(micro|data|model|hybrid_\w+|distributed_inference)\b`)

var strategies = []string{"MICRO", "DATA", "MODEL", "HYBRID_DLRM", "HYBRID_DLRM_ENHANCED"}

// layer is a row of an ASTRA-sim 1.0 layer table.
type layer struct{ forward, input, weight pass }

// pass is computing, and the collective that follows it. One that is absent is a Join.
type pass struct{ compute, collective tableStep }

// tableStep is a step with the line of its layer.
type tableStep struct {
	step program.Step
	line int
}

// readLayers reads a layer table as one training step of one rank, which stands for all.
func readLayers(l *lines) (*Trace, error) {
	if !l.next() {
		l.failf("the file is empty")
		return nil, l.err
	}
	first := strings.Fields(l.text)
	strategy := strings.ToUpper(first[0])
	if !slices.Contains(strategies, strategy) {
		return nil, l.place.Errorf("the strategy %s is not one that netdse reads: %s",
			input.Quote(first[0]), strings.Join(strategies, ", "))
	}
	top := 0 // the first layer that needs the embeddings
	if strings.HasPrefix(strategy, "HYBRID_DLRM") {
		top = 1 + int(l.whole("the last bottom layer", strings.Join(first[1:], " "), 0, maxSteps))
	} else if len(first) > 1 {
		l.failf("%s follows the strategy, as in SimAI's tables, which netdse does not read",
			input.Quote(strings.Join(first[1:], " ")))
	}
	l.next()
	count := l.whole("the number of layers", l.text, 1, maxSteps/6)
	counted := l.place
	var layers []layer
	for int64(len(layers)) <= count && l.next() {
		layers = append(layers, readLayer(l))
	}
	switch {
	case l.err != nil:
		return nil, l.err
	case int64(len(layers)) != count:
		return nil, counted.Errorf("the table counts %d layers, and has more or fewer", count)
	case top >= len(layers):
		return nil, counted.Errorf("the table counts %d layers, so none follows the last bottom layer, %d", count, top-1)
	}
	rank := new(textRank)
	if strategy == "MICRO" {
		for _, layer := range layers {
			rank.after(layer.weight.collective, none)
		}
	} else {
		rank.train(layers, top)
	}
	programs, err := build(l.place.Source, []*textRank{rank})
	return &Trace{Graph: program.Graph{Ranks: programs}, Replicated: true}, err
}

func readLayer(l *lines) layer {
	const columns = 12
	words := strings.Fields(l.text)
	if len(words) < columns {
		l.failf("a layer has %d columns, and this one has %d", columns, len(words))
		return layer{}
	}
	words = words[len(words)-columns:] // a name may hold spaces
	return layer{forward: readPass(l, words[2:]), input: readPass(l, words[5:]), weight: readPass(l, words[8:])}
}

// tableCollectives spells the collectives of tableOps, and then their absence.
var (
	tableCollectives = []string{"ALLREDUCE", "ALLGATHER", "REDUCESCATTER", "ALLTOALL", "NONE"}
	tableOps         = []program.Op{program.AllReduce, program.AllGather, program.ReduceScatter, program.AllToAll}
)

// readPass reads a time, a collective and its size.
func readPass(l *lines, words []string) pass {
	compute := program.Step{Kind: program.Compute, Resource: device, Time: l.time(words[0], unit.Nanosecond)}
	var collective program.Step
	i, err := input.Match("collective", words[1], tableCollectives)
	if err != nil {
		l.failf("%w", err)
	} else if i < len(tableOps) {
		bytes := l.bytes(words[2])
		collective = program.Step{Kind: program.Collective, Resource: communication, Op: tableOps[i], Bytes: bytes}
	}
	line := l.place.Line
	return pass{compute: tableStep{step: compute, line: line}, collective: tableStep{step: collective, line: line}}
}

// after adds a step, unless it is absent, and returns what the next must wait for. A need may be none.
func (r *textRank) after(s tableStep, needs ...int32) int32 {
	if s.step.Kind == program.Join {
		return needs[0]
	}
	return r.add(s.line, s.step, slices.DeleteFunc(needs, func(need int32) bool { return need == none })...)
}

// train adds the forward and the backward pass. Computing waits for the collectives of activations and their
// gradients, but not for those of weights. If top is not 0, layer 0 is a table of embeddings, whose exchanges overlap
// the layers below top.
func (r *textRank) train(layers []layer, top int) {
	last := int32(none)
	embeddings := int32(none)
	for i, l := range layers {
		if i == top {
			last = r.after(l.forward.compute, last, embeddings)
		} else {
			last = r.after(l.forward.compute, last)
		}
		exchanged := r.after(l.forward.collective, last)
		if i == 0 && top > 0 {
			embeddings = exchanged
		} else {
			last = exchanged
		}
	}
	for i, l := range slices.Backward(layers) {
		if i == 0 {
			weights := r.after(l.weight.compute, last, embeddings)
			r.after(l.weight.collective, weights)
			break // the input needs no gradient
		}
		weights := r.after(l.weight.compute, last)
		r.after(l.weight.collective, weights)
		inputs := r.after(l.input.compute, weights)
		last = r.after(l.input.collective, inputs)
		if i == top {
			embeddings = r.after(layers[0].input.collective, last)
		}
	}
}
