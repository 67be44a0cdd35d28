package twinswitch

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// tree is a fabric of whole switches, with their stages and the numbers of their ports.
type tree struct {
	*fabric.Fabric
	stage  []int // by switch
	leaves []int32
	port   []int // by link: its number at the switch that it leaves
}

func newTree(f *fabric.Fabric) *tree {
	t := &tree{Fabric: f, stage: slices.Repeat([]int{-1}, f.Chips()), port: make([]int, f.Links())}
	var found []int32
	used := make([]int, f.Chips())
	for e := range int32(f.Endpoints()) {
		leaf := f.Home(e)
		if t.stage[leaf] < 0 {
			t.stage[leaf] = 0
			found = append(found, leaf)
		}
		t.port[f.Ejection(e)] = used[leaf]
		used[leaf]++
	}
	t.leaves = found
	for i := 0; i < len(found); i++ {
		for link := f.Out(found[i], 0); link < f.Out(found[i]+1, 0); link++ {
			if l := f.Link(link); l.Kind != fabric.Unwired && t.stage[l.To] < 0 {
				t.stage[l.To] = t.stage[l.From] + 1
				found = append(found, l.To)
			}
		}
	}
	for _, rising := range []bool{false, true} {
		for link := range int32(f.Ports()) {
			if l := f.Link(link); l.Kind != fabric.Unwired && t.rises(link) == rising {
				t.port[link] = used[l.From]
				used[l.From]++
			}
		}
	}
	return t
}

func (t *tree) rises(link int32) bool { return t.stage[t.Link(link).To] > t.stage[t.Link(link).From] }

// turns counts uniform traffic through the switches of each stage. In a large tree each destination hears from a
// sample of the leaves.
func (t *tree) turns(router route.Router, ports int) []twin.Turns {
	const mostPaths, fewestLeaves = 1 << 22, 16
	turns := make([]twin.Turns, slices.Max(t.stage)+1)
	for stage := range turns {
		turns[stage] = twin.NewTurns(ports / 2)
	}
	var hops []route.Hop
	firstHops := make([]float64, t.Links()) // a leaf's endpoints all take the same
	stride := random.Stride(len(t.leaves))
	sample := min(len(t.leaves), max(fewestLeaves, mostPaths/t.Endpoints()))
	for dst := range int32(t.Endpoints()) {
		start := int(random.Below(random.Mix(uint64(dst)), int32(len(t.leaves))))
		for i := range sample {
			at := t.leaves[(start+i*stride)%len(t.leaves)]
			sources := float64(t.Chip(at).Endpoints)
			for entry, state := -1, route.State(0); ; {
				out := t.Ejection(dst)
				if at != t.Home(dst) {
					hops = router.Next(hops[:0], at, dst, state)
					out = t.Out(at, hops[0].Port)
					state = hops[0].State
				}
				if entry < 0 {
					firstHops[out]++
				} else {
					turns[t.stage[at]].Add(entry, t.port[out], sources)
				}
				if at == t.Home(dst) {
					break
				}
				at, entry = t.Link(out).To, t.port[t.Link(out).Reverse]
			}
		}
	}
	for out, paths := range firstHops {
		for entry := 0; paths > 0 && entry < t.Chip(t.Link(int32(out)).From).Endpoints; entry++ {
			turns[0].Add(entry, t.port[out], paths)
		}
	}
	return turns
}
