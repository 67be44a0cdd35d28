package model

import (
	"math"

	"github.com/netdse/netdse/simcore/unit"
)

// SwitchSize is the most that one kind of switch on sale offers.
type SwitchSize struct {
	Ports int
	Rate  unit.Rate
	// Stages counts the chips that a packet crosses in it: 1, or more in a chassis.
	Stages int
}

// SwitchSizes lists the kinds of switch on sale.
type SwitchSizes []SwitchSize

// Stages returns the fewest stages of any switch with so many ports of a rate; 1 if there is none.
func (sizes SwitchSizes) Stages(ports int, rate unit.Rate) int {
	var fastest unit.Rate
	for _, s := range sizes {
		fastest = max(fastest, s.Rate)
	}
	gang, fewest := Gang(rate, fastest), 0
	for _, s := range sizes {
		fits := ports*gang <= s.Ports && s.Rate*unit.Rate(gang) >= rate
		if fits && (fewest == 0 || s.Stages < fewest) {
			fewest = s.Stages
		}
	}
	return max(1, fewest)
}

// Gang returns how many of the fastest parts it takes side by side to carry a rate.
func Gang(rate, fastest unit.Rate) int {
	const rounding = 1e-9
	return int(math.Ceil(float64(rate/max(fastest, 1)) - rounding))
}
