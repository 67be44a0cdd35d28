package traffic

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/unit"
)

// Sizes is the distribution of packet sizes. A study may write one size, or a list, for Sizes alone.
type Sizes struct {
	Sizes        []unit.Bytes `json:"sizes,omitempty" shorthand:"true" min:"1B" max:"1GiB" help:"the sizes that occur"`
	Weights      []float64    `json:"weights,omitempty" min:"0" max:"1e15" help:"how often each size occurs; by default equally"`
	Distribution string       `json:"distribution,omitempty" options:"uniform,exponential" help:"in place of sizes"`
	Min          unit.Bytes   `json:"min,omitempty" min:"1B" max:"1GiB" help:"the smallest size of a uniform distribution"`
	Max          unit.Bytes   `json:"max,omitempty" min:"1B" max:"1GiB" help:"the largest size; for exponential, 12 times the mean by default"`
	Mean         unit.Bytes   `json:"mean,omitempty" min:"1B" max:"64MiB" help:"the mean of an exponential distribution, before the cut at max"`
}

// The values of Sizes.Distribution.
const (
	uniformSizes     = "uniform"
	exponentialSizes = "exponential"
)

// Validate reports keys that are missing or contradict each other.
func (s Sizes) Validate() error {
	listed := len(s.Sizes) > 0 || len(s.Weights) > 0
	switch {
	case s.Distribution == uniformSizes && (listed || s.Mean != 0 || s.Min == 0 || s.Max < s.Min):
		return errors.New("a uniform distribution takes min and max, with min at most max")
	case s.Distribution == exponentialSizes && (listed || s.Min != 0 || s.Mean == 0):
		return errors.New("an exponential distribution takes mean and, if wanted, max")
	case s.Distribution != "":
		return nil
	case len(s.Sizes) == 0 || s.Min != 0 || s.Max != 0 || s.Mean != 0:
		return errors.New("give either sizes, or distribution with its min, max or mean")
	case len(s.Weights) != 0 && len(s.Weights) != len(s.Sizes):
		return fmt.Errorf("there are %d sizes but %d weights", len(s.Sizes), len(s.Weights))
	case len(s.Weights) != 0 && slices.Max(s.Weights) == 0:
		return errors.New("all weights are 0")
	}
	return nil
}

// Largest returns the largest packet.
func (s Sizes) Largest() unit.Bytes {
	switch {
	case s.Distribution == "":
		return slices.Max(s.Sizes)
	case s.Max == 0:
		return 12 * s.Mean // cuts 6 packets in a million
	}
	return s.Max
}

// Average returns the mean size in bytes.
func (s Sizes) Average() float64 {
	switch s.Distribution {
	case uniformSizes:
		return float64(s.Min+s.Max) / 2
	case exponentialSizes:
		return -float64(s.Mean) * math.Expm1(float64(s.Largest())*math.Log1p(-1/float64(s.Mean)))
	}
	var bytes float64
	for i, size := range s.Sizes {
		bytes += float64(size) * s.weight(i)
	}
	return bytes / s.totalWeight()
}

// MeanSquare returns the mean of the square of a size. For a distribution it is that of the continuous one.
func (s Sizes) MeanSquare() float64 {
	mean := s.Average()
	switch s.Distribution {
	case uniformSizes:
		return float64(mean*mean) + float64(s.Max-s.Min)*float64(s.Max-s.Min)/12
	case exponentialSizes:
		return min(2*mean, float64(s.Largest())) * mean
	}
	return s.MeanOf(func(bytes float64) float64 { return bytes * bytes })
}

// MeanOf returns the mean of a function of a size. For a distribution it is taken over evenly spaced quantiles.
func (s Sizes) MeanOf(of func(bytes float64) float64) float64 {
	const quantileBits = 12
	var sum float64
	if s.Distribution != "" {
		for i := range uint64(1 << quantileBits) {
			sum += of(float64(s.Draw((2*i + 1) << (63 - quantileBits))))
		}
		return sum / (1 << quantileBits)
	}
	for i, size := range s.Sizes {
		sum += float64(s.weight(i) * of(float64(size)))
	}
	return sum / s.totalWeight()
}

// Draw returns a size, given 64 random bits.
func (s Sizes) Draw(bits uint64) unit.Bytes {
	switch s.Distribution {
	case uniformSizes:
		return s.Min + unit.Bytes(random.Below(bits, int32(s.Max-s.Min+1)))
	case exponentialSizes: // in whole bytes, so geometric
		size := math.Log1p(-random.Fraction(bits)) / math.Log1p(-1/float64(s.Mean))
		return min(1+unit.Bytes(size), s.Largest())
	}
	left := random.Fraction(bits) * s.totalWeight()
	for i, size := range s.Sizes {
		left -= s.weight(i)
		if left < 0 {
			return size
		}
	}
	return s.Sizes[len(s.Sizes)-1]
}

func (s Sizes) weight(i int) float64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[i]
}

func (s Sizes) totalWeight() (total float64) {
	for i := range s.Sizes {
		total += s.weight(i)
	}
	return total
}

// MarshalJSON writes a single size as such.
func (s Sizes) MarshalJSON() ([]byte, error) {
	if len(s.Sizes) == 1 {
		return json.Marshal(s.Sizes[0])
	}
	type keys Sizes
	return json.Marshal(keys(s))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Sizes) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*s = Sizes{Sizes: make([]unit.Bytes, 1)}
		return json.Unmarshal(data, &s.Sizes[0])
	}
	type keys Sizes
	return json.Unmarshal(data, (*keys)(s))
}
