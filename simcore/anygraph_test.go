package simcore_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/topology"
)

// asAnyGraph builds a design whose family has forgotten its routers.
func asAnyGraph(t *testing.T, study string) subject {
	s := build(t, "%s", study)
	bare, own := *s.Blueprint, s.Shape.Build
	bare.Shape.Build = func() (*topology.Network, error) { return &topology.Network{Fabric: testkit.Must(own()).Fabric}, nil }
	s.Machine = testkit.Must(bare.Build())
	s.Trial.Routes = testkit.Must(s.Machine.Routes(t.Context(), s.Workload))
	return s
}

func TestATreeRoutedAsAnyGraphIsAsBalancedAsDModKOnOneVC(t *testing.T) {
	for _, tree := range []string{"fattree, radix: 8, levels: 3", "fattree, radix: 12, levels: 2", "xgft, m: [6, 5], w: [1, 3]"} {
		for _, pattern := range []string{"uniform", "tornado", "neighbour"} {
			for _, size := range []string{"", "endpoints: 24,"} {
				study := "{" + size + "topology: {family: " + tree + "}, switch: {vcs: 1}, workload: {pattern: " + pattern + "}}"
				if size != "" && !strings.Contains(tree, "levels: 2") { // which then has parallel cables
					continue
				}
				got := asAnyGraph(t, study)
				want := build(t, "%s", study).Trial.Routes
				if r := got.Trial.Routes; r.Bound < want.Bound*(1-1e-9) || r.Unsafe != nil || got.Structure().Notes != nil {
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
	testkit.Near(t, "the bound", m.Trial.Routes.Bound, 15/64.0, 1e-9)
}

func TestTooFewVCsForShortestPathsAreNotedAndGiveUpDownRoutes(t *testing.T) {
	const ring = "{topology: {family: torus, dims: [9]}, switch: {vcs: "
	roomy := asAnyGraph(t, ring+"8}}")
	tight := asAnyGraph(t, ring+"1}}")
	asked := build(t, ring+"8}, routing: up-down}")
	noted := func(s subject) bool {
		return slices.ContainsFunc(s.Structure().Notes, func(note string) bool { return strings.Contains(note, "up*/down*") })
	}
	if noted(roomy) || !noted(tight) || noted(asked) || roomy.Structure().VCsNeeded != 2 || asked.Structure().VCsNeeded != 1 {
		t.Errorf("got %+v, %+v and %+v", roomy.Structure(), tight.Structure(), asked.Structure())
	}
	testkit.Near(t, "shortest hops", roomy.Trial.Routes.Hops, 2.5, 1e-9)
	if hops := tight.Trial.Routes.Hops; hops <= 2.5 || hops != asked.Trial.Routes.Hops || tight.Trial.Routes.Unsafe != nil {
		t.Errorf("up*/down* takes %v hops, and %v when asked for", hops, asked.Trial.Routes.Hops)
	}
}
