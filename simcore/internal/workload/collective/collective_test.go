package collective

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

var algorithms = []traffic.Algorithm{traffic.Ring, traffic.Direct, traffic.HalvingDoubling, traffic.DoubleBinaryTree}

// outcome is what playing a schedule among at most 64 members did. All slices are by member.
type outcome struct {
	// heard has a bit for each member whose data can have reached it, in every chunk and lane.
	heard                   []uint64
	sent, received, reduced []unit.Bytes
	messages                float64
	peers                   map[[2]int32]bool
}

func sum(sizes []unit.Bytes) (bytes unit.Bytes) {
	for _, size := range sizes {
		bytes += size
	}
	return bytes
}

func groupOf(dimensions []int, xpus int32) *Group {
	n := 1
	for _, side := range dimensions {
		n *= side
	}
	ranks := make([]int32, n)
	hosts := make([]int32, n)
	for i := range int32(n) {
		ranks[i] = i
		hosts[i] = i / xpus
	}
	return NewGroup(ranks, hosts, dimensions)
}

// by returns the settings of a job that states one algorithm.
func by(algorithm traffic.Algorithm) traffic.Collectives {
	return traffic.Collectives{Algorithm: []traffic.Algorithm{algorithm}}
}

func play(t *testing.T, p *Schedule, data Data) outcome {
	t.Helper()
	n := len(p.group.Ranks)
	o := outcome{
		heard: slices.Repeat([]uint64{math.MaxUint64}, n), peers: map[[2]int32]bool{},
		sent: make([]unit.Bytes, n), received: make([]unit.Bytes, n), reduced: make([]unit.Bytes, n),
	}
	for chunk := range p.Chunks {
		heard := make([]uint64, n)
		for member := range heard {
			heard[member] = 1 << member
		}
		for phase := range int32(len(p.Phases)) {
			before := heard
			heard = slices.Repeat([]uint64{math.MaxUint64}, n)
			for lane := range p.Phases[phase].Lanes {
				parts := make([]Part, n)
				for member := range int32(n) {
					p.Begin(&parts[member], member, data, chunk, phase, lane)
				}
				for member, set := range o.playLane(t, parts, slices.Clone(before)) {
					heard[member] &= set
				}
			}
		}
		for member := range heard {
			o.heard[member] &= heard[member]
		}
	}
	return o
}

func (o *outcome) playLane(t *testing.T, parts []Part, heard []uint64) []uint64 {
	t.Helper()
	mail := make([][Mailboxes][]uint64, len(parts))
	round := make([]int32, len(parts))
	hasSent := make([]bool, len(parts))
	for moved := true; moved; {
		moved = false
		for me := range int32(len(parts)) {
			if round[me] == parts[me].Rounds {
				continue
			}
			r := parts[me].Round(round[me])
			for nth := int32(0); !hasSent[me] && nth < r.Sends; nth++ {
				m := parts[me].Message(me, round[me], nth)
				if m.To == me || m.Bytes < 0 {
					t.Fatalf("member %d sends %+v", me, m)
				}
				mail[m.To][m.Mailbox] = append(mail[m.To][m.Mailbox], heard[me])
				o.sent[me] += m.Bytes
				o.received[m.To] += m.Bytes
				if m.Reduced {
					o.reduced[m.To] += m.Bytes
				}
				o.messages++
				o.peers[[2]int32{me, m.To}] = true
				moved = true
			}
			hasSent[me] = true
			if len(mail[me][r.Mailbox]) >= int(r.Awaits) {
				for _, set := range mail[me][r.Mailbox][:r.Awaits] {
					heard[me] |= set
				}
				mail[me][r.Mailbox] = mail[me][r.Mailbox][r.Awaits:]
				round[me]++
				hasSent[me] = false
				moved = true
			}
		}
	}
	for me := range parts {
		if unread := slices.Concat(mail[me][:]...); round[me] != parts[me].Rounds || len(unread) > 0 {
			t.Fatalf("member %d stops in round %d of %d, with %d messages unread", me, round[me], parts[me].Rounds, len(unread))
		}
	}
	return heard
}

func checkHeard(t *testing.T, name string, call Call, heard []uint64) {
	t.Helper()
	for member, got := range heard {
		want := uint64(math.MaxUint64) >> (64 - len(heard))
		switch {
		case call.Op == program.Broadcast || call.Op == program.Scatter:
			want = 1 << call.Root
		case call.Op.Rooted() && member != int(call.Root):
			continue
		}
		if got&want != want {
			t.Fatalf("%s: member %d hears from %b, want %b", name, member, got, want)
		}
	}
}

