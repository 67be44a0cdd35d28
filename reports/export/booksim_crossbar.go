package export

import (
	"math"
	"sort"
)

// crossbar predicts the time that a packet spends in the last stage of BookSim's router.
//
// That stage is no pipeline. It takes all the flits that wait, holds them for S = st_final_delay cycles, and takes no
// others meanwhile (IQRouter::_SwitchEvaluate). No throughput is lost, but a packet that spans two batches leaves
// 2S - 1 cycles after it came. Every packet of S flits or more does, and so does one that starts a batch in an idle
// stage.
type crossbar struct {
	packets packets
	// arrivals is the packets that reach a router in a cycle, and utilisation is that of an output.
	arrivals, utilisation float64
	// routers is how many a packet passes.
	routers float64
}

// delay returns the mean for a given st_final_delay.
func (c crossbar) delay(setting int) float64 {
	s := float64(setting)
	var saved float64
	for i, flits := range c.packets.flits {
		// With random arrivals, a spell of work lasts for its first batch and then until one gathers no flit.
		batches := 1 + math.Exp(c.arrivals*(s+float64(flits)))
		busy := 1 / (1 + 1/(batches*s*c.arrivals))
		// A packet that fits in one batch saves the cycles for which its output stood idle before it in that batch.
		slack := max(0, s-float64(flits))
		saved += float64(c.packets.weights[i]) * busy * (1 - c.utilisation) * slack * slack / (2 * s)
	}
	// Busy routers start their batches in step, but for the wait for their first packets. What one releases reaches the
	// next at the start of a batch, and saves nothing there, unless that wait outlasts the release.
	release := c.utilisation * s * c.arrivals / c.routers
	outOfStep := -math.Expm1(-release) / release
	saved *= (1 + (c.routers-1)*outOfStep) / c.routers
	return 2*s - 1 - saved/float64(sum(c.packets.weights))
}

// setting returns the st_final_delay whose delay is nearest to so many cycles.
func (c crossbar) setting(cycles float64) int {
	above := 1 + sort.Search(int(max(0, cycles)), func(i int) bool { return c.delay(i+1) >= cycles })
	if above > 1 && cycles-c.delay(above-1) < c.delay(above)-cycles {
		return above - 1
	}
	return above
}
