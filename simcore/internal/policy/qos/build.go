package qos

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/netdse/netdse/simcore/model"
)

// shares returns the classes' shares as the decimals that were written, with the rest shared out, and their sum.
func shares(classes []model.Class) ([]*big.Rat, *big.Rat, *model.Refusal) {
	const cause = "the shares exceed the link"
	list := make([]*big.Rat, len(classes))
	sum := new(big.Rat)
	rests := 0
	for i, c := range classes {
		list[i], _ = new(big.Rat).SetString(strconv.FormatFloat(float64(c.Share), 'g', 12, 64))
		sum.Add(sum, list[i])
		if c.Share == 0 {
			rests++
		}
	}
	const slack = 1e-9 // for thirds that an expression computed
	switch total := float(sum); {
	case total > 1+slack:
		return nil, nil, model.Refusef(cause, total-1,
			"the shares add up to %.6g, and may add up to at most 1", total)
	case rests == 0:
		return list, sum, nil
	case total > 1-slack:
		return nil, nil, model.Refusef(cause, slack,
			"the shares add up to 1, which leaves nothing for a class that takes the rest")
	}
	for i, c := range classes {
		if c.Share == 0 {
			list[i] = times(new(big.Rat).Sub(whole(1), sum), 1, rests)
		}
	}
	return list, whole(1), nil
}

// partOf returns what a share, of shares with the given sum, has of a total.
func partOf(total int, share, sum *big.Rat) int {
	return round(times(new(big.Rat).Quo(share, sum), total, 1))
}

// roundPackets is about how many packets a round of the Simple Bandwidth Table has.
const roundPackets = 100

// packetWeights returns the Simple Bandwidth Table, in which every class has at least one packet.
func packetWeights(classes []model.Class) (weights []int32, _ *model.Refusal) {
	list, sum, refusal := shares(classes)
	for _, share := range list {
		weights = append(weights, int32(max(1, partOf(roundPackets, share, sum))))
	}
	return weights, refusal
}

// distances fills in those left out: the power of two at or above 1/share, and further apart if there is no room.
func distances(q *model.QoS, share []*big.Rat) ([]int, *model.Refusal) {
	list := make([]int, len(q.Classes))
	widest := q.Entries & -q.Entries
	for stretch := 0; ; stretch++ {
		used := 0
		stretchable := false
		for i, c := range q.Classes {
			list[i] = c.Distance
			if c.Distance == 0 {
				wanted := min(ceil(new(big.Rat).Inv(share[i])), widest)
				list[i] = min(1<<bits.Len(uint(wanted-1))<<stretch, widest)
				stretchable = stretchable || list[i] < widest
			}
			if widest%list[i] != 0 {
				return nil, model.Refusef("a distance does not suit the table", 1,
					"the distance of %s is %d, and must be a power of two that divides the table's %d entries",
					c.Name, list[i], q.Entries)
			}
			used += q.Entries / list[i]
		}
		if used <= q.Entries {
			return list, nil
		}
		if !stretchable {
			return nil, model.Refusef("the distances overfill the table", float64(used)/float64(q.Entries)-1,
				"the distances need %d entries, and the table has %d: 1/distance may add up to at most 1", used, q.Entries)
		}
	}
}

// build makes the Deficit Table, after Martínez, Alfaro and Sánchez: distances place the entries, and shares
// weigh them. An entry that no class takes has weight 0.
func build(q *model.QoS) ([]entry, *model.Refusal) {
	share, sum, refusal := shares(q.Classes)
	if refusal != nil {
		return nil, refusal
	}
	distance, refusal := distances(q, share)
	if refusal != nil {
		return nil, refusal
	}
	if q.MeanWeight > q.MaxWeight {
		return nil, model.Refusef("the weights do not go together", 1,
			"mean_weight is %d, and may not exceed max_weight, %d", q.MeanWeight, q.MaxWeight)
	}
	table, slots := place(q.Entries, distance)
	pool := q.Entries * largestMTU(q) * q.MeanWeight
	total := 0
	for i, c := range q.Classes {
		count := len(slots[i])
		low := times(whole(count), mtu(c), pool)
		high := times(whole(count), q.MaxWeight, q.Entries*q.MeanWeight)
		if share[i].Cmp(low) < 0 || share[i].Cmp(high) > 0 {
			asked := float(share[i])
			return nil, model.Refusef("a share is out of range", math.Max(1-asked/float(low), asked/float(high)-1),
				"class %s asks for a share of %.6g, outside the range %.6g to %.6g that a distance of %d and an mtu of %s allow",
				c.Name, asked, float(low), min(1, float(high)), distance[i], c.MTU)
		}
		weight := ceil(times(share[i], pool, count))
		for _, slot := range slots[i] {
			table[slot].weight = int32(weight)
		}
		total += count * weight
	}
	if *q.Correction {
		for i, c := range q.Classes {
			correct(table, slots[i], partOf(total, share[i], sum), mtu(c))
		}
	}
	return table, nil
}

// place gives each class, nearest distance first, the first free offset. Powers of two then never collide.
func place(entries int, distance []int) (table []entry, slots [][]int) {
	table = make([]entry, entries)
	slots = make([][]int, len(distance))
	order := make([]int, len(distance))
	taken := make([]bool, entries)
	for class := range order {
		order[class] = class
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(distance[a], distance[b]) })
	for _, class := range order {
		for slot := slices.Index(taken, false); slot < entries; slot += distance[class] {
			table[slot].class = uint8(class)
			taken[slot] = true
			slots[class] = append(slots[class], slot)
		}
	}
	return table, slots
}

// correct brings a class's equal entries to a total, as if credit by credit from the last one backwards.
func correct(table []entry, slots []int, total, least int) {
	change := max(total, least*len(slots)) - len(slots)*int(table[slots[0]].weight)
	each, odd := change/len(slots), change%len(slots)
	for i, slot := range slots {
		table[slot].weight += int32(each)
		if len(slots)-i <= max(odd, -odd) {
			table[slot].weight += int32(cmp.Compare(odd, 0))
		}
	}
}

// mtu returns that of a class in credits.
func mtu(c model.Class) int { return int(credits(int32(c.MTU))) }

func largestMTU(q *model.QoS) (largest int) {
	for _, c := range q.Classes {
		largest = max(largest, mtu(c))
	}
	return largest
}
