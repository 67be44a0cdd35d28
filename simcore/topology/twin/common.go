package twin

// countCommon adds a flow of the given weight between every two of some ranks, given how many sit at each endpoint. Like
// countUniform it works ring by ring: the sources that reach a node along one dimension are the same whichever way they go on.
func (t Torus) countCommon(tally *Tally, ranks []float64, weight float64) {
	n, nodes := len(t.Sides), len(ranks)/2
	// By step, and then by node: the sources whose routes stand there before that step, and the destinations to which routes
	// go on from there after it.
	behind := make([][]float64, n)
	ahead := make([][]float64, n)
	behind[0] = make([]float64, nodes)
	for endpoint, count := range ranks {
		behind[0][endpoint/2] += count
	}
	ahead[n-1] = behind[0]
	for step := 1; step < n; step++ {
		behind[step] = t.ringSums(behind[step-1], t.Order.At(step-1))
		ahead[n-1-step] = t.ringSums(ahead[n-step], t.Order.At(n-step))
	}
	uses := make([]ringUse, n) // by step
	for node := range nodes {
		for step := range uses {
			uses[step] = t.weightedUse(node, t.Order.At(step), behind[step], ahead[step])
		}
		here := [2]float64{ranks[2*node], ranks[2*node+1]}
		for step, use := range uses {
			for way := range 2 {
				port := 2*t.Order.At(step) + way
				tally.add(node, port^1, port, weight*use.through[way])
				for next := 2 * (step + 1); next < 2*n; next++ {
					tally.add(node, port^1, 2*t.Order.At(next/2)+next%2, weight*use.end[way]*uses[next/2].start[next%2])
				}
				for card, count := range here {
					tally.add(node, port^1, tally.Total.Endpoint(card), weight*use.end[way]*count)
					tally.add(node, tally.Total.Endpoint(card), port, weight*count*use.start[way])
				}
			}
		}
		for card := range 2 {
			tally.add(node, tally.Total.Endpoint(card), tally.Total.Endpoint(1-card), weight*here[0]*here[1])
		}
	}
}

// ringSums gives each node the sum of the values on its ring in one dimension.
func (t Torus) ringSums(values []float64, d int) []float64 {
	stride := t.stride(d)
	side := t.Sides[d]
	sums := make([]float64, len(values))
	first := func(node int) int { return node - node/stride%side*stride }
	for node, value := range values {
		sums[first(node)] += value
	}
	for node := range sums {
		sums[node] = sums[first(node)]
	}
	return sums
}

// weightedUse returns, for each way round a node's ring, the sources that arrive, the destinations that are left for, and
// the pairs of them that pass through.
func (t Torus) weightedUse(node, d int, sources, destinations []float64) (use ringUse) {
	stride, side := t.stride(d), t.Sides[d]
	x, half := node/stride%side, side/2
	for way, step := range [2]int{1, side - 1} {
		place := func(hops int) int { return (x + (hops+side)*step) % side }
		at := func(values []float64, hops int) float64 { return values[node+(place(hops)-x)*stride] }
		// Only the longest routes can be ties, which may go the other way.
		longest := func(from int) float64 {
			share, _ := t.ways(place(from), place(from+half), side)
			return share[way]
		}
		var nearer float64 // the destinations that a source so far back reaches by less than the longest route
		for back := half - 1; back > 0; back-- {
			furthest := at(destinations, half-back)
			use.through[way] += float64(at(sources, -back) * (nearer + float64(longest(-back)*furthest)))
			use.end[way] += at(sources, -back)
			nearer += furthest
		}
		use.end[way] += float64(longest(-half) * at(sources, -half))
		use.start[way] = nearer + float64(longest(0)*at(destinations, half))
	}
	return use
}
