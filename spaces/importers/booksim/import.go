// Package booksim turns a BookSim 2 configuration into the equal study, in which one cycle is 1 ns and one flit
// is 64 bytes.
package booksim

import (
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/simcore/unit"
)

const flitBytes = 64

// MaxBytes is the size of the largest configuration that is read.
const MaxBytes = 1 << 20

// Imported is a study and the ways in which it differs from the configuration.
type Imported struct {
	// Study is YAML with ordinary keys only.
	Study    string
	Warnings []string
}

// Import reads a configuration. The source names it in messages; each override is a "key=value". An error is bad input.
func Import(r io.Reader, source string, overrides []string) (Imported, error) {
	text, err := input.Read(r, source, MaxBytes)
	if err != nil {
		return Imported{}, err
	}
	c, err := parse(text, source, overrides)
	if err != nil {
		return Imported{}, err
	}
	m := &importer{config: c}
	build := pick(c, "topology", c.text("topology"), topologies)
	if c.err != nil {
		return Imported{}, c.err
	}
	equal := m.study(build(m))
	m.warnOfTheRest()
	if c.err != nil {
		return Imported{}, c.err
	}
	const heading = "Imported from a BookSim 2 configuration: one cycle is 1 ns, and one flit is 64 bytes."
	written, err := output.YAML(equal, map[string]string{"$.version": heading})
	return Imported{Study: written, Warnings: m.warnings}, err
}

type importer struct {
	*config
	warnings []string
}

func (m *importer) warnf(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

func (m *importer) study(net network) study {
	load, packet, longest := m.packets()
	s := study{
		Version:  1,
		Name:     output.Quoted(strings.TrimSuffix(filepath.Base(m.source), filepath.Ext(m.source))),
		Topology: net.topology,
		Routing:  net.routing,
		Link:     linkKeys{Rate: fmt.Sprintf("%dGbps", flitBytes*8), Latency: cycles(1), Tiers: net.tiers},
		Workload: workloadKeys{
			Pattern: m.pattern(), Load: load, Packet: packet, Arrivals: "bernoulli", Self: true, Placement: net.placement,
		},
		Switch:     m.router(net, longest),
		Simulation: m.simulation(),
	}
	if s.Switch.Interleave { // which only the flit model shows
		s.Simulation.Model = "flit"
	}
	return s
}

// router returns the switch that equals BookSim's router, if the longest packet has so many flits.
func (m *importer) router(net network, longest int) switchKeys {
	vcs := m.whole("num_vcs", 1, 64)
	buffer := m.whole("vc_buf_size", 1, 1<<24)
	if vcs < net.vcs {
		m.warnf("num_vcs is raised from %d to %d: with fewer VCs, routing_function = %s is not free of deadlock",
			vcs, net.vcs, m.text("routing_function"))
		vcs = net.vcs
	}
	delay := func(key string) int { return m.whole(key, 0, 1e6) }
	route := delay("routing_delay")
	vcAllocation := delay("vc_alloc_delay")
	switchAllocation := delay("sw_alloc_delay")
	if m.whole("speculative", 0, 1) == 1 {
		m.warnf("speculative = 1 is approximated: speculation always succeeds")
		vcAllocation = max(0, vcAllocation-switchAllocation)
	}
	clock := m.number("internal_speedup", 1, 8)
	if clock > 1 {
		m.warnf("internal_speedup = %g is approximated: the pipeline is shorter and inputs feed the crossbar faster, "+
			"but outputs have no buffers", clock)
	}
	crossbar := delay("st_prepare_delay") + delay("st_final_delay")
	if crossbar > 1 {
		spanned := crossbar + min(crossbar, longest) - 1
		m.warnf("st_final_delay is approximated: BookSim's crossbar works in batches, "+
			"and holds a packet for %d to %d cycles; the study takes %d", crossbar, 2*crossbar-1, spanned)
		crossbar = spanned
	}
	pipeline := float64(route + vcAllocation + switchAllocation + crossbar)
	return switchKeys{
		VCs:         vcs,
		Buffer:      unit.Bytes(buffer * flitBytes).String(),
		Latency:     cycles(math.Ceil(pipeline / clock)),
		OneChip:     true,
		Speedup:     output.Decimal(clock * float64(m.whole("input_speedup", 1, 8))),
		Turnaround:  cycles(math.Floor(float64(route+vcAllocation) / clock)),
		CreditDelay: cycles(delay("credit_delay")),
		Interleave:  m.whole("hold_switch_for_packet", 0, 1) == 0 && longest > 1,
	}
}

func (m *importer) simulation() (keys simulationKeys) {
	if m.text("seed") == "time" {
		m.warnf("seed = time is not modelled: runs are repeatable, with seed 0")
	} else {
		keys.Seed = m.whole("seed", 0, math.MaxInt32)
	}
	if count := m.whole("sim_count", 1, 1000); count > 1 {
		keys.Replicates = count
	}
	kind := m.text("sim_type")
	ends := map[string]bool{"latency": false, "throughput": false, "batch": true}
	if pick(m.config, "sim_type", kind, ends) {
		m.warnf("sim_type = batch is not modelled: the traffic is steady, so the results will differ widely")
	}
	// Otherwise BookSim stops when its figures settle, and netdse does the same by its own rule.
	if m.number("stopping_thres", -1, 1e9) != 0 && kind != "throughput" {
		return keys
	}
	period := m.whole("sample_period", 1, 1e8)
	warmup := max(1, m.whole("warmup_periods", 0, 1000))
	measured := max(1, m.whole("max_samples", 1, 1000)-warmup)
	keys.Warmup = cycles(warmup * period)
	keys.Duration = cycles(measured * period)
	return keys
}

func (m *importer) warnOfTheRest() {
	for _, a := range assumptions {
		value := m.text(a.key)
		if number, err := unit.ParseNumber(value); err == nil {
			value = output.Decimal(number).String()
		}
		if value != "" && value != a.value {
			m.warnf("%s = %s is not modelled: %s", a.key, strings.Trim(input.Quote(value), `"`), a.instead)
		}
	}
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(m.given)), func(key string) bool { return m.used[key] })
	if len(unused) > 0 {
		m.warnf("these settings are not used: %s", strings.Join(unused, ", "))
	}
}