func TestEveryCollectiveReachesItsMembersAndMovesItsExactBytes(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 1))
	shapes := [][]int{{2, 3}, {3, 1, 4}, {4, 4}, {2, 5, 3}, {64}, {47}}
	for n := 1; n <= 18; n++ {
		shapes = append(shapes, []int{n})
	}
	for _, shape := range shapes {
		g := groupOf(shape, 2)
		n := unit.Bytes(len(g.Ranks))
		for op := range program.Op(len(program.OpNames)) {
			for _, algorithm := range algorithms {
				settings := by(algorithm)
				settings.Splits = 1 + rng.IntN(3)
				settings.Rings = 1 + rng.IntN(4)
				settings.Window = rng.IntN(4)
				size := unit.Bytes(rng.IntN(1 << rng.IntN(24)))
				call := CallOf(&program.Step{Op: op, Peer: rng.Int32N(int32(n))})
				name := fmt.Sprintf("%s of %d B over %v, %+v", call, size, shape, settings)
				schedule := NewSchedule(call, g, settings)
				o := play(t, schedule, Data{Bytes: size})
				checkHeard(t, name, call, o.heard)
				checkBytes(t, name, schedule, size, o)
				checkLoads(t, name, schedule, size, o)
			}
		}
	}
}

func checkBytes(t *testing.T, name string, schedule *Schedule, size unit.Bytes, o outcome) {
	t.Helper()
	n := unit.Bytes(schedule.Members)
	got, want := sum(o.sent), (n-1)*size
	switch schedule.Call.Op {
	case program.AllReduce:
		want *= 2
	case program.AllGather:
		want *= n
	case program.Barrier:
		want = 0
	case program.Gather:
		got = o.received[schedule.Call.Root]
	case program.Scatter: // it has a test of its own
		return
	case program.AllToAll:
		if passesOn := len(schedule.Phases) != 1 || schedule.Phases[0].exchange != (direct{}); passesOn {
			return
		}
	default:
	}
	if got != want {
		t.Errorf("%s: %d bytes, want %d", name, got, want)
	}
}

func TestAnAllToAllThatPassesBlocksOnMovesEachOncePerHop(t *testing.T) {
	const block = 1000
	for _, c := range []struct {
		algorithm traffic.Algorithm
		shape     []int
		hops      unit.Bytes // between all pairs
	}{
		{traffic.HalvingDoubling, []int{6}, 6 * (1 + 1 + 2 + 1 + 2)},
		{traffic.Direct, []int{2, 3}, 6 * (1 + 2 + 2*2)},
		{traffic.DoubleBinaryTree, []int{4}, 2 * (3*1 + 3*2)},
	} {
		g := groupOf(c.shape, 1)
		schedule := NewSchedule(Call{Op: program.AllToAll}, g, by(c.algorithm))
		if got := sum(play(t, schedule, Data{Bytes: block * unit.Bytes(len(g.Ranks))}).sent); got != block*c.hops {
			t.Errorf("%s over %v: %d bytes, want %d", c.algorithm, c.shape, got, block*c.hops)
		}
	}
}

func checkLoads(t *testing.T, name string, schedule *Schedule, size unit.Bytes, o outcome) {
	t.Helper()
	var messages float64
	var bytes unit.Bytes
	for member := range int32(len(o.sent)) {
		messages += schedule.Loads(member, Data{Bytes: size}, func(l Load) {
			bytes += l.Bytes * unit.Bytes(max(1, l.Others))
		})
	}
	if off := math.Abs(float64(bytes - sum(o.sent))); messages != o.messages || off > messages {
		t.Errorf("%s: the loads are %v messages and %d bytes, want %v and %d", name, messages, bytes, o.messages, sum(o.sent))
	}
}

