package executor

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/internal/workload/collective"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

var algorithms = []traffic.Algorithm{traffic.Ring, traffic.Direct, traffic.HalvingDoubling, traffic.DoubleBinaryTree}

func alike(count int, fill func(*program.Builder)) *program.Graph {
	return &program.Graph{Ranks: slices.Repeat(ranks(fill).Ranks, count)}
}

func TestCollectivesTakeTheirTextbookTimes(t *testing.T) {
	const n, size = 8, 8000
	type keys = traffic.Collectives
	grid := []int{2, 4}
	for _, c := range []struct {
		op        program.Op
		algorithm traffic.Algorithm
		settings  keys
		want      unit.Time
	}{
		{program.AllReduce, traffic.Ring, keys{}, 14 * (1000 + 10)},
		{program.AllReduce, traffic.Ring, keys{Rings: 2}, 14 * (500 + 10)},
		{
			program.AllReduce, traffic.Ring, keys{Splits: 4, ActiveChunks: 2, EndpointDelay: 3 * ns},
			2 * (3 + 14*(250+10+3)),
		},
		{program.AllReduce, traffic.Ring, keys{Dimensions: grid}, 2*(4000+10) + 6*(1000+10)},
		{program.AllReduce, traffic.Ring, keys{Dimensions: grid, Optimization: "baseline"}, 2*(4000+10) + 6*(2000+10)},
		{program.AllReduce, traffic.HalvingDoubling, keys{}, 2 * (4000 + 2000 + 1000 + 3*10)},
		{program.AllReduce, traffic.DoubleBinaryTree, keys{}, 2 * 3 * (4000 + 10)},
		{program.ReduceScatter, traffic.Direct, keys{MemoryBandwidth: 24 * unit.Gbps}, 1000 + 10 + 7*1000},
		{program.AllToAll, traffic.Direct, keys{Window: 3}, 3 * (1000 + 10)},
		{program.AllToAll, traffic.Ring, keys{}, 7 * (1000 + 10)},
		{program.Broadcast, traffic.Ring, keys{Splits: 8}, 7*(1000+10) + 7*1000},
		{program.Broadcast, traffic.HalvingDoubling, keys{}, 3 * (8000 + 10)},
		{program.Scatter, traffic.HalvingDoubling, keys{}, 4000 + 2000 + 1000 + 3*10},
		{program.Gather, traffic.Direct, keys{}, 8000 + 10},
		{program.Barrier, traffic.HalvingDoubling, keys{Splits: 4}, 3 * (1 + 10)},
	} {
		c.settings.Algorithm = []traffic.Algorithm{c.algorithm}
		g := alike(n, func(b *program.Builder) { b.Add(call(c.op, size)) })
		if got := finish(t, g, traffic.Job{Collectives: c.settings}).Progress().End; got != c.want*ns {
			t.Errorf("%s, %+v: got %s, want %s", c.op, c.settings, got, c.want*ns)
		}
	}
}

func TestSchedulingAndPriorityDecideWhichCollectiveEndsFirst(t *testing.T) {
	const chunk = 1000 + 10
	for _, c := range []struct {
		scheduling string
		priority   int16
		chunks     unit.Time // before the second ends
	}{{"fifo", 0, 8}, {"lifo", 0, 1 + 4}, {"fifo", 1, 1 + 4}, {"lifo", -1, 8}} {
		g := alike(2, func(b *program.Builder) {
			b.Add(call(program.AllGather, 4000))
			second := call(program.AllGather, 4000)
			second.Priority = c.priority
			b.Add(work(100*unit.Microsecond, 0), b.Add(second))
		})
		got := finish(t, g, traffic.Job{Collectives: traffic.Collectives{Splits: 4, Scheduling: c.scheduling}}).Progress().End
		if want := c.chunks*chunk*ns + 100*unit.Microsecond; got != want {
			t.Errorf("%+v: got %s, want %s", c, got, want)
		}
	}
}

