package booksim

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/output"
)

// offer is the packets that each terminal sends.
type offer struct {
	// load is in flits for each cycle.
	load   float64
	packet packetKeys
	// lengths holds the flits of each size of packet, and longest the most.
	lengths []int
	longest int
	// vcs is how many they use.
	vcs int
}

// offer reads the sizes and the rate of the packets, which follow a pattern.
func (m *importer) offer(pattern patternKeys) offer {
	var o offer
	if m.isSet("use_read_write") {
		o = m.requestsAndReplies(pattern)
	} else {
		o = m.plainPackets()
	}
	if o.load > 1 {
		m.warnf("injection_rate offers %.4g flits a cycle, more than a link carries; the load is set to 1", o.load)
	}
	o.load = withoutRoundingError(min(o.load, 1))
	return o
}

// add makes packets of so many flits more frequent.
func (o *offer) add(length int, weight float64) {
	if weight == 0 {
		return
	}
	i := slices.Index(o.lengths, length)
	if i < 0 {
		i = len(o.packet.Sizes)
		o.lengths = append(o.lengths, length)
		o.packet.Sizes = append(o.packet.Sizes, flits(length))
		o.packet.Weights = append(o.packet.Weights, 0)
	}
	o.packet.Weights[i] = output.Decimal(withoutRoundingError(float64(o.packet.Weights[i]) + weight))
	o.longest = max(o.longest, length)
}

func (m *importer) injectionRate() float64 { return m.number("injection_rate", 1e-6, 1e6) }

func (m *importer) plainPackets() offer {
	o := offer{load: m.injectionRate(), vcs: m.whole("num_vcs", 1, mostVCs)}
	weights := m.firstClass("packet_size_rate", 0)
	var sum, total float64
	for i, length := range m.firstClass("packet_size", 1) {
		weight := weights[min(i, len(weights)-1)]
		o.add(length, float64(weight))
		sum += float64(length * weight)
		total += float64(weight)
	}
	if total == 0 {
		m.failf("packet_size_rate", "all rates are 0")
	} else if !m.isSet("injection_rate_uses_flits") {
		o.load *= sum / total
	}
	return o
}

// requestsAndReplies makes one steady stream of both. Under a pattern that is its own reverse, a terminal sends as many
// replies as requests, and to the same terminals.
func (m *importer) requestsAndReplies(pattern patternKeys) offer {
	// A kind of packet with fewer VCs of its own waits for them, where one that shares all would not.
	const fewestVCs = 4
	if !slices.Contains([]string{"uniform", "complement", "transpose", "bit-reversal"}, pattern.Name) {
		m.failf("use_read_write", "1 can be imported only with a pattern that is its own reverse: "+
			"uniform, bitcomp, transpose or bitrev")
	}
	m.warnf("use_read_write = 1 is approximated: replies are sent at random times as requests are, " +
		"and all kinds of packet share their VCs")
	writes := m.number("write_fraction", 0, 1)
	var o offer
	var usedVCs uint64
	var allLengths int
	var perRequest float64 // flits, with those of the reply
	for _, kind := range []string{"read_request", "read_reply", "write_request", "write_reply"} {
		share := writes
		if strings.HasPrefix(kind, "read") {
			share = 1 - writes
		}
		length := m.whole(kind+"_size", 1, 1<<24)
		allLengths += length
		if share == 0 {
			continue
		}
		o.add(length, share)
		perRequest += float64(share * float64(length))
		first := m.whole(kind+"_begin_vc", 0, mostVCs-1)
		last := m.whole(kind+"_end_vc", first, mostVCs-1)
		if vcs := m.whole("num_vcs", 1, mostVCs); last >= vcs {
			m.failf(kind+"_end_vc", "there is no VC %d, since num_vcs is %d", last, vcs)
		}
		if count := last - first + 1; count < fewestVCs {
			m.failf("use_read_write", "1 can be imported only if each kind of packet has at least %d VCs, and %s has %d",
				fewestVCs, kind, count)
		}
		for vc := first; vc <= last; vc++ {
			usedVCs |= 1 << vc
		}
	}
	o.vcs = bits.OnesCount64(usedVCs)
	o.load = m.injectionRate() * perRequest
	if m.isSet("injection_rate_uses_flits") {
		o.load /= float64(allLengths / 2) // BookSim rounds that down, and does not heed write_fraction
	}
	return o
}

// firstClass reads a setting that has a number, or a list of them, for each class of traffic.
func (m *importer) firstClass(key string, least int) []int {
	text := m.text(key)
	if strings.HasPrefix(text, "{{") {
		text, _, _ = strings.Cut(text, "}")
	} else {
		text, _, _ = strings.Cut(text, ",")
	}
	if list := m.list(key, text, least); len(list) > 0 {
		return list
	}
	m.failf(key, "it needs a number")
	return []int{1}
}

// withoutRoundingError keeps 12 digits, so that 0.1 times 3 is written as 0.3.
func withoutRoundingError(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return rounded
}
