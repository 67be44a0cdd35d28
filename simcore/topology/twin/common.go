package twin

// countCommon adds a flow of the given weight between every two of some ranks, given how many sit at each endpoint.
// Like countUniform it works ring by ring: the sources that reach a node along one dimension are the same whichever
// way they go on.
func (t Torus) countCommon(tally *Tally, ranks []float64, weight float64) {
	sources, destinations := t.ranksByStep(ranks)
	uses := make([]ringUse, len(t.Sides)) // by step
	for node := range tally.PerNode {
		for step := range uses {
			uses[step] = t.weightedUse(node, t.Order.At(step), sources[step], destinations[step])
		}
		here := [2]float64{ranks[2*node], ranks[2*node+1]}
		t.addCommon(tally, node, uses, here, weight)
	}
}

// ranksByStep returns, by step and then by node, the sources whose routes stand at the node before that step, and the
// destinations to which routes go on from the node after it.
func (t Torus) ranksByStep(ranks []float64) (sources, destinations [][]float64) {
	n := len(t.Sides)
	byNode := make([]float64, len(ranks)/2)
	for endpoint, count := range ranks {
		byNode[endpoint/2] += count
	}
	sources = make([][]float64, n)
	destinations = make([][]float64, n)
	sources[0] = byNode
	destinations[n-1] = byNode
	for step := 1; step < n; step++ {
		sources[step] = t.ringSums(sources[step-1], t.Order.At(step-1))
		destinations[n-1-step] = t.ringSums(destinations[n-step], t.Order.At(n-step))
	}
	return sources, destinations
}

// addCommon adds the paths through one node, given the use of its ring at each step and the ranks on each of its cards.
func (t Torus) addCommon(tally *Tally, node int, uses []ringUse, here [2]float64, weight float64) {
	endpoint := tally.Total.Endpoint
	for step, use := range uses {
		for way := range 2 {
			exit := 2*t.Order.At(step) + way
			entry := opposite(exit)
			arriving := weight * use.end[way]
			tally.add(node, entry, exit, weight*use.through[way])
			for later := step + 1; later < len(uses); later++ {
				for onward := range 2 {
					tally.add(node, entry, 2*t.Order.At(later)+onward, arriving*uses[later].start[onward])
				}
			}
			for card, count := range here {
				tally.add(node, entry, endpoint(card), arriving*count)
				tally.add(node, endpoint(card), exit, weight*count*use.start[way])
			}
		}
	}
	for card := range 2 {
		tally.add(node, endpoint(card), endpoint(1-card), weight*here[0]*here[1])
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

// weightedUse returns, for each way round a node's ring, the sources that arrive, the destinations that are left for,
// and the pairs of them that pass through.
func (t Torus) weightedUse(node, d int, sources, destinations []float64) (use ringUse) {
	stride := t.stride(d)
	side := t.Sides[d]
	x := node / stride % side
	half := side / 2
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
