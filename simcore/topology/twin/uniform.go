package twin

import "slices"

// ringUse counts, in each direction, the paths between the nodes of one ring that start at, end at and pass
// through one of them.
type ringUse struct{ start, end, through [2]float64 }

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
	t.addUniform(tally.Total, t.meanUse(rings), weight*t.Nodes())
	for node, turns := range tally.PerNode {
		for d, side := range t.Sides {
			here[d], node = rings[d][node%side], node/side
		}
		t.addUniform(turns, here, weight)
	}
}

// Uniform returns the mean turns of a node, with one path between every two endpoints, and those of each kind of
// node. Only the parity rule makes nodes differ. If there are more than mostKinds it returns none.
func (t Torus) Uniform(mostKinds int) (mean Turns, kinds []Turns) {
	rings := t.rings()
	mean = NewTurns(len(t.Sides))
	t.addUniform(mean, t.meanUse(rings), 1)
	places := [][]ringUse{nil}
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
		kinds = append(kinds, NewTurns(len(t.Sides)))
		t.addUniform(kinds[len(kinds)-1], place, 1)
	}
	return mean, kinds
}

func (t Torus) meanUse(rings [][]ringUse) []ringUse {
	means := make([]ringUse, len(rings))
	for d, ring := range rings {
		for way := range 2 {
			var sum [3]float64
			for _, use := range ring {
				sum = [3]float64{sum[0] + use.start[way], sum[1] + use.end[way], sum[2] + use.through[way]}
			}
			side := float64(len(ring))
			means[d].start[way], means[d].end[way], means[d].through[way] = sum[0]/side, sum[1]/side, sum[2]/side
		}
	}
	return means
}

// addUniform adds the paths through a node that has the given place in each of its rings. A path that arrives
// along one dimension may have started anywhere in the earlier ones, and one that leaves along it may end
// anywhere in the later ones.
func (t Torus) addUniform(turns Turns, uses []ringUse, weight float64) {
	n := len(t.Sides)
	below := make([]float64, n)
	above := make([]float64, n) // by step
	below[0], above[n-1] = 1, 1
	for step := 1; step < n; step++ {
		below[step] = below[step-1] * float64(t.Sides[t.Order.At(step-1)])
		above[n-1-step] = above[n-step] * float64(t.Sides[t.Order.At(n-step)])
	}
	for step := range n {
		d := t.Order.At(step)
		for way := range 2 {
			port := 2*d + way
			arriving := 2 * weight * uses[d].end[way] * below[step] // 2: either endpoint of the first node
			turns.Add(port^1, port, 4*weight*uses[d].through[way]*below[step]*above[step])
			for next := 2 * (step + 1); next < 2*n; next++ {
				onward := t.Order.At(next / 2)
				turns.Add(port^1, 2*onward+next%2, 2*arriving*uses[onward].start[next%2]*above[next/2])
			}
			for card := range 2 {
				turns.Add(port^1, turns.Endpoint(card), arriving)
				turns.Add(turns.Endpoint(card), port, 2*weight*uses[d].start[way]*above[step])
			}
		}
	}
	turns.Add(turns.Endpoint(0), turns.Endpoint(1), weight)
	turns.Add(turns.Endpoint(1), turns.Endpoint(0), weight)
}
