package twin

// Tree is a k-ary n-tree under destination-mod-k routing. A switch has the down ports 0 to K-1 and the up ports K
// to 2K-1. At stage s, counted from the leaves, a packet leaves by digit s of its destination, up or down.
type Tree struct{ K, Stages int }

// Switches returns the number of switches in one stage.
func (t Tree) Switches() float64 {
	switches := 1.0
	for range t.Stages - 1 {
		switches *= float64(t.K)
	}
	return switches
}

// hostsBelow returns the number of hosts below one down port at a stage.
func (t Tree) hostsBelow(stage int) float64 { return Tree{K: t.K, Stages: stage + 1}.Switches() }

// Uniform returns the turns of any one switch of a stage, with a flow of the given weight between every two hosts.
func (t Tree) Uniform(stage int, weight float64) Turns {
	turns := NewTurns(t.K)
	below := t.hostsBelow(stage)
	// A switch serves one in every `below` destinations, so of those outside its subtree an up port has
	// (Switches-below)/below.
	outward := weight * (t.Switches() - below)
	for i := range t.K {
		for j := range t.K {
			turns.Add(i, t.K+j, outward)
			if i != j {
				turns.Add(i, j, weight*below)
			}
		}
		turns.Add(t.K+i, i, float64(t.K)*outward)
	}
	return turns
}

// Count returns the turns of each switch of a stage.
func (t Tree) Count(stage int, flows Flows) []Turns {
	switches := make([]Turns, int(t.Switches()))
	below := int(t.hostsBelow(stage))
	uniform := t.Uniform(stage, flows.Uniform)
	for i := range switches {
		switches[i] = Sum(uniform)
	}
	for flow := range flows.Rest(1) {
		src := flow.Src / below
		dst := flow.Dst / below
		// A switch is named by its subtree, and by the up ports that lead to it.
		above := func(subtree int) Turns { return switches[subtree/t.K*below+flow.Dst%below] }
		if src/t.K != dst/t.K {
			above(src).Add(src%t.K, t.K+dst%t.K, flow.Weight)
			above(dst).Add(t.K+dst%t.K, dst%t.K, flow.Weight)
		} else if src != dst {
			above(src).Add(src%t.K, dst%t.K, flow.Weight)
		}
	}
	return switches
}
