package twin

import "slices"

// ringUse counts, in each direction, the paths between the nodes of one ring that start at, end at and pass
// through one of them.
type ringUse struct{ start, end, through [2]float64 }

// ring returns the use of each node of a ring, with one path between every two.
func (t Torus) ring(side int) []ringUse {
	uses := make([]ringUse, side)
	for x := range side {
		// reaching[way][l] is the paths from x that have length l that way.
		reaching := [2][]float64{make([]float64, side/2+1), make([]float64, side/2+1)}
		for y := range side {
			share, length := t.ways(x, y, side)
			for way := range 2 {
				if x != y && share[way] > 0 {
					reaching[way][length[way]] = share[way]
				}
			}
		}
		for way, step := range [2]int{1, side - 1} {
			var farther float64
			for length := side / 2; length > 0; length-- {
				at := &uses[(x+length*step)%side]
				at.end[way] += reaching[way][length]
				at.through[way] += farther
				farther += reaching[way][length]
			}
			uses[x].start[way] = farther
		}
	}
	return uses
}

// rings returns the ring of each dimension.
func (t Torus) rings() [][]ringUse {
	rings := make([][]ringUse, len(t.Sides))
	for d, side := range t.Sides {
		if earlier := slices.Index(t.Sides, side); earlier < d {
			rings[d] = rings[earlier]
		} else {
			rings[d] = t.ring(side)
		}
	}
	return rings
}

// countUniform adds a flow of the given weight between every two endpoints. It counts ring by ring, since the
// dimensions of a route are independent, and so needs no time for the pairs of endpoints.
func (t Torus) countUniform(tally *Tally, weight float64) {
	rings := t.rings()
	here := make([]ringUse, len(t.Sides))
	t.addUniform(tally.Total, meanUse(rings), weight*t.Nodes())
	for node, turns := range tally.PerNode {
		rest := node
		for d, side := range t.Sides {
			here[d] = rings[d][rest%side]
			rest /= side
		}
		t.addUniform(turns, here, weight)
	}
}

// Uniform returns the mean turns of a node, with one path between every two endpoints, and those of each kind of
// node. Only the parity rule makes nodes differ. If there are more than mostKinds it returns none.
func (t Torus) Uniform(mostKinds int) (mean Turns, kinds []Turns) {
	rings := t.rings()
	mean = NewTurns(len(t.Sides))
	t.addUniform(mean, meanUse(rings), 1)
	places := [][]ringUse{nil} // for each kind of node, the use of its ring in each dimension so far
	for _, ring := range rings {
		var longer [][]ringUse
		for _, use := range slices.Compact(slices.Clone(ring[:2])) {
			for _, place := range places {
				longer = append(longer, append(slices.Clip(place), use))
			}
		}
		places = longer
		if len(places) > mostKinds {
			return mean, nil
		}
	}
	for _, place := range places {
		kind := NewTurns(len(t.Sides))
		t.addUniform(kind, place, 1)
		kinds = append(kinds, kind)
	}
	return mean, kinds
}

// meanUse returns the use of the mean node of each ring.
func meanUse(rings [][]ringUse) []ringUse {
	means := make([]ringUse, len(rings))
	for d, ring := range rings {
		mean := &means[d]
		side := float64(len(ring))
		for way := range 2 {
			for _, use := range ring {
				mean.start[way] += use.start[way]
				mean.end[way] += use.end[way]
				mean.through[way] += use.through[way]
			}
			mean.start[way] /= side
			mean.end[way] /= side
			mean.through[way] /= side
		}
	}
	return means
}

// addUniform adds the paths through a node that has the given place in each of its rings. A path that arrives
// along one dimension may have started anywhere in the earlier ones, and one that leaves along it may end
// anywhere in the later ones.
func (t Torus) addUniform(turns Turns, uses []ringUse, weight float64) {
	n := len(t.Sides)
	// By step: the nodes that the earlier dimensions span, and those that the later ones do.
	below := make([]float64, n)
	above := make([]float64, n)
	below[0] = 1
	above[n-1] = 1
	for step := 1; step < n; step++ {
		below[step] = below[step-1] * float64(t.Sides[t.Order.At(step-1)])
		above[n-1-step] = above[n-step] * float64(t.Sides[t.Order.At(n-step)])
	}
	for step := range n {
		d := t.Order.At(step)
		for way := range 2 {
			exit := 2*d + way
			entry := opposite(exit)
			arriving := 2 * weight * uses[d].end[way] * below[step] // 2: either endpoint of the first node
			turns.Add(entry, exit, 4*weight*uses[d].through[way]*below[step]*above[step])
			for later := step + 1; later < n; later++ {
				next := t.Order.At(later)
				for onward := range 2 {
					turns.Add(entry, 2*next+onward, 2*arriving*uses[next].start[onward]*above[later])
				}
			}
			for card := range 2 {
				turns.Add(entry, turns.Endpoint(card), arriving)
				turns.Add(turns.Endpoint(card), exit, 2*weight*uses[d].start[way]*above[step])
			}
		}
	}
	turns.Add(turns.Endpoint(0), turns.Endpoint(1), weight)
	turns.Add(turns.Endpoint(1), turns.Endpoint(0), weight)
}
