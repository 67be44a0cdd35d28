package twinswitch

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
)

// tree is a fabric of whole switches, with their stages and the numbers of their ports.
type tree struct {
	fabric *fabric.Fabric
	stage  []int   // by switch, from 0 at the leaves
	leaves []int32 // in the order of their first endpoints
	port   []int   // by link: its number at the switch that it leaves, as a Partition counts
}

func newTree(f *fabric.Fabric) *tree {
	t := &tree{fabric: f, stage: make([]int, f.Chips()), port: make([]int, f.Links())}
	for chip, height := range routing.Heights(f) {
		t.stage[chip] = int(height) - 1
	}
	numbered := make([]int, f.Chips())
	number := func(link int32) {
		chip := f.Link(link).From
		t.port[link] = numbered[chip]
		numbered[chip]++
	}
	for e := range int32(f.Endpoints()) {
		if numbered[f.Home(e)] == 0 {
			t.leaves = append(t.leaves, f.Home(e))
		}
		number(f.Ejection(e))
	}
	for _, rising := range []bool{false, true} {
		for link := range int32(f.Ports()) {
			if f.Link(link).Kind != fabric.Unwired && t.rises(link) == rising {
				number(link)
			}
		}
	}
	return t
}

func (t *tree) stages() int { return slices.Max(t.stage) + 1 }

func (t *tree) rises(link int32) bool {
	l := t.fabric.Link(link)
	return t.stage[l.To] > t.stage[l.From]
}
