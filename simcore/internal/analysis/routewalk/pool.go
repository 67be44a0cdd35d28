package routewalk

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
)

// A sample of routes says little of one link, and much of many links together. So the links are parted into pools of
// equal load by an honest regression tree (Athey and Imbens, 2016): some batches of the sample propose each division,
// by where the links lie, and the other batches must confirm it.
const (
	batches   = 12
	proposing = 3
)

// readings is the utilisation of one link by each of several independent samples.
type readings [batches]float32

// estimate returns the mean of the readings, and its variance.
func (r *readings) estimate() (mean, variance float64) {
	var sum, squares float64
	for _, reading := range r {
		sum += float64(reading)
		squares += float64(float64(reading) * float64(reading))
	}
	mean = sum / batches
	return mean, max(0, squares-float64(sum*mean)) / (batches - 1) / batches
}

// pooler replaces noisy readings by the means of their pools.
type pooler struct {
	readings []readings // by link
	// grain is what one route adds to a reading, by link.
	grain    []float32
	early    []float32 // by link: the sum of the readings that propose
	features [][]int32 // each by link
	means    []float64 // by link

	sums   []float64 // scratch space, by value of a feature
	counts []int32
}

// linkFeatures returns what may set a link's load apart: its port and direction, the chips at its ends, their places in
// their groups, and the coordinates of its chip if the first chips form a grid of the given sides.
func linkFeatures(f *fabric.Fabric, grid []int) (features [][]int32) {
	add := func(feature func(link int32, l fabric.Link) int32) {
		values := make([]int32, f.Ports())
		for link := range int32(f.Ports()) {
			if l := f.Link(link); l.Kind != fabric.Unwired {
				values[link] = feature(link, l)
			}
		}
		features = append(features, values)
	}
	inGroup := make([]int32, f.Chips())
	for chip := int32(1); int(chip) < f.Chips(); chip++ {
		if group := f.Chip(chip).Group; group != 0 && group == f.Chip(chip-1).Group {
			inGroup[chip] = inGroup[chip-1] + 1
		}
	}
	add(func(link int32, l fabric.Link) int32 { return link - f.Out(l.From, 0) })
	add(func(_ int32, l fabric.Link) int32 { return l.Reverse - f.Out(l.To, 0) })
	add(func(_ int32, l fabric.Link) int32 { return l.From })
	add(func(_ int32, l fabric.Link) int32 { return l.To })
	if slices.Max(inGroup) > 0 {
		add(func(_ int32, l fabric.Link) int32 { return inGroup[l.From] })
		add(func(_ int32, l fabric.Link) int32 { return inGroup[l.To] })
	}
	points := 1
	for _, side := range grid {
		points *= side
	}
	stride := int32(max(1, len(tables.HostChips(f))/points))
	for _, side := range grid {
		add(func(_ int32, l fabric.Link) int32 { return min(l.From, l.To) / stride % int32(side) })
		stride *= int32(side)
	}
	return features
}

// poolTiers returns the mean reading of each link's pool.
func (p *pooler) poolTiers(f *fabric.Fabric) []float64 {
	p.means, p.early = make([]float64, f.Ports()), make([]float32, f.Ports())
	p.sums, p.counts = make([]float64, max(f.Chips(), f.Ports())), make([]int32, max(f.Chips(), f.Ports()))
	byTier := make([][]int32, len(f.Tiers()))
	for link := range int32(f.Ports()) {
		if l := f.Link(link); l.Kind != fabric.Unwired {
			byTier[l.Tier] = append(byTier[l.Tier], link)
		}
		for _, reading := range p.readings[link][:proposing] {
			p.early[link] += reading
		}
	}
	for _, links := range byTier {
		p.divide(links, p.total(links))
	}
	return p.means
}

// tally adds up the readings of some links.
type tally struct {
	sums         [batches]float64
	links, grain float64
}

func (p *pooler) total(links []int32) (t tally) {
	for _, link := range links {
		for batch, reading := range &p.readings[link] {
			t.sums[batch] += float64(reading)
		}
		t.grain += float64(p.grain[link])
	}
	t.links = float64(len(links))
	return t
}

func (t tally) less(part tally) tally {
	for batch := range t.sums {
		t.sums[batch] -= part.sums[batch]
	}
	t.links -= part.links
	t.grain -= part.grain
	return t
}

func (t tally) mean() (mean float64) {
	for _, sum := range t.sums {
		mean += sum
	}
	return max(0, mean/batches/t.links)
}

// division parts links by whether a feature is below a value.
type division struct {
	feature []int32
	below   int32
	// gain is the fall in squared error, and rising says that the links below have the lower readings.
	gain   float64
	rising bool
}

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
		var lower, upper []int32
		for _, link := range links {
			if d.feature[link] < d.below {
				lower = append(lower, link)
			} else {
				upper = append(upper, link)
			}
		}
		low := p.total(lower)
		if high := whole.less(low); confirmed(low, high, d.rising) {
			p.divide(lower, low)
			p.divide(upper, high)
			return
		}
	}
	p.settle(links, whole.mean())
}

// settle gives the links of a pool their means. Each keeps as much of its own difference from the pool as the variance among
// them that is no noise warrants (James and Stein), and all of it if chance would take none of a million links so far.
func (p *pooler) settle(links []int32, pooled float64) {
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
		routes := batches / float64(p.grain[link])
		// The root of a Poisson count has a standard error of a half.
		if 2*(math.Sqrt(own*routes)-math.Sqrt(pooled*routes)) < outlying {
			p.means[link] = pooled + float64(kept*(own-pooled))
		}
	}
}

// propose returns the division by one feature that the first batches favour.
func (p *pooler) propose(links, feature []int32) division {
	var total float64
	least, most := int32(math.MaxInt32), int32(0)
	for _, link := range links {
		reading := float64(p.early[link])
		value := feature[link]
		p.sums[value] += reading
		p.counts[value]++
		total += reading
		least = min(least, value)
		most = max(most, value)
	}
	best := division{feature: feature}
	all := float64(len(links))
	var sum, count float64
	for value := least; value <= most; value++ {
		if count > 0 && p.counts[value] > 0 {
			step := (total-sum)/(all-count) - sum/count
			if gain := step * step * count * (all - count) / all; gain > best.gain {
				best.below = value
				best.gain = gain
				best.rising = step > 0
			}
		}
		sum += p.sums[value]
		count += float64(p.counts[value])
		p.sums[value] = 0
		p.counts[value] = 0
	}
	return best
}

// confirmed reports whether the other batches find the same step between two pools, by so many standard errors that none
// of thousands of trials should pass by chance.
func confirmed(low, high tally, rising bool) bool {
	const errors, confirming = 4.5, batches - proposing
	var sum, squares float64
	for batch := proposing; batch < batches; batch++ {
		step := high.sums[batch]/high.links - low.sums[batch]/low.links
		sum += step
		squares += float64(step * step)
	}
	step := sum / confirming
	variance := (squares - float64(sum*step)) / (confirming - 1)
	// So few batches may agree by luck, but counts of routes vary at least as Poisson's do.
	links := low.links + high.links
	mean := (float64(low.mean()*low.links) + float64(high.mean()*high.links)) / links
	variance = max(variance, mean*(low.grain+high.grain)/links*(1/low.links+1/high.links))
	return step > 0 == rising && step*step > errors*errors*variance/confirming
}
