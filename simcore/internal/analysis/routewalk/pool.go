package routewalk

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
)

// The first batches propose each division of a pool, and the others must confirm it.
const (
	proposing  = 3
	confirming = batches - proposing
)

// pooledMeans returns an estimate for each link that has less noise than the mean of its own readings. One route adds
// perRoute to a reading.
//
// A sample of routes says little of one link, and much of many links together. So the links of each tier are parted
// into pools of equal load by an honest regression tree (Athey and Imbens, 2016): one part of the sample proposes each
// division, by where the links lie, and an independent part tests it.
func pooledMeans(f *fabric.Fabric, grid []int, byLink []readings, perRoute []float32) []float64 {
	values := max(f.Chips(), f.Ports())
	p := pooler{
		readings: byLink,
		perRoute: perRoute,
		features: linkFeatures(f, grid),
		proposed: make([]float32, f.Ports()),
		means:    make([]float64, f.Ports()),
		sums:     make([]float64, values),
		counts:   make([]int32, values),
	}
	byTier := make([][]int32, len(f.Tiers()))
	for link := range int32(f.Ports()) {
		if l := f.Link(link); l.Kind != fabric.Unwired {
			byTier[l.Tier] = append(byTier[l.Tier], link)
		}
		for _, reading := range byLink[link][:proposing] {
			p.proposed[link] += reading
		}
	}
	for _, links := range byTier {
		p.divide(links, p.total(links))
	}
	return p.means
}

type pooler struct {
	readings []readings // by link
	perRoute []float32  // by link
	features []feature
	proposed []float32 // by link: the sum of the readings that propose
	means    []float64 // by link: the result

	// Scratch space, by value of a feature; all 0 between calls.
	sums   []float64
	counts []int32
}

// tally holds sums over some links.
type tally struct {
	readings [batches]float64
	perRoute float64
	links    float64
}

func (p *pooler) total(links []int32) (t tally) {
	for _, link := range links {
		for batch, reading := range &p.readings[link] {
			t.readings[batch] += float64(reading)
		}
		t.perRoute += float64(p.perRoute[link])
	}
	t.links = float64(len(links))
	return t
}

func (t tally) minus(part tally) tally {
	for batch := range t.readings {
		t.readings[batch] -= part.readings[batch]
	}
	t.links -= part.links
	t.perRoute -= part.perRoute
	return t
}

func (t tally) mean() float64 {
	var sum float64
	for _, readings := range t.readings {
		sum += readings
	}
	return max(0, sum/batches/t.links)
}

// division parts links by whether a feature is below a threshold.
type division struct {
	feature   feature
	threshold int32
	// gain is the fall in squared error, and rising says that the links below have the lower readings.
	gain   float64
	rising bool
}

func (d division) apply(links []int32) (below, above []int32) {
	for _, link := range links {
		if d.feature[link] < d.threshold {
			below = append(below, link)
		} else {
			above = append(above, link)
		}
	}
	return below, above
}

// divide parts a pool by the best proposal that is confirmed, and goes on with both parts. A pool that none of the
// best few can part is final.
func (p *pooler) divide(links []int32, whole tally) {
	const mostTried = 4
	var proposals []division
	for _, feature := range p.features {
		if d := p.propose(links, feature); d.gain > 0 {
			proposals = append(proposals, d)
		}
	}
	slices.SortStableFunc(proposals, func(a, b division) int { return cmp.Compare(b.gain, a.gain) })
	for _, d := range proposals[:min(len(proposals), mostTried)] {
		linksBelow, linksAbove := d.apply(links)
		below := p.total(linksBelow)
		above := whole.minus(below)
		if isConfirmed(below, above, d.rising) {
			p.divide(linksBelow, below)
			p.divide(linksAbove, above)
			return
		}
	}
	p.shrink(links, whole.mean())
}

// propose returns the division by one feature that the first batches favour.
func (p *pooler) propose(links []int32, feature feature) division {
	var total float64
	least := int32(math.MaxInt32)
	most := int32(0)
	for _, link := range links {
		reading := float64(p.proposed[link])
		value := feature[link]
		p.sums[value] += reading
		p.counts[value]++
		total += reading
		least = min(least, value)
		most = max(most, value)
	}
	best := division{feature: feature}
	all := float64(len(links))
	var sumBelow, below float64
	for value := least; value <= most; value++ {
		if below > 0 && p.counts[value] > 0 {
			step := (total-sumBelow)/(all-below) - sumBelow/below
			if gain := step * step * below * (all - below) / all; gain > best.gain {
				best = division{feature: feature, threshold: value, gain: gain, rising: step > 0}
			}
		}
		sumBelow += p.sums[value]
		below += float64(p.counts[value])
		p.sums[value] = 0
		p.counts[value] = 0
	}
	return best
}

// isConfirmed reports whether the other batches find the same step between two pools, by so many standard errors that
// none of thousands of trials should pass by chance.
func isConfirmed(below, above tally, rising bool) bool {
	const standardErrors = 4.5
	var sum, squares float64
	for batch := proposing; batch < batches; batch++ {
		step := above.readings[batch]/above.links - below.readings[batch]/below.links
		sum += step
		squares += float64(step * step)
	}
	step := sum / confirming
	observed := (squares - float64(sum*step)) / (confirming - 1)
	// So few batches may agree by luck, but counts of routes vary at least as Poisson's do.
	links := below.links + above.links
	mean := (float64(below.mean()*below.links) + float64(above.mean()*above.links)) / links
	poisson := mean * (below.perRoute + above.perRoute) / links * (1/below.links + 1/above.links)
	variance := max(observed, poisson)
	return (step > 0) == rising && step*step > standardErrors*standardErrors*variance/confirming
}

// shrink gives the links of a final pool their means. Each keeps the share of its own difference from the pool that is
// not noise (James and Stein, 1961), and all of it if chance would take none of a million links so far.
func (p *pooler) shrink(links []int32, pooled float64) {
	const outlying = 5.5 // standard errors
	var spread, noise float64
	for _, link := range links {
		own, variance := p.readings[link].estimate()
		p.means[link] = own
		spread += float64((own - pooled) * (own - pooled))
		noise += variance
	}
	var kept float64
	if spread > noise {
		kept = 1 - noise/spread
	}
	for _, link := range links {
		own := p.means[link]
		routes := batches / float64(p.perRoute[link]) // that a reading of 1 stands for
		// The root of a Poisson count has a standard error of a half.
		if 2*(math.Sqrt(own*routes)-math.Sqrt(pooled*routes)) < outlying {
			p.means[link] = pooled + float64(kept*(own-pooled))
		}
	}
}
