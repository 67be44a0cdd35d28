package executor

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

func TestStepsTakeTheTimesWorkedOutByHand(t *testing.T) {
	type own = func(*program.Builder)
	idle := func(*program.Builder) {}
	load := func(b *program.Builder) { b.Add(program.Step{Kind: program.Memory, Bytes: 100}) }
	for name, c := range map[string]struct {
		ranks    []own
		sharedBy int
		want     unit.Time
	}{
		"resources serve one step each": {want: 30, ranks: []own{func(b *program.Builder) {
			b.Add(work(10*ns, 1))
			b.Add(work(20*ns, 1))
			b.Add(work(25*ns, 2))
		}}},
		"the lowest ready step goes first": {want: 5 + 1 + 100, ranks: []own{func(b *program.Builder) {
			short := b.Add(work(ns, 1))
			long := b.Add(work(50*ns, 1))
			b.Add(work(100*ns, 2), short)
			b.After(long, b.Add(work(5*ns, 0)))
			b.After(short, b.Add(work(5*ns, 0)))
		}}},
		"a step may wait for another's start": {want: 7 + 20, ranks: []own{func(b *program.Builder) {
			b.AfterStart(b.Add(work(20*ns, 0)), b.Add(work(15*ns, 0), b.Add(work(7*ns, 0))))
		}}},
		"an absolute time": {want: 40 + 1, ranks: []own{func(b *program.Builder) {
			until := b.Add(program.Step{Kind: program.Until, Time: 40 * ns}, b.Add(work(30*ns, 0)))
			b.Add(work(ns, 0), b.Add(program.Step{Kind: program.Until, Time: 35 * ns}, until))
		}}},
		"the roofline takes the slower side": {want: 8 + 300 + 9, ranks: []own{func(b *program.Builder) {
			bound := b.Add(program.Step{Kind: program.Compute, Time: ns, Ops: 8000, Bytes: 1})
			b.Add(work(9*ns, 0), b.Add(program.Step{Kind: program.Compute, Ops: 8000, Bytes: 300}, bound))
		}}},
		"memory of its own": {ranks: []own{load, load, load}, want: 105},
		"memory of a node":  {ranks: []own{load, load, load}, sharedBy: 2, want: 2 * 105},
		"memory in a pool":  {ranks: []own{load, load, load}, sharedBy: 99, want: 3 * 105},
		"the job waits for a message that no step does": {want: 100 + 10, ranks: []own{
			func(b *program.Builder) { b.Add(send(100, 1, 0)) }, idle,
		}},
		"a message to oneself needs no network": {want: 3, ranks: []own{func(b *program.Builder) {
			b.Add(work(3*ns, 0), b.Add(from(0, 4)), b.Add(send(1000, 0, 4)))
		}}},
		"tags tell messages apart": {want: 1 + 10 + 500, ranks: []own{
			func(b *program.Builder) { b.Add(send(100, 1, 7)); b.Add(send(1, 1, 8)) },
			func(b *program.Builder) { b.Add(from(0, 7)); b.Add(work(500*ns, 0), b.Add(from(0, 8))) },
		}},
		"a message does not overtake one of its tag": {want: 100 + 10 + 500, ranks: []own{
			func(b *program.Builder) { b.Add(send(100, 1, 7)); b.Add(send(1, 1, 7)) },
			func(b *program.Builder) { b.Add(work(500*ns, 0), b.Add(from(0, 7))); b.Add(from(0, 7)) },
		}},
		"a wildcard that began first takes the first message": {want: 100 + 10 + 500, ranks: []own{
			func(b *program.Builder) { b.Add(send(100, 1, 7), b.Add(send(1, 1, 7))) },
			func(b *program.Builder) {
				b.Add(from(program.Any, program.Any))
				b.Add(work(499*ns, 0), b.Add(from(0, 7)))
			},
		}},
		"a message that came early is taken once": {want: 300 + 10 + 5, ranks: []own{
			func(b *program.Builder) { b.Add(send(1, 2, 7)) },
			func(b *program.Builder) { b.Add(send(300, 2, 9)) },
			func(b *program.Builder) {
				b.Add(work(5*ns, 0), b.Add(from(program.Any, program.Any), b.Add(from(0, program.Any), b.Add(work(50*ns, 0)))))
			},
		}},
	} {
		g := ranks(c.ranks...)
		g.Roofline = program.Roofline{Peak: 1e12, Bandwidth: 8 * unit.Gbps}
		g.Remote = program.Remote{Latency: 5 * ns, Bandwidth: 8 * unit.Gbps, SharedBy: c.sharedBy}
		if got := finish(t, g, traffic.Job{}).Progress().End; got != c.want*ns {
			t.Errorf("%s: got %s, want %s", name, got, c.want*ns)
		}
	}
}

