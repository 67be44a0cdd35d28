package executor

import (
	"math/rand/v2"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

const ns = unit.Nanosecond

// drive runs a cursor to its end or a stall, on a network that shares nothing: a byte takes 1 ns to leave, and then the
// given time to arrive.
func drive(c *Cursor, latency func() unit.Time) {
	for {
		rank := int32(0)
		for r := range int32(len(c.ranks)) {
			if c.Due(r) < c.Due(rank) {
				rank = r
			}
		}
		now := c.Due(rank)
		if now == unit.Never {
			return
		}
		c.Advance(rank, now)
		for m := c.Next(rank); m.Created != unit.Never; m = c.Next(rank) {
			left := now + unit.Time(m.Bytes)*ns
			c.Sent(m.Tag, left)
			c.Delivered(m.Tag, left+latency())
		}
	}
}

func tenNanoseconds() unit.Time { return 10 * ns }

func unevenly(rng *rand.Rand) func() unit.Time {
	return func() unit.Time { return unit.Time(rng.IntN(1<<rng.IntN(14))) * ns }
}

func start(t testing.TB, steps *program.Graph, job traffic.Job, unshared bool) *Cursor {
	t.Helper()
	job.Repeat = max(1, job.Repeat)
	if job.Algorithm == nil {
		job.Algorithm = []traffic.Algorithm{traffic.Ring}
	}
	g, err := New(steps, job, Machine{})
	if err != nil {
		t.Fatal(err)
	}
	return g.Start(Run{Endpoint: make([]int32, len(steps.Ranks)), Unshared: unshared})
}

// finish returns the cursor of a run that has ended, with a latency of 10 ns.
func finish(t *testing.T, steps *program.Graph, job traffic.Job) *Cursor {
	t.Helper()
	c := start(t, steps, job, false)
	drive(c, tenNanoseconds)
	if c.Progress().Running > 0 {
		t.Fatal(c.Report().Stall)
	}
	return c
}

// ranks returns a graph with a rank for each function.
func ranks(programs ...func(*program.Builder)) *program.Graph {
	all := make([]program.Builder, len(programs))
	for i, fill := range programs {
		fill(&all[i])
	}
	return testkit.Must(program.NewGraph(all))
}

func work(length unit.Time, resource uint16) program.Step {
	return program.Step{Kind: program.Compute, Time: length, Resource: resource}
}

func from(peer, tag int32) program.Step {
	return program.Step{Kind: program.Receive, Peer: peer, Tag: tag}
}

func call(op program.Op, bytes unit.Bytes) program.Step {
	return program.Step{Kind: program.Collective, Op: op, Bytes: bytes}
}

func send(bytes unit.Bytes, peer, tag int32) program.Step {
	return program.Step{Kind: program.Send, Bytes: bytes, Peer: peer, Tag: tag}
}
