package analysis_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/studykit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/internal/analysis"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/internal/trial"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

type subject struct {
	machine   *network.Machine
	placement *network.Placement
	routes    model.Routes
}

func inspect(t *testing.T, study string) subject {
	design := studykit.Design(t, "%s", study)
	fitter := network.Fitter{Registry: network.Registry(simcore.Builtin()), EngineBytes: trial.EngineBytes}
	blueprint := testkit.Must(fitter.Fit(design.Network, design.Jobs(), design.Simulation.Memory))
	s := subject{machine: testkit.Must(network.Build(blueprint)), placement: blueprint.Place(*design.Workload)}
	s.routes = testkit.Must(analysis.Routes(t.Context(), s.machine, s.placement))
	return s
}

// From any of 5 switches in a ring, two others are one link away and two are two. A sender thus puts 1.5 on the links,
// of which there are two for each switch.
func TestARingOfFiveHasTheFiguresOfAHandCount(t *testing.T) {
	s := inspect(t, "{topology: {family: torus, dims: [5]}, link: {latency: 10ns}}")
	structure := analysis.Structure(s.machine)
	if structure.Chips != 5 || structure.Links != 5 || structure.Diameter != 2 || structure.Radix != 3 {
		t.Errorf("got %+v", structure)
	}
	testkit.Near(t, "hops", s.routes.Hops, 1.5, 1e-12)
	testkit.Near(t, "the bound, which the endpoints' own links set", s.routes.Bound, 1, 1e-12)
	const wires, switches, sending = 3.5 * 10, 2.5 * 100, 4096 * 8 / 400.0
	latency := s.routes.ZeroLoadLatency(s.placement.Workload, 400*unit.Gbps)
	testkit.Near(t, "the zero-load latency", latency, wires+switches+sending, 1e-3)
	if lower, upper := analysis.Bisection(s.machine); lower != 800*unit.Gbps || upper != lower {
		t.Errorf("the bisection is from %v to %v, want two links", lower, upper)
	}
}

func TestTheBoundNamesTheTierThatSetsIt(t *testing.T) {
	s := inspect(t, "{topology: {family: torus, dims: [5]}, link: {tiers: {dim0: {rate: 100Gbps}}}}")
	testkit.Near(t, "the bound", s.routes.Bound, 0.25/0.75, 1e-12)
	if b := s.routes.Bottleneck; b.Tier != "dim0" || b.Links != 10 {
		t.Errorf("the bottleneck is %+v, want all 10 directed links of the ring", b)
	}
}

func TestARingOnOneVirtualChannelIsShownItsCycle(t *testing.T) {
	unsafe := inspect(t, "{topology: {family: torus, dims: [5]}, switch: {vcs: 1}}").routes.Unsafe
	if unsafe == nil || unsafe.Cause != network.TooFewVCs || strings.Count(unsafe.Reason, "->") != 5 {
		t.Errorf("got %v, want a cycle of five links", unsafe)
	}
}

func TestTheSurveyOfAGenericNetworkGivesADesignItsOwnFigures(t *testing.T) {
	s := inspect(t, `{topology: {family: dragonfly, p: 2, a: 4, h: 2}, link: {rate: 100Gbps}, switch: {latency: 70ns},
		workload: {load: 0.3, packet: 1KiB}}`)
	blueprint := s.machine.Blueprint
	scenarios := []traffic.Scenario{{Weight: 1, Workload: s.placement.Workload}}
	generic, genericScenarios := analysis.Generic(blueprint, scenarios, model.Particulars{})
	survey := testkit.Must(analysis.NewSurvey(t.Context(), testkit.Must(network.Build(generic)), genericScenarios))
	if lacks := survey.Lacks(blueprint); lacks != (model.Particulars{}) {
		t.Fatalf("the survey lacks %+v", lacks)
	}
	structure, routes := survey.For(blueprint, scenarios)
	if want := analysis.Structure(s.machine); !reflect.DeepEqual(structure, want) {
		t.Errorf("got %+v, want %+v", structure, want)
	}
	got, _ := survey.Estimator(blueprint, 0, s.placement.Workload, routes[0]).Estimate()
	want, _ := testkit.Must(analysis.NewEstimator(t.Context(), s.machine, s.placement)).Estimate()
	if want.Latency.Mean <= s.routes.ZeroLoadLatency(s.placement.Workload, 100*unit.Gbps) {
		t.Errorf("the estimate of %v ns has no queueing", want.Latency.Mean)
	}
	testkit.Near(t, "the estimated latency", got.Latency.Mean, want.Latency.Mean, 0.01)
}

// A group has 4 of the switch's 16 endpoints, so 12 of a sender's 15 peers are beyond its one central link.
func TestTheCentreOfAHierarchicalSwitchBoundsWhatLeavesAGroup(t *testing.T) {
	s := inspect(t, `{topology: {family: fattree, radix: 16, levels: 1},
		switch: {architecture: hierarchical, group_ports: 4, central_links: 1, central_speedup: 2}}`)
	testkit.Near(t, "the bound", s.routes.Bound, 2/(4*12.0/15), 1e-9)
	if b := s.routes.Bottleneck; b.Tier != "central" || b.Links != 4 {
		t.Errorf("the bottleneck is %+v, want the central link of each group", b)
	}
}

// Of a sender's 7 peers, 3 are in its own host, and are reached by a link of a tenth of the NIC's rate.
func TestTheLinksInsideHostsBoundWhatStaysThere(t *testing.T) {
	s := inspect(t, "{topology: {family: fattree, radix: 8, levels: 1}, host: {xpus: 4, bandwidth: 40Gbps}}")
	testkit.Near(t, "the bound", s.routes.Bound, 0.1/(3.0/7), 1e-9)
	if b := s.routes.Bottleneck; b.Tier != "host" || b.Links != 16 {
		t.Errorf("the bottleneck is %+v, want both directions of each xPU's link", b)
	}
}