func TestComputingOnSeveralResourcesCountsOnce(t *testing.T) {
	c := finish(t, ranks(
		func(b *program.Builder) {
			b.Add(work(30*ns, 1))
			b.Add(send(100, 1, 0), b.Add(program.Step{Kind: program.Pause, Time: 8 * ns}, b.Add(work(40*ns, 2))))
		},
		func(b *program.Builder) { b.Add(work(5*ns, 0), b.Add(from(0, 0))) },
	), traffic.Job{})
	w := c.Report().Work
	got := [4]int64{w.Compute, w.Exposed, w.Communicating, int64(c.Progress().Computing)}
	want := [4]int64{40_000, 115_000, 110_000, 45_000}
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAStallSaysWhoWaitsForWhat(t *testing.T) {
	reduces := func(b *program.Builder) { b.Add(call(program.AllReduce, 100)) }
	reducesAfterAnyMessage := func(b *program.Builder) {
		b.Add(call(program.AllReduce, 100), b.Add(from(program.Any, program.Any)))
	}
	for want, g := range map[string]*program.Graph{
		"stalls at 11ns, with 1 of 2 ranks unfinished: rank 1 waits at step 0 for a message from rank 0 with tag 4": ranks(
			func(b *program.Builder) { b.Add(send(1, 1, 3)) }, func(b *program.Builder) { b.Add(from(0, 4)) }),
		"rank 0 waits at step 0 for rank 1 to join the all-reduce of all ranks; " +
			"rank 1 waits at step 0 for a message from any rank with any tag": ranks(
			reduces, reducesAfterAnyMessage),
		"rank 1 at step 0 begins barrier, where other members of all ranks began all-reduce; rank 0 waits": ranks(
			reduces, func(b *program.Builder) { b.Add(call(program.Barrier, 0)) }),
	} {
		c := start(t, g, traffic.Job{}, false)
		drive(c, tenNanoseconds)
		if !c.Progress().Stalled || !strings.Contains(c.Report().Stall, want) {
			t.Errorf("got %q, want %q", c.Report().Stall, want)
		}
	}
}

func TestStepsThatCannotRunAreRefused(t *testing.T) {
	for want, step := range map[string]program.Step{
		"step 0 names rank 2, but the job has 2 ranks":            send(1, 2, 0),
		"rank 0 has a collective in group odd, of which it is no": {Kind: program.Collective, Group: 1},
		"the root of the broadcast is 2, but there are only 2": {
			Kind: program.Collective, Op: program.Broadcast, Peer: 2,
		},
		"step 0 lasts 2e+04 s, and the limit is 10000s":            work(20_000*unit.Second, 0),
		"step 0 has a size of -1 bytes, which is out of range":     call(program.AllReduce, -1),
		"step 0 names group 3, but the job has 3":                  {Kind: program.Collective, Group: 3},
		"step 0 names list 1 of sizes, but the job has 0":          {Kind: program.Collective, Sizes: 1},
		"step 0 has the kind 99":                                   {Kind: 99},
		"group far names rank 5 twice, or it is not among the job": {Kind: program.Collective, Group: 2},
	} {
		fill := func(b *program.Builder) { b.Add(step) }
		g := ranks(fill, fill)
		g.Groups = []program.Group{{}, {Name: "odd", Members: []int32{1}}, {Name: "far", Members: []int32{0, 5}}}
		_, err := New(g, traffic.Job{}, Machine{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStridedGroupsMustDivideTheRanks(t *testing.T) {
	for _, group := range []program.Group{{Size: 4, Stride: 1}, {Size: 2, Stride: 2}, {Size: 2}, {Size: -2, Stride: -1}} {
		g := alike(6, func(b *program.Builder) { b.Add(call(program.Barrier, 0)) })
		g.Groups = []program.Group{group}
		if _, err := New(g, traffic.Job{}, Machine{}); err == nil || !strings.Contains(err.Error(), "does not divide") {
			t.Errorf("%+v: got %v", group, err)
		}
	}
}

func TestATraceWithoutDurationsIsNoted(t *testing.T) {
	g := ranks(func(b *program.Builder) { b.Add(program.Step{Kind: program.Compute, Ops: 1e6}) })
	for peak, want := range map[float64]int{0: 1, 1e12: 0} {
		g.Roofline.Peak = peak
		if notes := finish(t, g, traffic.Job{}).Report().Notes; len(notes) != want {
			t.Errorf("at %g FLOP/s: %q", peak, notes)
		}
	}
}
