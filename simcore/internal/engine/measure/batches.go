package measure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/netdse/netdse/simcore/model"
)

// batch sums one stretch of a window. Times are in picoseconds.
type batch struct {
	length, packets, bytes, hops, latency, low float64
	// p99 is weighted by packets, so that batches add up.
	p99 float64
	// backlog is the packets created and not delivered, at the end.
	backlog float64
}

type batches []batch

// halved merges neighbours, in place.
func (bs batches) halved() batches {
	merged := bs[:0]
	for i := 0; i+1 < len(bs); i += 2 {
		a, b := bs[i], bs[i+1]
		merged = append(merged, batch{
			length:  a.length + b.length,
			packets: a.packets + b.packets,
			bytes:   a.bytes + b.bytes,
			hops:    a.hops + b.hops,
			latency: a.latency + b.latency,
			low:     a.low + b.low,
			p99:     a.p99 + b.p99,
			backlog: b.backlog,
		})
	}
	return merged
}

// plus adds another job's batches of the same window, in place. The receiver may be nil.
func (bs batches) plus(other batches) batches {
	if bs == nil {
		return slices.Clone(other)
	}
	for i, b := range other {
		sum := &bs[i]
		sum.packets += b.packets
		sum.bytes += b.bytes
		sum.hops += b.hops
		sum.latency += b.latency
	}
	return bs
}

// A ratio picks the numerator and denominator of one mean from a batch.
type ratio func(batch) (sum, count float64)

func latencyOf(b batch) (float64, float64) { return b.latency, b.packets }
func p99Of(b batch) (float64, float64)     { return b.p99, b.packets }
func hopsOf(b batch) (float64, float64)    { return b.hops, b.packets }
func bytesOf(b batch) (float64, float64)   { return b.bytes, b.length }
func lowOf(b batch) (float64, float64)     { return b.low, b.length }

// estimate returns the ratio of the totals with its interval, and the correlation between neighbouring batches,
// which makes the interval too narrow if it is high.
func (bs batches) estimate(of ratio) (e model.Estimate, correlation float64) {
	var sums, counts float64
	for _, b := range bs {
		sum, count := of(b)
		sums += sum
		counts += count
	}
	if counts == 0 {
		return model.Estimate{}, 0
	}
	e.Mean = sums / counts
	var squares, products, previous float64
	for _, b := range bs {
		sum, count := of(b)
		residual := sum - float64(e.Mean*count)
		squares += float64(residual * residual)
		products += float64(residual * previous)
		previous = residual
	}
	if n := float64(len(bs)); n > 1 && squares > 0 {
		e.HalfWidth = Student(len(bs)) * math.Sqrt(squares*n/(n-1)) / counts
		correlation = products / squares
	}
	return e, correlation
}

// Student returns the factor from the standard error of n samples to the half-width of a 95% interval.
func Student(n int) float64 { return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975) }

func (bs batches) meanBacklog() (mean float64) {
	for _, b := range bs {
		mean += b.backlog / float64(len(bs))
	}
	return mean
}

// drift returns how the backlog changed from the first third of the window to the last, as a fraction of its
// mean. It is 0 for a change within the noise.
func (bs batches) drift() float64 {
	third := len(bs) / 3
	if third < 2 {
		return 0
	}
	change := bs[len(bs)-third:].meanBacklog() - bs[:third].meanBacklog()
	// The noise is taken from successive differences less the trend, which a drift then does not inflate.
	var squares float64
	for i := 1; i < len(bs); i++ {
		step := bs[i].backlog - bs[i-1].backlog - change/float64(len(bs)-third)
		squares += float64(step * step)
	}
	const sigmas, fewestPackets = 3, 4
	noise := math.Sqrt(squares / float64((len(bs)-1)*third))
	if math.Abs(change) < max(sigmas*noise, fewestPackets) {
		return 0
	}
	return change / bs.meanBacklog()
}
