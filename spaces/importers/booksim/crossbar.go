package booksim

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/netdse/netdse/simcore/traffic"
)

// Crossbar predicts the time that a packet spends in the last stage of BookSim's router.
//
// That stage is no pipeline. It takes all the flits that wait, holds them for S = st_final_delay cycles, and takes no
// others meanwhile (IQRouter::_SwitchEvaluate). No throughput is lost, but a packet that spans two batches leaves
// 2S - 1 cycles after it came. Every packet of S flits or more does, and so does one that starts a batch in an idle
// stage, unless it has only one flit.
type Crossbar struct {
	// Flits lists the sizes of packets, and Weights how often each occurs.
	Flits   []int
	Weights []float64
	// Arrivals is the packets that reach a router in a cycle, and Utilisation is that of an output.
	Arrivals, Utilisation float64
	// Routers is how many a packet passes.
	Routers float64
}

// Delay returns the mean for a given st_final_delay.
func (c Crossbar) Delay(setting int) float64 {
	s := float64(setting)
	var saved, alone, total float64
	for i, flits := range c.Flits {
		// With random arrivals, a spell of work lasts for its first batch and then until one gathers no flit.
		batches := 1 + math.Exp(c.Arrivals*(s+float64(flits)))
		if flits == 1 {
			batches = math.Exp(c.Arrivals * s)
		}
		busy := 1 / (1 + 1/(batches*s*c.Arrivals))
		// A packet that fits in one batch saves the cycles for which its output stood idle before it in that batch.
		slack := max(0, s-float64(flits))
		saved += c.Weights[i] * busy * (1 - c.Utilisation) * slack * slack / (2 * s)
		if flits == 1 {
			alone += c.Weights[i] * (1 - busy) * (s - 1)
		}
		total += c.Weights[i]
	}
	// Busy routers start their batches in step, but for the wait for their first packets. What one releases reaches the
	// next at the start of a batch, and saves nothing there, unless that wait outlasts the release.
	release := c.Utilisation * s * c.Arrivals / c.Routers
	outOfStep := -math.Expm1(-release) / release
	saved *= (1 + (c.Routers-1)*outOfStep) / c.Routers
	return 2*s - 1 - (saved+alone)/total
}

// Setting returns the st_final_delay whose delay is nearest to so many cycles.
func (c Crossbar) Setting(cycles float64) int {
	above := 1 + sort.Search(int(max(0, cycles)), func(i int) bool { return c.Delay(i+1) >= cycles })
	if above > 1 && cycles-c.Delay(above-1) < c.Delay(above)-cycles {
		return above - 1
	}
	return above
}

// crossbarCycles returns the mean time in a crossbar of so many cycles, in a study that lacks only its switch.
func (m *importer) crossbarCycles(setting int, s study, offered offer) float64 {
	const mostTerminals = 4096 // whose routes take a moment to walk
	if setting == 1 || slices.Min(offered.lengths) >= setting || m.err != nil {
		return float64(2*setting - 1)
	}
	machine, design, err := machineOf(s, mostTerminals)
	if err != nil {
		m.failf("st_final_delay", "for packets shorter than it, its time follows from the routes: %w", err)
		return 1
	}
	job := design.Workload.Job
	routes, err := machine.Inspect(context.Background(), machine.Place(traffic.Workload{Job: job}))
	if err != nil {
		m.failf("traffic", "%w", err)
		return 1
	}
	routers := routes.Jobs[0].Hops + 1
	terminals := float64(machine.Shape.Endpoints)
	passing := offered.load * routers * terminals // the flits that all routers pass on in a cycle
	stage := Crossbar{
		Flits:       offered.lengths,
		Arrivals:    passing / float64(machine.Shape.Chips) / (job.Packet.Average() / flitBytes),
		Utilisation: min(1, passing/(terminals+2*float64(machine.Shape.Links))),
		Routers:     routers,
	}
	for _, weight := range offered.packet.Weights {
		stage.Weights = append(stage.Weights, float64(weight))
	}
	return stage.Delay(setting)
}
