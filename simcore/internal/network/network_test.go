package network_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/studykit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
)

func newFitter() network.Fitter {
	return network.Fitter{
		Registry:    network.Registry(simcore.Builtin()),
		EngineBytes: func(cables float64, _ *model.Network) float64 { return 1000 * cables },
	}
}

func fit(design *spaces.Design) (*network.Blueprint, error) {
	return newFitter().Fit(design.Network, design.Jobs(), design.Simulation.Memory)
}

func build(t *testing.T, study string) *network.Machine {
	return testkit.Must(network.Build(testkit.Must(fit(studykit.Design(t, "%s", study)))))
}

func TestFitSaysHowFarADesignMisses(t *testing.T) {
	for cause, c := range map[string]struct {
		change func(*model.Network)
		miss   float64
	}{
		"too few endpoints": {func(n *model.Network) { n.Endpoints = 20 }, 1 - 16.0/20},
		"radix exceeded":    {func(n *model.Network) { n.Topology.Radix = 4 }, 5.0/4 - 1},
		"no exact fit": {func(n *model.Network) {
			n.Endpoints = 10
			n.Topology.Fit = model.ExactFit
		}, 16.0/10 - 1},
		"powar has no links to spare": {func(n *model.Network) { n.Routing.Algorithm = model.POWAR }, 1},
	} {
		design := studykit.Design(t, "topology: {family: torus, dims: [4, 4]}")
		c.change(&design.Network)
		_, err := fit(design)
		var refusal *model.Refusal
		if !errors.As(err, &refusal) || refusal.Cause != cause {
			t.Fatalf("got %v, want %s", err, cause)
		}
		testkit.Near(t, cause, refusal.Miss, c.miss, 1e-12)
	}
}

func TestFittingAResolvedNetworkChangesNothing(t *testing.T) {
	for _, study := range []string{
		"{endpoints: 50, topology: {family: dragonfly, planes: 2}, routing: ugal}",
		"{endpoints: 32, topology: {family: fattree, radix: 8}, host: {xpus: 4, nics: 2}, power: pdt, faults: 5%}",
		"{topology: {family: xgft, m: [8]}, switch: {architecture: hierarchical}, qos: {classes: [a, b]}}",
	} {
		design := studykit.Design(t, "%s", study)
		first := testkit.Must(fit(design))
		design.Network = first.Network
		second := testkit.Must(fit(design))
		if !reflect.DeepEqual(first.Network, second.Network) || first.Shape.Identity != second.Shape.Identity {
			t.Errorf("%s: got %+v, and then %+v", study, first.Network, second.Network)
		}
	}
}

func TestAWorkloadIsPlacedOnceForAllMachinesOfItsBlueprint(t *testing.T) {
	built := 0
	fitter := newFitter()
	fitter.Registry.Apps = []program.App{{Name: "counted", Build: func(r program.Request) (*program.Graph, error) {
		built++
		return program.OneCollective(r, program.Step{Op: program.AllReduce, Bytes: 1024})
	}}}
	design := studykit.Design(t, `{topology: {family: torus, dims: [4, 4]}, power: pdt, faults: 5%%,
		workload: {application: all-reduce}}`)
	design.Workload.Application = "counted"
	blueprint := testkit.Must(fitter.Fit(design.Network, design.Jobs(), design.Simulation.Memory))
	placement := blueprint.Place(*design.Workload)
	if built != 0 {
		t.Errorf("the job was built %d times before it was needed", built)
	}
	testkit.Must(0, placement.Check())
	for _, variant := range []*network.Blueprint{blueprint, blueprint.AlwaysOn(), blueprint.Intact()} {
		testkit.Must(placement.On(testkit.Must(network.Build(variant))).Jobs())
	}
	if built != 1 {
		t.Errorf("the job was built %d times, want once", built)
	}
}

func TestJobsThatEndNeverShareAnEndpoint(t *testing.T) {
	design := studykit.Design(t, `{topology: {family: torus, dims: [8]}, workload: [
		{collective: barrier}, {collective: barrier, placement: [1, 6]}, {collective: barrier}, {load: 0.1}]}`)
	jobs := testkit.Must(testkit.Must(fit(design)).Place(*design.Workload).Jobs())
	// The list has the first pick, the two without a size split the rest, and steady traffic runs everywhere.
	for i, want := range [][]int32{{0, 2, 3}, {1, 6}, {4, 5, 7}, {0, 1, 2, 3, 4, 5, 6, 7}} {
		if got := jobs[i].Endpoint; !slices.Equal(got, want) {
			t.Errorf("job %d is on %v, want %v", i, got, want)
		}
	}
}

