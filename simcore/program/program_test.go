package program_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

func TestAProgramListsWhoWaitsForEachStep(t *testing.T) {
	b := program.Builder{Steps: make([]program.Step, 4)}
	b.After(3, 0)
	b.After(1, 0)
	b.AfterStart(2, 0)
	b.After(1, 2)
	p := testkit.Must(b.Build())
	if !slices.Equal(p.AfterEnd(0), []int32{3, 1}) || !slices.Equal(p.AfterStart(0), []int32{2}) {
		t.Errorf("%v wait for the end of step 0, and %v for its start", p.AfterEnd(0), p.AfterStart(0))
	}
	if !slices.Equal(p.Needs, []int32{0, 2, 1, 1}) || len(p.AfterEnd(3)) > 0 {
		t.Errorf("the steps need %v, and %v wait for the last", p.Needs, p.AfterEnd(3))
	}
}

func TestACycleIsNamedWithoutTheStepsThatHangOnIt(t *testing.T) {
	var b program.Builder
	first := b.Add(program.Step{})
	second := b.Add(program.Step{}, first)
	b.AfterStart(first, second)
	b.Add(program.Step{}, second)
	const want = "the dependencies form a cycle: step 1 waits for step 0, then step 1"
	if _, err := b.Build(); err == nil || err.Error() != want {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestADependencyOnAMissingStepIsAnError(t *testing.T) {
	for _, missing := range []int32{-1, 1} {
		var b program.Builder
		b.Add(program.Step{}, missing)
		if _, err := b.Build(); err == nil || !strings.Contains(err.Error(), "there are only 1 steps") {
			t.Errorf("step %d: got %v", missing, err)
		}
	}
}

func TestARelativePeerWrapsRound(t *testing.T) {
	for offset, want := range map[int32]int32{1: 2, 4: 0, -2: 4, -7: 4} {
		step := program.Step{Peer: offset, Relative: true}
		if got := step.PeerOf(1, 5); got != want {
			t.Errorf("%d places from rank 1 of 5 is %d, want %d", offset, got, want)
		}
	}
}

func TestARooflineTakesTheSlowerOfOperationsAndBytes(t *testing.T) {
	roofline := program.Roofline{Peak: 1e12, Bandwidth: 8 * unit.Gbps} // 1 ps for an operation, 1 ns for a byte
	for want, step := range map[float64]program.Step{
		5000: {Time: 1, Ops: 5000, Bytes: 2},
		7000: {Time: 1, Ops: 5000, Bytes: 7},
		33:   {Time: 33, Bytes: 7},
	} {
		testkit.Near(t, "picoseconds", roofline.Duration(&step), want, 1e-9)
	}
}

func TestAnAppIsBuiltWithEveryDefault(t *testing.T) {
	var got param.Values
	app := program.App{
		Params:  []param.Decl{{Name: "rows", Default: param.Int(3)}, {Name: "batch"}},
		Choices: []param.Decl{{Name: "parts", Default: param.Int(1)}},
		Complete: func(ranks int, given param.Values) param.Values {
			return given.With("batch", param.Int(ranks*given.Int("rows")))
		},
		Build: func(r program.Request) (*program.Graph, error) {
			got = r.Params
			return program.Alike(new(program.Builder), r.Ranks.Count)
		},
	}
	testkit.Must(app.Graph(program.Request{Ranks: program.Ranks{Count: 4}, Params: param.Values{"parts": param.Int(2)}}))
	if got.Int("rows") != 3 || got.Int("batch") != 12 || got.Int("parts") != 2 {
		t.Errorf("Build is given %v", got)
	}
}

func TestAnAppMustGiveEachOfEnoughRanksAProgram(t *testing.T) {
	idle := testkit.Must(new(program.Builder).Build())
	for _, c := range []struct {
		ranks int
		graph *program.Graph
		want  string
	}{
		{1, &program.Graph{Ranks: []*program.Program{idle}}, "mine needs at least 2 ranks, and has 1"},
		{2, nil, "mine has not made one program for each of its 2 ranks"},
		{2, &program.Graph{Ranks: []*program.Program{idle}}, "mine has not made"},
		{2, &program.Graph{Ranks: []*program.Program{idle, nil}}, "mine has not made"},
	} {
		app := program.App{Name: "mine", MinRanks: 2}
		app.Build = func(program.Request) (*program.Graph, error) { return c.graph, nil }
		_, err := app.Graph(program.Request{Ranks: program.Ranks{Count: c.ranks}})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestALayoutFollowsTheTopologyUnlessItsKeyIsGiven(t *testing.T) {
	layout := program.Layout{
		Key: param.Decl{Name: "dims", Kind: param.IntsKind},
		Own: func(r program.Ranks) param.Value { return program.Sides(r.Grid...) },
	}
	ranks := program.Ranks{Count: 24, Grid: []int{4, 1, 3}}
	sides, perPoint, err := layout.Grid(ranks, nil)
	if err != nil || !slices.Equal(sides, []int{4, 3}) || perPoint != 2 || !layout.Open(nil) {
		t.Errorf("got %v with %d ranks at a point, and %v", sides, perPoint, err)
	}
	given := param.Values{"dims": param.Ints(5), "pairs": param.Text("same")}
	if _, _, err := layout.Grid(ranks, given); err == nil || layout.Open(given) {
		t.Error("24 ranks fill a grid of 5, or the layout is still open")
	}
	if param.Canonical(layout.Params(), given).Has("pairs") {
		t.Error("pairs is kept beside dims")
	}
}
