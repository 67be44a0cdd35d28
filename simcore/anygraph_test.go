package simcore_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/studykit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/topology"
)

// withoutRouters returns a family that builds the same fabrics, and leaves them to be routed as any graph is.
func withoutRouters(family topology.Family) topology.Family {
	fit := family.Fit
	family.Fit = func(r topology.Request) (topology.Shape, error) {
		shape, err := fit(r)
		build := shape.Build
		shape.Build = func() (*topology.Network, error) {
			return &topology.Network{Fabric: testkit.Must(build()).Fabric}, nil
		}
		return shape, err
	}
	return family
}

// asAnyGraph builds a design whose family has no routers.
func asAnyGraph(t *testing.T, study string) subject {
	registry := simcore.Builtin()
	for i, family := range registry.Families {
		registry.Families[i] = withoutRouters(family)
	}
	return testkit.Must(buildIn(t, registry, studykit.Design(t, "%s", study)))
}

func TestATreeRoutedAsAnyGraphIsAsBalancedAsDModKOnOneVC(t *testing.T) {
	trees := []string{"fattree, radix: 8, levels: 3", "fattree, radix: 12, levels: 2", "xgft, m: [6, 5], w: [1, 3]"}
	for _, tree := range trees {
		for _, pattern := range []string{"uniform", "tornado", "neighbour"} {
			for _, size := range []string{"", "endpoints: 24,"} {
				study := "{" + size + "topology: {family: " + tree + "}, switch: {vcs: 1}, workload: {pattern: " + pattern + "}}"
				if size != "" && !strings.Contains(tree, "levels: 2") { // which then has parallel cables
					continue
				}
				got := asAnyGraph(t, study)
				want := build(t, "%s", study).Routes
				if r := got.Routes; r.Bound < want.Bound*(1-1e-9) || r.Unsafe != nil || got.Structure().Notes != nil {
					t.Errorf("%s: the bound is %v, want %v; %v %v", study, r.Bound, want.Bound, r.Unsafe, got.Structure().Notes)
				}
			}
		}
	}
}

func TestSinglePathsShareLinksByTheirRates(t *testing.T) {
	graph := testkit.File(t, "two.edges", "a b 300Gbps\na b 100Gbps\n")
	m := build(t, "{topology: {family: file, path: %q, p: 8}}", graph)
	// 8 endpoints send 8/15 of their traffic over 400 Gb/s in all.
	testkit.Near(t, "the bound", m.Routes.Bound, 15/64.0, 1e-9)
}

func TestTooFewVCsForShortestPathsAreNotedAndGiveUpDownRoutes(t *testing.T) {
	const ring = "{topology: {family: torus, dims: [9]}, switch: {vcs: "
	roomy := asAnyGraph(t, ring+"8}}")
	tight := asAnyGraph(t, ring+"1}}")
	asked := build(t, ring+"8}, routing: up-down}")
	noted := func(s subject) bool {
		return slices.ContainsFunc(s.Structure().Notes, func(note string) bool { return strings.Contains(note, "up*/down*") })
	}
	onlyTightIsNoted := noted(tight) && !noted(roomy) && !noted(asked)
	if !onlyTightIsNoted || roomy.Structure().VCsNeeded != 2 || asked.Structure().VCsNeeded != 1 {
		t.Errorf("got %+v, %+v and %+v", roomy.Structure(), tight.Structure(), asked.Structure())
	}
	testkit.Near(t, "shortest hops", roomy.Routes.Hops, 2.5, 1e-9)
	hops := tight.Routes.Hops
	if hops <= 2.5 || hops != asked.Routes.Hops || tight.Routes.Unsafe != nil {
		t.Errorf("up*/down* takes %v hops, and %v when asked for", hops, asked.Routes.Hops)
	}
}
