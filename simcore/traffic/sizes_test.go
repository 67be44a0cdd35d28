package traffic_test

import (
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

func TestTheMomentsOfSizesAreThoseOfTheirDraws(t *testing.T) {
	for name, c := range map[string]struct {
		sizes        traffic.Sizes
		mean, square float64
	}{
		"listed": {sizes: traffic.Sizes{Sizes: []unit.Bytes{100, 300}}, mean: 200, square: 50_000},
		"weighted": {
			sizes: traffic.Sizes{Sizes: []unit.Bytes{100, 300}, Weights: []float64{3, 1}},
			mean:  150, square: 30_000,
		},
		"uniform": {
			sizes: traffic.Sizes{Distribution: "uniform", Min: 1000, Max: 4000},
			mean:  2500, square: 2500*2500 + 3000*3000/12,
		},
		"exponential": {sizes: traffic.Sizes{Distribution: "exponential", Mean: 1000}, mean: 1000, square: 2e6},
	} {
		const tolerance = 0.005
		testkit.Near(t, name+": the mean", c.sizes.Average()/c.mean, 1, tolerance)
		testkit.Near(t, name+": the mean square", c.sizes.MeanSquare()/c.square, 1, tolerance)
		mean := c.sizes.MeanOf(func(bytes float64) float64 { return bytes })
		square := c.sizes.MeanOf(func(bytes float64) float64 { return bytes * bytes })
		testkit.Near(t, name+": the mean of the draws", mean/c.mean, 1, tolerance)
		testkit.Near(t, name+": the mean square of the draws", square/c.square, 1, tolerance)
	}
}