// Each rank overlaps the collectives in a way of its own, and the network reorders messages at will.
func TestOverlappingCollectivesNeverStallAndSendTheirStatedVolume(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		shape := [][]int{{5}, {2, 3}, {3, 2, 2}, {4, 2}}[rng.IntN(4)]
		n := 1
		job := traffic.Job{Rounds: traffic.Rounds{Repeat: 2}}
		for _, side := range shape {
			n *= side
			job.Algorithm = append(job.Algorithm, algorithms[rng.IntN(len(algorithms))])
		}
		job.Dimensions = shape
		job.Splits = 1 + rng.IntN(4)
		job.ActiveChunks = 1 + rng.IntN(2)
		job.Rings = 1 + rng.IntN(2)
		job.Window = rng.IntN(3)
		job.Scheduling = []string{"fifo", "lifo"}[rng.IntN(2)]
		job.EndpointDelay = unit.Time(rng.IntN(2)) * ns
		job.MemoryBandwidth = unit.Rate(rng.IntN(2)) * unit.Gbps
		all := make([]program.Builder, n)
		for i := range int32(5) {
			step := call(program.Op(rng.IntN(len(program.OpNames))), unit.Bytes(rng.IntN(5000)))
			step.Peer = rng.Int32N(2)
			step.Group = rng.Int32N(2)
			step.Skip = uint16(rng.IntN(8) & rng.IntN(8))
			step.Priority = int16(rng.IntN(2))
			for r := range all {
				b := &all[r]
				pause := b.Add(work(unit.Time(rng.IntN(3000))*ns, 0))
				b.Add(step, pause)
				if i > 0 && rng.IntN(3) == 0 {
					b.After(pause, pause-1)
				} else if i > 0 {
					b.AfterStart(pause, pause-1)
				}
			}
		}
		g := testkit.Must(program.NewGraph(all))
		g.Groups = []program.Group{{}, {Size: int32(shape[0]), Stride: 1}}
		c := start(t, g, job, rng.IntN(2) == 0)
		drive(c, unevenly(rng))
		if c.Progress().Running > 0 {
			t.Fatalf("%+v %s", job.Collectives, c.Report().Stall)
		}
		if messages, bytes := c.graph.Volume(); math.Abs(bytes-c.work.Bytes) > 2*messages {
			t.Errorf("%+v: %v bytes were stated and %v sent", job.Collectives, bytes, c.work.Bytes)
		}
	}
}

func TestThePatternListsWhatEachRankSends(t *testing.T) {
	var job traffic.Job
	job.Algorithm = []traffic.Algorithm{traffic.Ring, traffic.Direct}
	job.Dimensions = []int{2, 3}
	c := start(t, alike(6, func(b *program.Builder) { b.Add(call(program.ReduceScatter, 600)) }), job, false)
	pattern := testkit.Must(c.graph.Pattern())
	want := []traffic.Flow{
		{First: 2, End: 3, Weight: 0.6}, {First: 1, End: 2, Weight: 0.2}, {First: 5, End: 6, Weight: 0.2},
	}
	if got := pattern.Into(nil, 3); !slices.Equal(got, want) || pattern.Sends(3) != 1 {
		t.Errorf("got %v, want %v", got, want)
	}
	got := []int32{pattern.Draw(3, 0), pattern.Draw(3, 1<<63), pattern.Draw(3, math.MaxUint64)}
	if !slices.Equal(got, []int32{1, 2, 5}) {
		t.Errorf("rank 3 draws %v", got)
	}
}

// The race detector finds any write to the graph. Without it, a run that left a trace would change the later ones.
func TestRunsOfOneGraphDoNotDisturbEachOther(t *testing.T) {
	const n = 6
	steps := alike(n, func(b *program.Builder) {
		last := b.Add(work(100*ns, 1))
		for op := range program.Op(len(program.OpNames)) {
			last = b.Add(call(op, 6000), last)
		}
	})
	job := traffic.Job{Rounds: traffic.Rounds{Repeat: 2, Jitter: 0.5}}
	site := &collective.Site{XPUs: 1, PerNIC: 1, Levels: []collective.Level{{Side: n, PerByte: 1000, Sharing: 1}}}
	g := testkit.Must(New(steps, job, Machine{Site: site, Places: []int32{0, 1, 2, 3, 4, 5}}))
	run := func() workload.Report {
		c := g.Start(Run{Endpoint: make([]int32, n), Seed: 7})
		drive(c, tenNanoseconds)
		return c.Report()
	}
	want := run()
	if want.Stall != "" || len(want.Collectives) == 0 {
		t.Fatalf("the first run gives %+v", want)
	}
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			got := run()
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
			clear(got.Collectives) // a report is its caller's own
		})
	}
	runs.Wait()
}

// BenchmarkRingMessage times the cursor alone, with ranks in step.
func BenchmarkRingMessage(b *testing.B) {
	const n = 512
	job := traffic.Job{
		Rounds:      traffic.Rounds{Repeat: 1_000_000},
		Collectives: traffic.Collectives{Splits: 4, EndpointDelay: 10 * ns, MemoryBandwidth: 400 * unit.Gbps},
	}
	c := start(b, alike(n, func(b *program.Builder) { b.Add(call(program.AllReduce, unit.GiB)) }), job, true)
	b.ReportAllocs()
	for rank := int32(0); b.Loop(); rank = (rank + 1) % n {
		if now := c.Due(rank); now != unit.Never {
			c.Advance(rank, now)
		}
		for m := c.Next(rank); m.Created != unit.Never; m = c.Next(rank) {
			c.Sent(m.Tag, m.Created+ns)
			c.Delivered(m.Tag, m.Created+2*ns)
		}
	}
}
