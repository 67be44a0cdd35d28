package trace

import (
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// joinChakra checks the ranks' files against each other, and makes one graph of them.
func joinChakra(files []*chakraFile, given groups, custom map[string]string) (*Trace, error) {
	t := &Trace{Replicated: files[0].rank == none}
	t.Graph.Ranks = make([]*program.Program, len(files))
	t.Graph.Groups = []program.Group{{}} // group 0 is all ranks
	if err := checkPeers(files); err != nil {
		return nil, err
	}
	if err := t.resolveGroups(files, given); err != nil {
		return nil, err
	}
	if err := t.compareCollectives(files); err != nil {
		return nil, err
	}
	for _, f := range files {
		f.mendDurations()
	}
	t.noteHabits(files)
	if err := t.customise(files, custom); err != nil {
		return nil, err
	}
	for i, f := range files {
		var err error
		if t.Graph.Ranks[i], err = f.build(); err != nil {
			return nil, err
		}
		files[i] = nil // its memory can go
	}
	return t, nil
}

func checkPeers(files []*chakraFile) error {
	for _, f := range files {
		for i := range int32(len(f.builder.Steps)) {
			switch step := &f.builder.Steps[i]; {
			case step.Kind == program.Collective && len(files) == 1 && f.rank != none:
				return f.errorf(i, "this is a collective, and no other rank has a file; "+
					"to let this rank stand for all, set replicate")
			case int(step.Peer) >= len(files):
				return f.errorf(i, "its peer is rank %d, but the trace has ranks 0 to %d", step.Peer, len(files)-1)
			}
		}
	}
	return nil
}

// compareCollectives checks that the nth collective of each member of a group is the same one, and gives all the same
// size.
func (t *Trace) compareCollectives(files []*chakraFile) error {
	c := comparison{calls: make([][]call, len(t.Graph.Groups))}
	if err := c.compareFiles(files); err != nil {
		return err
	}
	if c.uneven == 0 {
		return nil
	}
	noteUneven(&t.Graph, c.uneven)
	return c.compareFiles(files) // again, to hand round the largest sizes
}

// comparison holds the collectives that some file has shown, by group and in their order.
type comparison struct {
	calls [][]call
	// uneven counts those whose members give different sizes.
	uneven int
}

// call is a collective as the first file that has it states it.
type call struct {
	file   *chakraFile
	step   int32
	uneven bool
}

func (c *comparison) compareFiles(files []*chakraFile) error {
	for _, f := range files {
		met := map[int32]int{} // by group
		for _, i := range f.order {
			step := &f.builder.Steps[i]
			if step.Kind != program.Collective {
				continue
			}
			if err := c.compare(f, i, met[step.Group]); err != nil {
				return err
			}
			met[step.Group]++
		}
	}
	return nil
}

// compare checks a step, which is its rank's nth collective in its group, against the first statement of that one. Both
// take the larger of their sizes.
func (c *comparison) compare(f *chakraFile, index int32, nth int) error {
	step := &f.builder.Steps[index]
	if nth == len(c.calls[step.Group]) {
		c.calls[step.Group] = append(c.calls[step.Group], call{file: f, step: index})
	}
	known := &c.calls[step.Group][nth]
	first := &known.file.builder.Steps[known.step]
	if first.Op != step.Op || first.Skip != step.Skip {
		return f.errorf(index, "collective %d of its group is %s here and %s at rank %d (node %d); "+
			"the members must make the same calls, over the same dimensions, in the same order",
			nth+1, step.Op, first.Op, known.file.rank, known.file.nodes[known.step].id)
	}
	if first.Bytes == step.Bytes || step.Op == program.AllToAll {
		return nil
	}
	first.Bytes = max(first.Bytes, step.Bytes)
	step.Bytes = first.Bytes
	if !known.uneven {
		known.uneven = true
		c.uneven++
	}
	return nil
}

func noteUneven(g *program.Graph, calls int) {
	if calls > 0 {
		notef(g, "in %d of the trace's collectives the members give different sizes; "+
			"the largest is taken for all", calls)
	}
}

// mendDurations undoes a fault of Chakra's text converter, which copies nanoseconds into a field of microseconds.
func (f *chakraFile) mendDurations() {
	if !f.fromLayerTable {
		return
	}
	for i := range f.builder.Steps {
		f.builder.Steps[i].Time /= unit.Microsecond / unit.Nanosecond
	}
}

// noteHabits warns of what the writers of Chakra traces are known to leave.
func (t *Trace) noteHabits(files []*chakraFile) {
	var unawaited int
	worst := files[0]
	for _, f := range files {
		unawaited = max(unawaited, f.unawaited())
		if f.dangling+f.ignored > worst.dangling+worst.ignored {
			worst = f
		}
	}
	switch {
	case worst.ignored > 0:
		notef(&t.Graph, "%d ctrl_deps of a rank's trace are ignored, of which %d name no node: "+
			"its data_deps give the order", worst.dangling+worst.ignored, worst.dangling)
	case worst.dangling > 0:
		notef(&t.Graph, "%d ctrl_deps of a rank's trace are ignored, since they name no node", worst.dangling)
	}
	if files[0].fromLayerTable {
		notef(&t.Graph, "Chakra's text converter wrote this trace, "+
			"so its durations are read as the nanoseconds that they are")
	}
	if unawaited > 0 {
		notef(&t.Graph, "nothing waits for %d of a rank's collectives in the trace, "+
			"so they overlap the computing that follows", unawaited)
	}
}
