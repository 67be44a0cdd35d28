package collective

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// hostsOn returns a site of hosts with 450 GB/s inside and NICs of 50 GB/s.
func hostsOn(wiring Wiring, xpus, perNIC int32) *Site {
	return &Site{XPUs: xpus, PerNIC: perNIC, Levels: []Level{
		{Side: xpus, Own: true, PerByte: 2.2, Sharing: 1, Near: 1e5},
		{Side: 64 / xpus, Wiring: wiring, PerByte: 20, Sharing: perNIC, Near: 2e5, PerHop: 1e5, Far: 5e5},
	}}
}

func choose(site *Site, places []int32, call Call, bytes unit.Bytes) *Schedule {
	ranks := make([]int32, len(places))
	hosts := make([]int32, len(places))
	for i, place := range places {
		ranks[i] = int32(i)
		hosts[i] = place / site.XPUs
	}
	settings := traffic.Collectives{Algorithm: []traffic.Algorithm{traffic.Auto}}
	line := NewGroup(ranks, hosts, []int{len(ranks)})
	return NewChooser(line, places, site, settings, false).Schedule(call, Data{Bytes: bytes})
}

func firstPlaces(n int) []int32 {
	places := make([]int32, n)
	for i := range places {
		places[i] = int32(i)
	}
	return places
}

func TestWhatAutoPicksBringsTheDataWhereItBelongs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 13))
	for range 150 {
		xpus := int32(1) << rng.IntN(4)
		site := hostsOn([]Wiring{Switched, Chained}[rng.IntN(2)], xpus, min(xpus, 1<<rng.IntN(3)))
		places := firstPlaces([]int{16, 24, 2 + rng.IntN(30)}[rng.IntN(3)])
		if rng.IntN(4) == 0 {
			rng.Shuffle(len(places), func(i, j int) { places[i], places[j] = places[j], places[i] })
		}
		call := Call{Op: program.Op(rng.IntN(len(program.OpNames)))}
		bytes := unit.Bytes(1) << (10 + rng.IntN(18))
		if call.Op.Rooted() {
			call.Root = int32(rng.IntN(len(places)))
		}
		schedule := choose(site, places, call, bytes)
		o := play(t, schedule, Data{Bytes: bytes})
		for member, heard := range o.heard {
			want := uint64(1)<<len(places) - 1
			switch {
			case call.Op == program.Broadcast || call.Op == program.Scatter:
				want = 1 << call.Root
			case call.Op.Rooted() && int32(member) != call.Root:
				want = 0
			}
			if heard&want != want {
				t.Fatalf("%s of %s on %v, as %s: member %d has heard of %b", call, bytes, places, schedule, member, heard)
			}
			if call.Op == program.Broadcast && int32(member) != call.Root && o.received[member] < bytes {
				t.Fatalf("%s of %s on %v, as %s: member %d gets only %s", call, bytes, places, schedule, member, o.received[member])
			}
		}
	}
}

func TestALargeCollectiveLeavesEachHostByAllItsNICs(t *testing.T) {
	const xpus, bytes = 8, unit.GiB
	shuffled := firstPlaces(32)
	rand.New(rand.NewPCG(2, 13)).Shuffle(32, func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	for _, places := range [][]int32{firstPlaces(32), firstPlaces(24), shuffled} {
		for _, op := range []program.Op{program.AllReduce, program.AllGather, program.ReduceScatter, program.Broadcast} {
			schedule := choose(hostsOn(Switched, xpus, 1), places, Call{Op: op}, bytes)
			var leaving []int32 // from the root's host
			for pair := range play(t, schedule, Data{Bytes: bytes}).peers {
				if from, to := places[pair[0]], places[pair[1]]; from/xpus == places[0]/xpus && to/xpus != from/xpus {
					leaving = append(leaving, from)
				}
			}
			slices.Sort(leaving)
			if nics := len(slices.Compact(leaving)); nics != xpus {
				t.Errorf("%s on %v, as %s, uses %d NICs of a host", op, places, schedule, nics)
			}
		}
	}
}