func TestRanksShareTheNICsOfTheirHost(t *testing.T) {
	design := studykit.Design(t, "{endpoints: 8, topology: {family: fattree}, host: {xpus: 4, nics: 2}}")
	job := testkit.Must(testkit.Must(fit(design)).Place(*design.Workload).Jobs())[0]
	if want := []int32{0, 0, 1, 1, 2, 2, 3, 3}; !slices.Equal(job.Endpoint, want) {
		t.Errorf("the ranks are behind the endpoints %v, want %v", job.Endpoint, want)
	}
	if !job.StaysInHost(0, 3) || job.StaysInHost(3, 4) {
		t.Errorf("the hosts are %v", job.Hosted.Hosts)
	}
	testkit.Near(t, "the share that leaves a host", job.OnFabric().Pattern.Sends(0), 4.0/7, 1e-12)
}

func TestOnlyTheCablesOfEndpointsInUseAreBought(t *testing.T) {
	machine := build(t, "{endpoints: 10, topology: {family: torus, dims: [4, 4]}}")
	cables := map[bool]int{}
	for _, group := range machine.Inventory.CableGroups() {
		cables[group.Tier == fabric.EndpointTier] += group.Count
	}
	if cables[true] != 10 || cables[false] != 32 {
		t.Errorf("got %d cables to endpoints and %d between switches, want 10 and 32", cables[true], cables[false])
	}
	want := []model.Boxes{{Ports: 5, Rate: 400 * unit.Gbps, Count: 16}}
	if got := machine.Inventory.Boxes(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestALargerFractionOfFaultsAddsToASmallerOne(t *testing.T) {
	few := build(t, "{topology: {family: torus, dims: [5, 10]}, faults: 3%}")
	more := build(t, "{topology: {family: torus, dims: [5, 10]}, faults: 7%}")
	if few.FailedCables() != 3 || more.FailedCables() != 7 {
		t.Errorf("of 100 cables %d and %d failed", few.FailedCables(), more.FailedCables())
	}
	for link := range int32(few.Fabric.Ports()) {
		if few.Working().Link(link).Parallel < more.Working().Link(link).Parallel {
			t.Errorf("link %d fails only under the smaller fraction", link)
		}
	}
}

// rising routes a ring one way round, on a second class once it has passed the last chip.
type rising struct{ chips int32 }

func (rising) Classes(_, _ int32) int { return 2 }

func (r rising) Next(hops []route.Hop, chip, _ int32, state route.State) []route.Hop {
	if chip == r.chips-1 {
		state = 1
	}
	return append(hops, route.Hop{Class: uint8(state), State: state})
}

func TestAnAlgorithmMayBringItsOwnRouter(t *testing.T) {
	fitter := newFitter()
	fitter.Registry.Routings = []route.Algorithm{{
		Name:   "minimal",
		Params: []param.Decl{{Name: "most", Min: 1, Max: 64, Default: param.Int(8)}},
		Router: func(basis route.Basis) (route.Router, error) {
			if basis.Fabric.Chips() > basis.Params.Int("most") {
				return nil, errors.New("the ring is too long")
			}
			return rising{int32(basis.Fabric.Chips())}, nil
		},
	}}
	ring := func(chips int) (*network.Machine, error) {
		design := studykit.Design(t, "topology: {family: torus, dims: [%d]}", chips)
		return network.Build(testkit.Must(fitter.Fit(design.Network, []traffic.Scenario{}, unit.GiB)))
	}
	routing := testkit.Must(ring(8)).Routing
	if links := routing.Plan.Length(nil, 1, 0); links != 7 || routing.VCsNeeded != 2 {
		t.Errorf("the way back to a neighbour has %d links and needs %d VCs, want 7 and 2", links, routing.VCsNeeded)
	}
	var refusal *model.Refusal
	if _, err := ring(9); !errors.As(err, &refusal) || !strings.HasSuffix(refusal.Reason, "the ring is too long") {
		t.Errorf("got %v, want a refusal", err)
	}
}
