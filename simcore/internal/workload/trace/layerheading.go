package trace

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// order is how the passes of a step follow each other.
type order uint8

const (
	// onlyWeights does the collectives of the weights, and nothing else.
	onlyWeights order = iota
	// onlyForward has no backward pass.
	onlyForward
	// weightsFirst computes a layer's weight gradient before its input gradient.
	weightsFirst
	// inputsOverlapped computes the input gradient first, and the weight gradient during its collective.
	inputsOverlapped
	// inputsAwaited computes the input gradient first, and the weight gradient after its collective.
	inputsAwaited
)

// strategy is the first word of a table.
type strategy struct {
	name  string
	order order
	// activations and weights say which ranks exchange those, and their gradients.
	activations, weights scope
	// embeddings says that layer 0 is a table of embeddings, and that the heading gives the last bottom layer.
	embeddings bool
	// perLayer says that each layer names its own strategy in a further column.
	perLayer bool
	// converted says that NONE for activations is an all-reduce of no bytes, as Chakra's converter writes it.
	converted bool
}

var strategies = []strategy{
	{name: "MICRO", order: onlyWeights},
	{name: "DATA", order: weightsFirst},
	{name: "MODEL", order: inputsOverlapped, converted: true},
	{name: "HYBRID_DATA_MODEL", order: inputsOverlapped, converted: true,
		activations: firstDimension, weights: otherDimensions},
	{name: "HYBRID_MODEL_DATA", order: inputsOverlapped, converted: true,
		activations: otherDimensions, weights: firstDimension},
	{name: "HYBRID_CUSTOMIZED", order: inputsOverlapped, perLayer: true},
	{name: "HYBRID_DLRM", order: weightsFirst, embeddings: true},
	{name: "HYBRID_DLRM_ENHANCED", order: weightsFirst, embeddings: true},
	{name: "HYBRID_TRANSFORMER", order: inputsAwaited, activations: modelGroup, weights: dataGroup},
	{name: "HYBRID_TRANSFORMER_FWD_IN_BCKWD", order: inputsAwaited, activations: modelGroup, weights: dataGroup},
	{name: "DISTRIBUTED_INFERENCE", order: onlyForward},
}

func (s strategy) isTransformer() bool { return s.activations == modelGroup }

func (s strategy) columns() int {
	if s.perLayer {
		return 13
	}
	return 12
}

func readStrategy(l *lines, word string) strategy {
	names := make([]string, len(strategies))
	for i, s := range strategies {
		names[i] = s.name
	}
	i, err := input.Match("strategy", word, names)
	if err != nil {
		l.failf("%w", err)
	}
	return strategies[i]
}

func readLayerStrategy(l *lines, word string) strategy {
	s := readStrategy(l, word)
	if s.perLayer || s.isTransformer() {
		l.failf("a single layer cannot have the strategy %s", s.name)
	}
	return s
}

// heading is the first line of a table.
type heading struct {
	strategy strategy
	// top is the first layer that needs the embeddings; 0 if there are none.
	top int
	// These are the degrees of model, expert and pipeline parallelism.
	model, experts, stages int
	// A pipeline carries microBatches times virtualStages pieces, and hands on stageBytes for each.
	microBatches, virtualStages int
	stageBytes                  unit.Bytes
	// ranks is the number that the table was made for; 0 if it does not say.
	ranks int
	// Before the backward pass enters a layer in recomputers, it runs forward again from the checkpoint below.
	checkpoints, recomputers []int
	hasSimAIKeys             bool
}

// transformerKeys lists ASTRA-sim's three keys, and then those that SimAI adds.
var transformerKeys = []string{
	"model_parallel_NPU_group", "checkpoints", "checkpoint_initiates",
	"ep", "pp", "vpp", "ga", "all_gpus", "pp_comm", "mode",
}

func readHeading(l *lines) heading {
	h := heading{experts: 1, stages: 1, microBatches: 1, virtualStages: 1}
	isSeparator := func(r rune) bool { return strings.ContainsRune(" :=", r) }
	words := strings.FieldsFunc(strings.Join(nextCells(l, math.MaxInt), " "), isSeparator)
	if len(words) == 0 {
		l.failf("the file is empty")
		return h
	}
	h.strategy = readStrategy(l, words[0])
	words = words[1:]
	switch {
	case h.strategy.embeddings:
		if len(words) > 0 && strings.EqualFold(words[0], "DLRM_LAST_BOTTOM_LAYER") {
			words = words[1:]
		}
		h.top = 1 + int(l.whole("the last bottom layer", strings.Join(words, " "), 0, maxSteps))
	case h.strategy.isTransformer():
		h.readKeys(l, words)
	case len(words) > 0:
		l.failf("%s follows %s, which takes no settings", input.Quote(strings.Join(words, " ")), h.strategy.name)
	}
	return h
}

func (h *heading) readKeys(l *lines, words []string) {
	const ownKeys = 3
	next := func() (word string) {
		if len(words) > 0 {
			word = words[0]
			words = words[1:]
		}
		return word
	}
	degrees := map[string]*int{
		"model_parallel_NPU_group": &h.model, "ep": &h.experts, "pp": &h.stages,
		"vpp": &h.virtualStages, "ga": &h.microBatches, "all_gpus": &h.ranks,
	}
	lists := map[string]*[]int{"checkpoints": &h.checkpoints, "checkpoint_initiates": &h.recomputers}
	for len(words) > 0 && l.err == nil {
		i, err := input.Match("setting", next(), transformerKeys)
		if err != nil {
			l.failf("%w", err)
		}
		key := transformerKeys[i]
		h.hasSimAIKeys = h.hasSimAIKeys || i >= ownKeys
		switch {
		case degrees[key] != nil:
			*degrees[key] = int(l.whole(key, next(), 1, maxRanks))
		case lists[key] != nil:
			for range l.whole("the number of "+key, next(), 0, int64(len(words))) {
				*lists[key] = append(*lists[key], int(l.whole("a layer of "+key, next(), 0, maxSteps)))
			}
			slices.Sort(*lists[key])
		case key == "mode": // it marks a table of inference, whose backward columns are 0
			l.whole(key, next(), 0, 1)
		default:
			h.stageBytes = unit.Bytes(l.whole(key, strings.TrimSuffix(next(), ".0"), 0, maxBytes))
		}
	}
	if h.model == 0 {
		l.failf("%s needs the size of its groups, as in model_parallel_NPU_group: 8", h.strategy.name)
	}
}

// checkLayerNumbers returns an error if the heading names a layer that a table of so many lacks.
func (h *heading) checkLayerNumbers(layers int) error {
	if h.top >= layers {
		return fmt.Errorf("the table counts %d layers, so none follows the last bottom layer, %d", layers, h.top-1)
	}
	for _, named := range slices.Concat(h.checkpoints, h.recomputers) {
		if named >= layers {
			return fmt.Errorf("the checkpoints name layer %d, and the layers are 0 to %d", named, layers-1)
		}
	}
	recomputed := 0
	for _, layer := range h.recomputers {
		if len(h.checkpoints) == 0 || layer < h.checkpoints[0] {
			return fmt.Errorf("checkpoint_initiates names layer %d, and no checkpoint lies below it", layer)
		}
		recomputed += layer - h.checkpointBelow(layer)
	}
	if recomputed > maxSteps/5 {
		return errTooManySteps
	}
	return nil
}

// checkpointBelow returns the last checkpoint that is not after a layer. There must be one.
func (h *heading) checkpointBelow(layer int) int {
	after, _ := slices.BinarySearch(h.checkpoints, layer+1)
	return h.checkpoints[after-1]
}
