package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/model"
)

// turn is an entry of an arbitration table, with a weight in credits.
type turn struct{ vl, weight int }

// table holds no entry of weight 0.
type table []turn

func tableOf(q *model.QoS, entries []model.Entry) (t table) {
	for _, e := range entries {
		if class, err := q.Find(e.Class); err == nil && e.Weight > 0 {
			t = append(t, turn{vl: class, weight: e.Weight})
		}
	}
	return t
}

func (t table) heaviest() (weight int) {
	for _, e := range t {
		weight = max(weight, e.weight)
	}
	return weight
}

// String writes an empty table as one idle entry, since OpenSM would put its default in the place of none.
func (t table) String() string {
	words := make([]string, len(t))
	for i, e := range t {
		words[i] = fmt.Sprintf("%d:%d", e.vl, e.weight)
	}
	return cmp.Or(strings.Join(words, ","), "0:0")
}

// shares returns each VL's part of a full link under InfiniBand's rule: a packet starts while any weight is left.
// With packets of one credit nothing overruns, which gives the shares of a Deficit Table.
func (t table) shares(packet []int) []float64 {
	sent := make([]float64, len(packet))
	for _, e := range t {
		sent[e.vl] += float64(ceilDiv(e.weight, packet[e.vl]) * packet[e.vl])
	}
	return normalised(sent)
}

func (t table) entries(vls int) []int {
	counts := make([]int, vls)
	for _, e := range t {
		counts[e.vl]++
	}
	return counts
}

// closeEnough is the error in a share below which no other table is looked for.
const closeEnough = 0.0005

// rebuilt returns a table of at most so many entries, whose turns are whole packets, and in which every VL that wants a
// share has a turn. It keeps each VL's part of the entries, and so its distance, unless that costs more than half a
// point of a share. Of tables that are close enough it takes the one with the shortest round.
func rebuilt(own table, want []float64, packet []int, size int) (best table) {
	const tolerated = 0.005
	entries := own.entries(len(packet))
	for vl, count := range entries {
		entries[vl] = min(count, max(1, count*size/max(len(own), size)))
	}
	for sum(entries) > size {
		entries[slices.Index(entries, slices.Max(entries))]--
	}
	least := math.Inf(1)
	for _, keep := range []bool{true, false} {
		for round := 1; round <= size*(heaviest+slices.Max(packet)) && least > closeEnough; round++ {
			packets := packetsPerRound(want, round, packet)
			turns := entries
			if !keep {
				turns = dealTurns(packets, packet, entries, size)
			}
			sent := make([]float64, len(packet))
			for vl := range sent {
				packets[vl] = min(max(packets[vl], turns[vl]), turns[vl]*ceilDiv(heaviest, packet[vl]))
				sent[vl] = float64(packets[vl] * packet[vl])
			}
			if miss := farthest(normalised(sent), want); miss < least {
				best = spread(packets, turns, packet, size)
				least = miss
			}
		}
		if least <= tolerated {
			break
		}
	}
	return best
}

// packetsPerRound returns the packets of each VL in a round of about so many credits.
func packetsPerRound(want []float64, round int, packet []int) []int {
	packets := make([]int, len(want))
	for vl, share := range want {
		if share > 0 {
			packets[vl] = max(1, int(math.Round(share*float64(round)/float64(packet[vl]))))
		}
	}
	return packets
}

// dealTurns gives each VL the turns that its packets need, as far as the size allows. Entries to spare bring a VL
// nearer to the number that it should have.
func dealTurns(packets, packet, entries []int, size int) []int {
	turns := make([]int, len(packets))
	for vl := range turns {
		turns[vl] = ceilDiv(packets[vl], ceilDiv(heaviest, packet[vl]))
	}
	for sum(turns) > size {
		turns[slices.Index(turns, slices.Max(turns))]--
	}
	for vl := range turns {
		turns[vl] += max(0, min(min(entries[vl], packets[vl])-turns[vl], size-sum(turns)))
	}
	return turns
}

// spread spaces each VL's turns evenly. Those with the most turns pick first, so that powers of two never collide.
func spread(packets, turns, packet []int, size int) table {
	ring := make(table, size)
	order := make([]int, len(turns))
	for vl := range order {
		order[vl] = vl
	}
	slices.SortStableFunc(order, func(a, b int) int { return turns[b] - turns[a] })
	idle := func(e turn) bool { return e.weight == 0 }
	for _, vl := range order {
		first := slices.IndexFunc(ring, idle)
		for i := range turns[vl] {
			slot := first + i*size/turns[vl]
			for !idle(ring[slot%size]) {
				slot++
			}
			count := packets[vl]*(i+1)/turns[vl] - packets[vl]*i/turns[vl]
			ring[slot%size] = turn{vl: vl, weight: min(count*packet[vl], heaviest)}
		}
	}
	return slices.DeleteFunc(ring, idle)
}

func farthest(a, b []float64) (distance float64) {
	for i := range a {
		distance = max(distance, math.Abs(a[i]-b[i]))
	}
	return distance
}

func normalised(parts []float64) []float64 {
	total := sum(parts)
	for i := range parts {
		parts[i] /= total
	}
	return parts
}

func sum[T int | float64](parts []T) (total T) {
	for _, part := range parts {
		total += part
	}
	return total
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
