package trace

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
)

// link puts the steps in the order of their ids, which is their priority, and makes each wait for those that it needs.
func (f *chakraFile) link() error {
	f.sortByID()
	ids := f.ids()
	for i := 1; i < len(ids); i++ {
		if ids[i] == ids[i-1] {
			return f.errorf(int32(i), "%w", errSameID)
		}
	}
	byData := f.pickDependencies(ids)
	for i := range int32(len(ids)) {
		needs := f.needsOf(i)
		for k, id := range needs {
			switch index, found := indexOf(ids, id); {
			case found:
				needs[k] = uint64(index)
				f.wait(i, int32(index))
			case byData:
				return f.errorf(i, "its data_deps name node %d, which is not in the file", id)
			default:
				needs[k] = noStep
			}
		}
	}
	f.sortByNeeds()
	f.keepStreamOrder()
	return nil
}

func (f *chakraFile) ids() []uint64 {
	ids := make([]uint64, len(f.nodes))
	for i := range ids {
		ids[i] = f.nodes[i].id
	}
	return ids
}

// pickDependencies leaves in needs the data_deps or, if the file has none, the ctrl_deps, and reports whether they are
// the former. PyTorch's ctrl_deps are the call stack, and would close cycles; only old traces keep their order there.
func (f *chakraFile) pickDependencies(ids []uint64) (byData bool) {
	for _, id := range f.controls {
		if _, found := indexOf(ids, id); !found {
			f.dangling++
		}
	}
	byData = len(f.needs) > 0
	if byData {
		f.ignored = len(f.controls) - f.dangling
	} else {
		f.needs = f.controls
		for i := range f.nodes {
			f.nodes[i].needs = f.nodes[i].controls
		}
	}
	f.controls = nil
	return byData
}

func (f *chakraFile) needsOf(step int32) []uint64 {
	return f.needs[f.nodes[step].needs.from:f.nodes[step].needs.to]
}

func (f *chakraFile) wait(step, earlier int32) {
	f.builder.After(step, earlier)
	f.nodes[earlier].awaited = true
}

func (f *chakraFile) sortByID() {
	if slices.IsSortedFunc(f.nodes, func(a, b chakraNode) int { return cmp.Compare(a.id, b.id) }) {
		return
	}
	places := make([]int32, len(f.nodes))
	for i := range places {
		places[i] = int32(i)
	}
	slices.SortFunc(places, func(a, b int32) int { return cmp.Compare(f.nodes[a].id, f.nodes[b].id) })
	steps := make([]program.Step, len(places))
	nodes := make([]chakraNode, len(places))
	for i, place := range places {
		steps[i] = f.builder.Steps[place]
		nodes[i] = f.nodes[place]
	}
	f.builder.Steps = steps
	f.nodes = nodes
}

// indexOf finds an id among sorted ones, at once if they have no gaps.
func indexOf(ids []uint64, id uint64) (int, bool) {
	if guess := id - ids[0]; guess < uint64(len(ids)) && ids[guess] == id {
		return int(guess), true
	}
	return slices.BinarySearch(ids, id)
}

// sortByNeeds fills in order, which departs from that of the ids only where a step needs a later one. A cycle is left
// for build to report.
func (f *chakraFile) sortByNeeds() {
	type visit struct{ step, next int32 }
	var path []visit
	seen := make([]bool, len(f.nodes))
	enter := func(step uint64) {
		if step != noStep && !seen[step] {
			seen[step] = true
			path = append(path, visit{step: int32(step)})
		}
	}
	f.order = make([]int32, 0, len(f.nodes))
	for first := range f.nodes {
		enter(uint64(first))
		for len(path) > 0 {
			top := &path[len(path)-1]
			if needs := f.needsOf(top.step); int(top.next) < len(needs) {
				top.next++
				enter(needs[top.next-1])
			} else {
				f.order = append(f.order, top.step)
				path = path[:len(path)-1]
			}
		}
	}
}

// keepStreamOrder makes each kernel wait for the one before it in its stream. In a linked PyTorch trace it waits only
// for its launch.
func (f *chakraFile) keepStreamOrder() {
	last := slices.Repeat([]int32{none}, len(f.streamNames.list))
	for _, i := range f.order {
		stream := f.nodes[i].stream
		if stream == none {
			continue
		}
		before := last[stream]
		switch {
		case before == none:
		case f.builder.Steps[i].Kind == program.Collective:
			f.builder.After(i, before) // which is no sign that its result is used
		default:
			f.wait(i, before)
		}
		f.nodes[i].before = before
		last[stream] = i
	}
}

// unawaited counts the collectives that nothing needs, though computing follows them.
func (f *chakraFile) unawaited() (count int) {
	computes := false
	for _, i := range slices.Backward(f.order) {
		step := &f.builder.Steps[i]
		computes = computes || step.Resource == device
		if computes && step.Kind == program.Collective && !f.nodes[i].awaited {
			count++
		}
	}
	return count
}

func (f *chakraFile) build() (*program.Program, error) {
	ids := f.ids() // so that the program does not keep the nodes alive
	f.builder.Name = func(step int32) string { return fmt.Sprint("node ", ids[step]) }
	own, err := f.builder.Build()
	if err != nil {
		return nil, input.Place{Source: f.source}.Errorf("%w", err)
	}
	return own, nil
}
