package executor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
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
	for _, c := range []struct {
		op        program.Op
		algorithm traffic.Algorithm
		settings  traffic.Collectives
		want      unit.Time
	}{
		{program.AllReduce, traffic.Ring, traffic.Collectives{}, 14 * (1000 + 10)},
		{program.AllReduce, traffic.Ring, traffic.Collectives{Rings: 2}, 14 * (500 + 10)},
		{program.AllReduce, traffic.Ring, traffic.Collectives{Splits: 4, ActiveChunks: 2, EndpointDelay: 3 * ns}, 2 * (3 + 14*(250+10+3))},
		{program.AllReduce, traffic.Ring, traffic.Collectives{Dimensions: []int{2, 4}}, 2*(4000+10) + 6*(1000+10)},
		{program.AllReduce, traffic.Ring, traffic.Collectives{Dimensions: []int{2, 4}, Optimization: "baseline"}, 2*(4000+10) + 6*(2000+10)},
		{program.AllReduce, traffic.HalvingDoubling, traffic.Collectives{}, 2 * (4000 + 2000 + 1000 + 3*10)},
		{program.AllReduce, traffic.DoubleBinaryTree, traffic.Collectives{}, 2 * 3 * (4000 + 10)},
		{program.ReduceScatter, traffic.Direct, traffic.Collectives{MemoryBandwidth: 24 * unit.Gbps}, 1000 + 10 + 7*1000},
		{program.AllToAll, traffic.Direct, traffic.Collectives{Window: 3}, 3 * (1000 + 10)},
		{program.AllToAll, traffic.Ring, traffic.Collectives{}, 7 * (1000 + 10)},
		{program.Broadcast, traffic.Ring, traffic.Collectives{Splits: 8}, 7*(1000+10) + 7*1000},
		{program.Broadcast, traffic.HalvingDoubling, traffic.Collectives{}, 3 * (8000 + 10)},
		{program.Scatter, traffic.HalvingDoubling, traffic.Collectives{}, 4000 + 2000 + 1000 + 3*10},
		{program.Gather, traffic.Direct, traffic.Collectives{}, 8000 + 10},
		{program.Barrier, traffic.HalvingDoubling, traffic.Collectives{Splits: 4}, 3 * (1 + 10)},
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
			b.Add(work(100*unit.Microsecond, 0), b.Add(program.Step{Kind: program.Collective, Op: program.AllGather, Bytes: 4000, Priority: c.priority}))
		})
		got := finish(t, g, traffic.Job{Collectives: traffic.Collectives{Splits: 4, Scheduling: c.scheduling}}).Progress().End
		if want := c.chunks*chunk*ns + 100*unit.Microsecond; got != want {
			t.Errorf("%+v: got %s, want %s", c, got, want)
		}
	}
}

// Each rank overlaps the collectives in a way of its own, and the network reorders messages at will.
func TestOverlappingCollectivesNeverStallAndSendWhatWasSurveyed(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		shape := [][]int{{5}, {2, 3}, {3, 2, 2}, {4, 2}}[rng.IntN(4)]
		n := 1
		job := traffic.Job{Rounds: traffic.Rounds{Repeat: 2}}
		for _, side := range shape {
			n *= side
			job.Algorithm = append(job.Algorithm, algorithms[rng.IntN(len(algorithms))])
		}
		job.Dimensions, job.Splits, job.ActiveChunks, job.Rings, job.Window = shape, 1+rng.IntN(4), 1+rng.IntN(2), 1+rng.IntN(2), rng.IntN(3)
		job.Scheduling, job.EndpointDelay, job.MemoryBandwidth = []string{"fifo", "lifo"}[rng.IntN(2)], unit.Time(rng.IntN(2))*ns, unit.Rate(rng.IntN(2))*unit.Gbps
		all := make([]program.Builder, n)
		for i := range int32(5) {
			step := call(program.Op(rng.IntN(len(program.OpNames))), unit.Bytes(rng.IntN(5000)))
			step.Peer, step.Group, step.Skip, step.Priority = rng.Int32N(2), rng.Int32N(2), uint16(rng.IntN(8)&rng.IntN(8)), int16(rng.IntN(2))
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
			t.Errorf("%+v: %v bytes were surveyed and %v sent", job.Collectives, bytes, c.work.Bytes)
		}
	}
}

func TestThePatternListsWhatEachRankSends(t *testing.T) {
	job := traffic.Job{Collectives: traffic.Collectives{Algorithm: []traffic.Algorithm{traffic.Ring, traffic.Direct}, Dimensions: []int{2, 3}}}
	c := start(t, alike(6, func(b *program.Builder) { b.Add(call(program.ReduceScatter, 600)) }), job, false)
	pattern := testkit.Must(c.graph.Pattern())
	want := []traffic.Flow{{First: 2, End: 3, Weight: 0.6}, {First: 1, End: 2, Weight: 0.2}, {First: 5, End: 6, Weight: 0.2}}
	if got := pattern.Into(nil, 3); !slices.Equal(got, want) || pattern.Sends(3) != 1 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := []int32{pattern.Draw(3, 0), pattern.Draw(3, 1<<63), pattern.Draw(3, math.MaxUint64)}; !slices.Equal(got, []int32{1, 2, 5}) {
		t.Errorf("rank 3 draws %v", got)
	}
}

// BenchmarkRingMessage times the cursor alone, with ranks in step.
func BenchmarkRingMessage(b *testing.B) {
	const n = 512
	job := traffic.Job{Rounds: traffic.Rounds{Repeat: 1_000_000}, Collectives: traffic.Collectives{Splits: 4, EndpointDelay: 10 * ns, MemoryBandwidth: 400 * unit.Gbps}}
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
