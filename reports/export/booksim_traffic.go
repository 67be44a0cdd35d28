package export

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// steadyJob returns the design's one job, if BookSim can offer it.
func steadyJob(f *file, d *design) (job traffic.Job, err error) {
	const instead = "; for the wiring alone, export to anynet"
	scenarios := d.Jobs()
	jobs := scenarios[0].Workload.All()
	job = jobs[0]
	switch {
	case d.QoS != nil:
		err = f.refusef("the design has traffic classes, and BookSim has none of their schedulers" + instead)
	case len(scenarios) > 1:
		err = f.refusef("the design has %d scenarios, and a config holds one workload; export to study, and keep one",
			len(scenarios))
	case len(jobs) > 1:
		err = f.refusef("the workload has %d jobs, and a config holds one"+instead, len(jobs))
	case job.Ends():
		err = f.refusef("the workload is an application, a collective or a trace, " +
			"and BookSim offers only steady traffic" + instead)
	case job.Matrix != nil:
		err = f.refusef("the workload is a traffic matrix, which BookSim cannot read" + instead)
	}
	return job, err
}

// bitPatterns gives BookSim's names for the patterns that permute the bits of a rank.
var bitPatterns = map[string]string{
	"transpose": "transpose", "complement": "bitcomp", "bit-reversal": "bitrev", "shuffle": "shuffle",
}

// trafficSetting returns BookSim's name for the job's pattern among all endpoints.
func trafficSetting(f *file, d *design, m *simcore.Machine, job traffic.Job) (string, error) {
	kind, err := d.registry.Pattern(job.Pattern)
	if err != nil {
		return "", err
	}
	params := param.WithDefaults(kind.Params, job.Params)
	ranks := m.Fabric.Endpoints()
	if name, onBits := bitPatterns[job.Pattern]; onBits {
		if bits.OnesCount(uint(ranks)) != 1 {
			return "", f.refusef("BookSim's %s needs a power of two of terminals, and there are %d", name, ranks)
		}
		return name, nil
	}
	switch job.Pattern {
	case "uniform", "diagonal":
		return job.Pattern, nil
	case "tornado":
		return gridPattern(f, m, job.Pattern, "tornado", params)
	case "neighbour":
		return gridPattern(f, m, job.Pattern, "neighbor", params)
	case "hotspot":
		if fraction := params.Float("fraction"); fraction != 1 {
			return "", f.refusef("BookSim's hotspots attract all the traffic, and these a fraction of %g", fraction)
		}
		hotspots := slices.Compact(slices.Sorted(slices.Values(params.Ints("hotspots"))))
		return "hotspot({" + braced(hotspots) + "})", nil
	case "dragonfly-adversarial":
		group := m.Shape.Group
		if params.Has("group") {
			group = params.Int("group")
		}
		if k := squareRoot(group / 2); 2*k*k == group && ranks%group == 0 {
			return fmt.Sprintf("bad_dragon({%d,1})", k), nil
		}
		return "", f.refusef("BookSim's bad_dragon needs whole groups of 2k² ranks, and these have %d", group)
	case "random-permutation":
		return "", f.refusef("BookSim would draw another permutation from the same seed")
	}
	return "", f.refusef("BookSim has no pattern %s", job.Pattern)
}

// gridPattern returns the setting for a pattern that shifts ranks along the dimensions of a grid.
func gridPattern(f *file, m *simcore.Machine, ours, theirs string, params param.Values) (string, error) {
	ranks := m.Fabric.Endpoints()
	grid := m.Shape.Grid
	if params.Has("dims") {
		grid = params.Ints("dims")
	} else if grid == nil {
		grid = []int{ranks}
	}
	sides := withoutUnitSides(grid)
	areEqual := len(sides) > 0 && slices.Min(sides) == slices.Max(sides)
	if !areEqual || math.Pow(float64(sides[0]), float64(len(sides))) != float64(ranks) {
		return "", f.refusef("BookSim's %s needs a grid of equal sides with one rank at each point", ours)
	}
	return fmt.Sprintf("%s({%d,%d,1})", theirs, sides[0], len(sides)), nil
}

func braced(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	return "{" + strings.Join(words, ",") + "}"
}

// packets is a list of sizes in flits, with whole weights.
type packets struct{ flits, weights []int }

// quantiles is the number of equally likely sizes that stand for a distribution.
const quantiles = 256

func packetsOf(sizes traffic.Sizes, c clock) (p packets) {
	const resolution = 1e6
	add := func(size unit.Bytes, weight int) {
		if i := slices.Index(p.flits, c.flits(size)); i >= 0 {
			p.weights[i] += weight
		} else if weight > 0 {
			p.flits = append(p.flits, c.flits(size))
			p.weights = append(p.weights, weight)
		}
	}
	for i := uint64(0); sizes.Distribution != "" && i < quantiles; i++ {
		add(sizes.Draw((2*i+1)*(1<<63/quantiles)), 1)
	}
	scale := 1.0
	isFraction := func(weight float64) bool { return weight != math.Round(weight) }
	if total := sum(sizes.Weights); total > resolution || slices.ContainsFunc(sizes.Weights, isFraction) {
		scale = resolution / total
	}
	for i, size := range sizes.Sizes {
		if len(sizes.Weights) == 0 {
			add(size, 1)
		} else {
			add(size, int(math.Round(sizes.Weights[i]*scale)))
		}
	}
	return p
}

// sizes returns the packets as a study has them.
func (p packets) sizes(c clock) (s traffic.Sizes) {
	for i, flits := range p.flits {
		s.Sizes = append(s.Sizes, unit.Bytes(flits)*c.flit)
		s.Weights = append(s.Weights, float64(p.weights[i]))
	}
	return s
}

func (p packets) settings() []string {
	if len(p.flits) == 1 {
		return []string{setting("packet_size", p.flits[0])}
	}
	ofOneClass := func(numbers []int) string { return "{" + braced(numbers) + "}" }
	return []string{setting("packet_size", ofOneClass(p.flits)), setting("packet_size_rate", ofOneClass(p.weights))}
}
