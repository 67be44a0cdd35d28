package trace

import (
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

var layerTable = input.Pattern(`^(micro|data|model|hybrid_\w+|distributed_inference)\b`)

var strategies = []string{"MICRO", "DATA", "MODEL", "HYBRID_DLRM", "HYBRID_DLRM_ENHANCED"}

// layer is a row of an ASTRA-sim 1.0 layer table.
type layer struct{ forward, input, weight pass }

// pass is computing, and the collective that follows it. The Kind of one that is absent is Mark.
type pass struct{ compute, collective Op }

// readLayers reads a layer table as one training step of one rank, which stands for all.
func readLayers(l *lines) (*Trace, error) {
	if !l.next() {
		l.failf("the file is empty")
		return nil, l.err
	}
	first := strings.Fields(l.text)
	strategy := strings.ToUpper(first[0])
	if !slices.Contains(strategies, strategy) {
		return nil, l.place.Errorf("the strategy %s is not one that netdse reads: %s", input.Quote(first[0]), strings.Join(strategies, ", "))
	}
	top := 0 // the first layer that needs the embeddings
	if strings.HasPrefix(strategy, "HYBRID_DLRM") {
		top = 1 + int(l.whole("the last bottom layer", strings.Join(first[1:], " "), 0, MaxOps))
	} else if len(first) > 1 {
		l.failf("%s follows the strategy, as in SimAI's tables, which netdse does not read", input.Quote(strings.Join(first[1:], " ")))
	}
	l.next()
	count, counted := l.whole("the number of layers", l.text, 1, MaxOps/6), l.place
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
	t := &Trace{Ranks: []Rank{{source: l.place.Source}}, Replicated: true, Groups: [][]int32{nil}}
	if rank := &t.Ranks[0]; strategy == "MICRO" {
		for _, layer := range layers {
			rank.after(layer.weight.collective, none)
		}
	} else {
		rank.train(layers, top)
	}
	if err := t.Ranks[0].sort(); err != nil {
		return nil, err
	}
	return t, t.matchCollectives()
}

func readLayer(l *lines) layer {
	words := strings.Fields(l.text)
	if len(words) != 12 {
		l.failf("a layer has 12 columns, and this one has %d", len(words))
		return layer{}
	}
	return layer{readPass(l, words[2:]), readPass(l, words[5:]), readPass(l, words[8:])}
}

func readPass(l *lines, words []string) pass {
	p := pass{compute: Op{ID: l.id(), Kind: Compute, Time: l.time(words[0], unit.Nanosecond)}}
	i, err := input.Match("collective", words[1], []string{"ALLREDUCE", "ALLGATHER", "REDUCESCATTER", "ALLTOALL", "NONE"})
	if err != nil {
		l.failf("%w", err)
	} else if pattern := Pattern(i); pattern <= AllToAll {
		p.collective = Op{ID: l.id(), Kind: Collective, pattern: pattern, Bytes: l.bytes(words[2])}
	}
	return p
}

// after adds an operation, unless it is absent, and returns what the next must wait for. A need may be none.
func (r *Rank) after(op Op, needs ...int32) int32 {
	if op.Kind == Mark {
		return needs[0]
	}
	return r.add(op, slices.DeleteFunc(needs, func(need int32) bool { return need == none })...)
}

// train adds the forward and the backward pass. Computing waits for the collectives of activations and their
// gradients, but not for those of weights. If top is not 0, layer 0 is a table of embeddings, whose exchanges overlap
// the layers below top.
func (r *Rank) train(layers []layer, top int) {
	last, embeddings := int32(none), int32(none)
	for i, l := range layers {
		if i == top {
			last = r.after(l.forward.compute, last, embeddings)
		} else {
			last = r.after(l.forward.compute, last)
		}
		if exchanged := r.after(l.forward.collective, last); i == 0 && top > 0 {
			embeddings = exchanged
		} else {
			last = exchanged
		}
	}
	for i, l := range slices.Backward(layers) {
		if i == 0 {
			r.after(l.weight.collective, r.after(l.weight.compute, last, embeddings))
			break // the input needs no gradient
		}
		weights := r.after(l.weight.compute, last)
		r.after(l.weight.collective, weights)
		last = r.after(l.input.collective, r.after(l.input.compute, weights))
		if i == top {
			embeddings = r.after(layers[0].input.collective, last)
		}
	}
}