func TestUnevenShardsReachExactlyThoseWhoLackThem(t *testing.T) {
	sizes := []unit.Bytes{5, 1000, 0, 77, 30001, 12, 900}
	g := groupOf([]int{7}, 1)
	all := sum(sizes)
	root := int32(3)
	for _, algorithm := range algorithms {
		run := func(op program.Op) outcome {
			call := CallOf(&program.Step{Op: op, Peer: root, Sizes: 1})
			settings := traffic.Collectives{Algorithm: []traffic.Algorithm{algorithm}, Splits: 2, Rings: 2}
			return play(t, NewSchedule(call, g, settings), Data{Sizes: sizes})
		}
		allGather := run(program.AllGather)
		gather := run(program.Gather)
		scatter := run(program.Scatter)
		for member, size := range sizes {
			if got := allGather.received[member]; got != all-size {
				t.Errorf("%s: member %d gathers %d bytes, want %d", algorithm, member, got, all-size)
			}
			given := gather.sent[member] - gather.received[member]
			kept := scatter.received[member] - scatter.sent[member]
			if member != int(root) && (given != size || kept != size) {
				t.Errorf("%s: member %d gives %d bytes and keeps %d, want %d", algorithm, member, given, kept, size)
			}
		}
	}
}

func TestAScatterLeavesEachMemberItsBlock(t *testing.T) {
	const size, root = 1_000_003, 7
	for _, shape := range [][]int{{12}, {2, 3, 2}} {
		for _, algorithm := range algorithms {
			settings := traffic.Collectives{Algorithm: []traffic.Algorithm{algorithm}, Splits: 3, Rings: 2}
			o := play(t, NewSchedule(Call{Op: program.Scatter, Root: root}, groupOf(shape, 1), settings), Data{Bytes: size})
			o.received[root] += size
			for member := range o.sent {
				if kept := o.received[member] - o.sent[member]; kept != size/12 && kept != size/12+1 {
					t.Errorf("%s over %v: member %d keeps %d of %d bytes", algorithm, shape, member, kept, size)
				}
			}
		}
	}
}

func TestEveryContributionIsReducedOnce(t *testing.T) {
	const size, n = 1_000_003, 12
	for _, op := range []program.Op{program.AllReduce, program.ReduceScatter, program.Reduce} {
		for _, algorithm := range algorithms {
			o := play(t, NewSchedule(Call{Op: op}, groupOf([]int{3, 4}, 1), by(algorithm)), Data{Bytes: size})
			if got := sum(o.reduced); got != (n-1)*size {
				t.Errorf("%s by %s reduces %d bytes, want %d", op, algorithm, got, (n-1)*size)
			}
		}
	}
}

func TestNoMemberOfTwoTreesSendsMoreThanTwiceTheData(t *testing.T) {
	for n := 2; n <= 64; n++ {
		settings := traffic.Collectives{Algorithm: []traffic.Algorithm{traffic.DoubleBinaryTree}}
		size := unit.Bytes(2 * n * 100)
		schedule := NewSchedule(Call{Op: program.AllReduce}, groupOf([]int{n}, 1), settings)
		if o := play(t, schedule, Data{Bytes: size}); slices.Max(o.sent) > 2*size {
			t.Errorf("%d members send %v of %d bytes", n, o.sent, size)
		}
	}
}

func TestEachRingLeavesAHostByAnotherMember(t *testing.T) {
	const xpus = 4
	for rings := 1; rings <= xpus; rings++ {
		settings := traffic.Collectives{Algorithm: []traffic.Algorithm{traffic.Ring}, Rings: rings}
		var leaving uint64
		schedule := NewSchedule(Call{Op: program.AllReduce}, groupOf([]int{12}, xpus), settings)
		for pair := range play(t, schedule, Data{Bytes: 4800}).peers {
			if pair[0]/xpus != pair[1]/xpus {
				leaving |= 1 << pair[0]
			}
		}
		if got := bits.OnesCount64(leaving); got != 3*rings {
			t.Errorf("%d rings leave 3 hosts by %d members", rings, got)
		}
	}
}

func TestAGroupKeepsTheGridThatItFills(t *testing.T) {
	for _, c := range []struct{ ranks, want []int32 }{
		{[]int32{1, 3, 5, 7, 9, 11}, []int32{2, 3}},
		{[]int32{4, 5, 6, 7}, []int32{4, 1}},
		{[]int32{2, 6, 10}, []int32{1, 3}},
		{[]int32{2, 3, 4, 5}, []int32{1, 4}},
		{[]int32{5, 4, 1, 0}, []int32{1, 4}},
	} {
		if got := NewGroup(c.ranks, nil, []int{4, 3}).sides; !slices.Equal(got, c.want) {
			t.Errorf("%v: got %v, want %v", c.ranks, got, c.want)
		}
	}
}
