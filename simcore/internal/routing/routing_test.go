package routing_test

import (
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// ring is five chips with an endpoint each. Port 0 leads to the next, and port 1 to the one before.
func ring() *fabric.Fabric {
	b := fabric.NewBuilder(5, func(int) fabric.Chip { return fabric.Chip{Ports: 2, Endpoints: 1} })
	for chip := range 5 {
		b.Connect(fabric.Port{Chip: chip}, fabric.Port{Chip: (chip + 1) % 5, Port: 1}, "ring")
	}
	return testkit.Must(b.Fabric())
}

// onward always takes port 0, in the second of two classes. As steps it offers both ports.
type onward struct{}

func (onward) Classes(_, _ int32) int { return 2 }

func (onward) Next(hops []route.Hop, _, _ int32, _ route.State) []route.Hop {
	return append(hops, route.Hop{Class: 1})
}

func (onward) Steps(hops []route.Hop, _, _ int32) []route.Hop {
	return append(hops, route.Hop{Ports: 2})
}

func TestEveryPortOnOfferIsPickedByAsManyBits(t *testing.T) {
	hops := []route.Hop{{Port: 7, Class: 1}, {Port: 2, Ports: 3, State: 9}}
	want := []route.Hop{
		{Port: 7, Ports: 1, Class: 1},
		{Port: 2, Ports: 1, State: 9}, {Port: 3, Ports: 1, State: 9}, {Port: 4, Ports: 1, State: 9},
	}
	for quarter, want := range want {
		first := uint64(quarter) << 62
		for _, bits := range []uint64{first, first + 1<<62 - 1} {
			if got := routing.Pick(hops, bits); got != want {
				t.Errorf("the bits %x pick %+v, want %+v", bits, got, want)
			}
		}
	}
}

func TestClassesShareOutTheVirtualChannels(t *testing.T) {
	f := ring()
	plain := routing.Plan{Fabric: f, Router: onward{}}
	adaptive := routing.Plan{Fabric: f, Router: routing.WithEscape(f, onward{}, onward{})}
	twoLegs := routing.Plan{Fabric: f, Router: onward{}, Detour: route.DetourAlways}
	for name, c := range map[string]struct {
		plan routing.Plan
		vcs  int
		want [][2]int
	}{
		"evenly":              {plan: plain, vcs: 5, want: [][2]int{{0, 2}, {2, 5}}},
		"too few":             {plan: plain, vcs: 1, want: [][2]int{{0, 1}, {0, 1}}},
		"one for each escape": {plan: adaptive, vcs: 8, want: [][2]int{{0, 1}, {1, 2}, {2, 8}}},
		"two legs":            {plan: twoLegs, vcs: 8, want: [][2]int{{0, 2}, {2, 4}, {4, 6}, {6, 8}}},
		"round faults":        {plan: plain.Repaired(adaptive.Router, 1), vcs: 7, want: [][2]int{{0, 3}, {3, 6}, {6, 7}}},
	} {
		classes := c.plan.Classes(0)
		got := make([][2]int, classes)
		for class := range got {
			got[class][0], got[class][1] = c.plan.VCs(class, classes, c.vcs)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestAdaptiveStepsComeInAClassOfTheirOwnBeforeTheEscape(t *testing.T) {
	f := ring()
	plan := routing.Plan{Fabric: f, Router: routing.WithEscape(f, onward{}, onward{})}
	got := plan.Router.Next(nil, 0, 2, 0)
	if want := []route.Hop{{Ports: 2, Class: 2 | route.Adaptive}, {Class: 1}}; !slices.Equal(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	if routing.Preference(got[0]) >= routing.Escape || routing.Preference(got[1]) != routing.Escape {
		t.Error("the escape is not the last resort")
	}
	if plan.EscapeOnly().Router != (onward{}) || plan.EscapeOnly().EscapeOnly() != nil {
		t.Error("the escapes alone are not the router that was given")
	}
}

func TestADetourIsWeighedByItsTwoLegs(t *testing.T) {
	plan := routing.Plan{Fabric: ring(), Router: onward{}}
	if via, direct, around := plan.Weigh(nil, 0, 2, 3); via != 3 || direct != 2 || around != 3+4 {
		t.Errorf("by way of %d it is %d links against %d, want 3, 7 and 2", via, around, direct)
	}
}

func TestPOWARGroupsTheUpPortsOfATreeAndElsewhereTheTrunks(t *testing.T) {
	b := fabric.NewBuilder(3, func(chip int) fabric.Chip {
		return []fabric.Chip{{Ports: 2, Endpoints: 1}, {Ports: 1}, {Ports: 1}}[chip]
	})
	for port := range 2 {
		b.Connect(fabric.Port{Chip: 0, Port: port}, fabric.Port{Chip: 1 + port}, "up")
	}
	f := testkit.Must(b.Fabric()).WithCables(func(link int32) fabric.Cable { return fabric.Cable{Parallel: 1 + link} })
	if got := routing.Heights(f); !slices.Equal(got, []int32{1, 2, 2}) {
		t.Errorf("the heights are %v", got)
	}
	for tree, want := range map[bool][][]int32{true: {{0, 1}}, false: {{1}, {3}}} {
		plan := routing.Plan{Fabric: f, Tree: tree}
		if got := plan.Groups(); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("as a tree, %v: got %v, want %v", tree, got, want)
		}
	}
}

func TestACycleIsFoundOnlyWhereThereIsOne(t *testing.T) {
	for name, c := range map[string]struct {
		edges [][]int32
		want  []int32
	}{
		"a diamond":      {edges: [][]int32{{1, 2}, {3}, {3}, {}}},
		"a loop":         {edges: [][]int32{{}, {1}}, want: []int32{1}},
		"behind a trail": {edges: [][]int32{{1}, {2, 4}, {3}, {1}, {}}, want: []int32{1, 2, 3}},
	} {
		got := routing.FindCycle(len(c.edges), func(from int32, to []int32) []int32 { return append(to, c.edges[from]...) })
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	got := routing.Describe(ring(), []routing.Channel{{Link: 0, VC: 1}, {Link: 3}})
	if want := "s0->s1 vc1, s1->s0 vc0"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
