package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
)

// scope says which ranks take part in a collective of a table. It is also the index of their group in the graph.
type scope uint8

const (
	everyone scope = iota
	// The ranks count through a model group first, then through the experts, their copies, and the pipeline's stages.
	modelGroup
	dataGroup // all experts and their copies
	expertGroup
	expertDataGroup // the copies of one expert
	// These follow the job's dimensions.
	firstDimension
	otherDimensions
)

// has reports whether some pass of some layer meets a condition.
func (t *table) has(condition func(pass) bool) bool {
	return slices.ContainsFunc(t.layers, func(l layer) bool {
		passes := l.passes()
		return slices.ContainsFunc(passes[:], condition)
	})
}

// trace returns one rank that stands for all, unless the steps depend on the number of ranks.
func (t *table) trace() (*Trace, error) {
	place := input.Place{Source: t.source}
	if t.wholeGathers || t.has(func(p pass) bool { return p.among != everyone }) {
		if err := t.checkRanks(t.ranks); err != nil {
			return nil, place.Errorf("all_gpus: %w", err)
		}
		scalable := &traffic.Scalable{Digest: t.digest(), Ranks: t.ranks, Collectives: t.collectives(), Graph: t.graph}
		return &Trace{Scalable: scalable, Replicated: true}, nil
	}
	own, err := (&stage{table: t}).program()
	return &Trace{Graph: program.Graph{Ranks: []*program.Program{own}}, Replicated: true}, err
}

// digest covers all that graph reads, except names and lines.
func (t *table) digest() string {
	hash := sha256.New()
	write := func(values ...any) { _, _ = fmt.Fprintln(hash, values...) } // a hash takes everything
	write(t.strategy.name, t.top, t.model, t.experts, t.stages, t.checkpoints, t.recomputers, t.wholeGathers)
	write(t.pieces(), int64(t.stageBytes))
	for _, l := range t.layers {
		for _, p := range l.passes() {
			write(int64(p.time), p.communicates, p.op.String(), int64(p.bytes), int(p.among))
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (t *table) collectives() (ops []program.Op) {
	for _, op := range tableOps {
		if t.has(func(p pass) bool { return p.communicates && p.op == op }) {
			ops = append(ops, op)
		}
	}
	return ops
}

// checkRanks returns an error unless so many ranks make whole groups. It accepts 0.
func (t *table) checkRanks(ranks int) error {
	if least := max(1, t.model) * t.experts * t.stages; ranks%least != 0 {
		return fmt.Errorf("the table needs a multiple of %d ranks (model_parallel_NPU_group %d, ep %d, pp %d), "+
			"and %d is none", least, t.model, t.experts, t.stages, ranks)
	}
	return nil
}

var errNoDimensions = errors.New("the table divides its collectives between the first of the job's dimensions and " +
	"the others; set dimensions, such as [4, 16] for 16 groups of 4 neighbouring ranks")

// groups returns the group of each scope.
func (t *table) groups(ranks int, dimensions []int) ([]program.Group, error) {
	if err := t.checkRanks(ranks); err != nil {
		return nil, err
	}
	first := 1
	if t.has(func(p pass) bool { return p.among >= firstDimension }) {
		if len(dimensions) == 0 {
			return nil, errNoDimensions
		}
		first = dimensions[0]
	}
	if ranks%first != 0 {
		return nil, fmt.Errorf("the dimensions %v do not multiply out to the job's %d ranks", dimensions, ranks)
	}
	model := max(1, t.model)
	data := ranks / model / t.stages
	strided := func(name string, size, stride int) program.Group {
		return program.Group{Name: name, Size: int32(size), Stride: int32(stride)}
	}
	return []program.Group{
		everyone:        strided("of all ranks", ranks, 1),
		modelGroup:      strided("of model parallelism", model, 1),
		dataGroup:       strided("of data parallelism", data, model),
		expertGroup:     strided("of experts", t.experts, model),
		expertDataGroup: strided("of an expert's copies", data/t.experts, model*t.experts),
		firstDimension:  strided("of the first dimension", first, 1),
		otherDimensions: strided("of the other dimensions", ranks/first, first),
	}, nil
}

// graph returns the steps of so many ranks. All stages between the first and the last share one program.
func (t *table) graph(ranks int, dimensions []int) (*program.Graph, error) {
	groups, err := t.groups(ranks, dimensions)
	if err != nil {
		return nil, err
	}
	g := &program.Graph{Groups: groups}
	perStage := ranks / t.stages
	pieces := t.pieces()
	var own *program.Program
	for i := range t.stages {
		if i <= 1 || i == t.stages-1 {
			s := stage{table: t, groups: groups, pieces: pieces}
			if i > 0 {
				s.toPrevious = int32(-perStage)
			}
			if i < t.stages-1 {
				s.toNext = int32(perStage)
			}
			if own, err = s.program(); err != nil {
				return nil, err
			}
		}
		g.Ranks = append(g.Ranks, slices.Repeat([]*program.Program{own}, perStage)...)
	}
	t.note(g, pieces)
	return g, nil
}

func (t *table) note(g *program.Graph, pieces []int) {
	for _, among := range []scope{firstDimension, otherDimensions} {
		isThere := func(p pass) bool { return p.communicates && p.among == among }
		if g.Groups[among].Size == 1 && t.has(isThere) {
			notef(g, "the table's collectives %s send nothing, since that is one rank; set other dimensions",
				g.Groups[among].Name)
		}
	}
	gathers := func(p pass) bool { return p.communicates && p.op == program.AllGather && g.Groups[p.among].Size > 1 }
	if t.strategy.isTransformer() && !t.wholeGathers && t.has(gathers) {
		notef(g, "the size of each ALLGATHER is taken for one rank's shard, as in ASTRA-sim; "+
			"if the table is SimAI's, where it is the whole result, set format: simai")
	}
	if pieces != nil {
		notef(g, "lines %d to %d of the table pass through the %d stages of the pipeline in %d pieces",
			t.layers[pieces[0]].line, t.layers[pieces[len(pieces)-1]-1].line, t.stages, len(pieces)-1)
	}
	if pieces != nil && t.stageBytes == 0 {
		notef(g, "the table has no pp_comm, so the stages of the pipeline hand on empty messages")
	}
}

// pieces returns the first layer of each piece that a pipeline hands on, and then the end of the last; nil without a
// pipeline. The layers that stand before or after all those whose names repeat are done once in a step, such as the
// exchange of the gradients, and belong to no piece.
func (t *table) pieces() []int {
	if t.stages == 1 {
		return nil
	}
	uses := map[string]int{}
	for _, l := range t.layers {
		uses[l.name]++
	}
	repeats := func(l layer) bool { return uses[l.name] > 1 }
	first := 0
	end := len(t.layers)
	if slices.ContainsFunc(t.layers, repeats) {
		first = slices.IndexFunc(t.layers, repeats)
		for !repeats(t.layers[end-1]) {
			end--
		}
	}
	count := min(t.microBatches*t.virtualStages, end-first)
	bounds := make([]int, count+1)
	for i := range bounds {
		bounds[i] = first + i*(end-first)/count
	}
	return bounds
}
