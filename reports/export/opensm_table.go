package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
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

func (t table) fits() bool { return len(t) <= tableEntries && t.heaviest() <= heaviest }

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

// weighted returns the low table that comes nearest to the design's shares, and says how near; nil if there are none.
func weighted(f *file, m *simcore.Machine, packet []int) table {
	q := m.Network.QoS
	own := tableOf(q, slices.Concat(q.Table, m.Table()))
	var want []float64
	switch {
	case q.Scheduler == model.SBT:
		for vl, packets := range m.PacketWeights() {
			own = append(own, turn{vl: vl, weight: int(packets) * packet[vl]})
		}
		want = own.shares(packet)
	case own == nil:
		return nil
	case q.Scheduler == model.DTable:
		want = own.shares(slices.Repeat([]int{1}, len(packet)))
	case own.fits():
		return own
	default:
		want = own.shares(packet)
	}
	t := own
	how := "keeps its weights"
	if !own.fits() || farthest(own.shares(packet), want) > closeEnough {
		t = rebuilt(own, want, packet)
		how = fmt.Sprintf("is rebuilt from %d entries, to fit %d with weights of at most %d",
			len(own), tableEntries, heaviest)
	}
	var parts []string
	entries := t.entries(len(packet))
	for vl, share := range t.shares(packet) {
		parts = append(parts, fmt.Sprintf("%s %.2f%% (design %.2f%%; %d entries, packets of %d B)",
			input.Quote(q.Classes[vl].Name), 100*share, 100*want[vl], entries[vl], packet[vl]*creditBytes))
	}
	f.warnf("the %s table %s. InfiniBand counts bytes, lets a turn's last packet overrun and keeps no deficit, "+
		"so the shares of a full link are: %s. Other packet sizes give other shares, "+
		"and the classes' latencies will differ from the design's", q.Scheduler, how, strings.Join(parts, ", "))
	return t
}

// rebuilt returns a table within InfiniBand's limits, whose turns are whole packets. It keeps each VL's part of the
// entries, and so its distance, unless that costs more than half a point of a share. Of tables that are close enough it
// takes the one with the shortest round.
func rebuilt(own table, want []float64, packet []int) (best table) {
	const tolerated = 0.005
	entries := own.entries(len(packet))
	for vl, count := range entries {
		entries[vl] = min(count, max(1, count*tableEntries/max(len(own), tableEntries)))
	}
	for sum(entries) > tableEntries {
		entries[slices.Index(entries, slices.Max(entries))]--
	}
	least := math.Inf(1)
	for _, keep := range []bool{true, false} {
		for round := 1; round <= tableEntries*(heaviest+slices.Max(packet)) && least > closeEnough; round++ {
			packets, turns := deal(want, round, packet, entries, keep)
			sent := make([]float64, len(packet))
			for vl := range sent {
				sent[vl] = float64(packets[vl] * packet[vl])
			}
			if miss := farthest(normalised(sent), want); miss < least && sum(turns) <= tableEntries {
				best = spread(packets, turns, packet)
				least = miss
			}
		}
		if least <= tolerated {
			break
		}
	}
	return best
}

// deal returns the packets and the turns of each VL in a round of about so many credits.
func deal(want []float64, round int, packet, entries []int, keep bool) (packets, turns []int) {
	packets = make([]int, len(want))
	turns = make([]int, len(want))
	for vl, share := range want {
		if share == 0 {
			continue
		}
		perTurn := ceilDiv(heaviest, packet[vl])
		packets[vl] = max(1, int(math.Round(share*float64(round)/float64(packet[vl]))))
		if keep {
			packets[vl] = min(max(packets[vl], entries[vl]), entries[vl]*perTurn)
		}
		turns[vl] = ceilDiv(packets[vl], perTurn)
	}
	for vl := range turns {
		turns[vl] += max(0, min(min(entries[vl], packets[vl])-turns[vl], tableEntries-sum(turns)))
	}
	return packets, turns
}

// spread spaces each VL's turns evenly. Those with the most turns pick first, so that powers of two never collide.
func spread(packets, turns, packet []int) table {
	ring := make(table, tableEntries)
	order := make([]int, len(turns))
	for vl := range order {
		order[vl] = vl
	}
	slices.SortStableFunc(order, func(a, b int) int { return turns[b] - turns[a] })
	idle := func(e turn) bool { return e.weight == 0 }
	for _, vl := range order {
		first := slices.IndexFunc(ring, idle)
		for i := range turns[vl] {
			slot := first + i*tableEntries/turns[vl]
			for !idle(ring[slot%tableEntries]) {
				slot++
			}
			count := packets[vl]*(i+1)/turns[vl] - packets[vl]*i/turns[vl]
			ring[slot%tableEntries] = turn{vl: vl, weight: min(count*packet[vl], heaviest)}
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
