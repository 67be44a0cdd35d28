package booksim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/output"
)

var patterns = map[string]string{
	"uniform": "uniform", "transpose": "transpose", "bitcomp": "complement", "bitrev": "bit-reversal",
	"shuffle": "shuffle", "tornado": "tornado", "neighbor": "neighbour", "randperm": "random-permutation",
	"hotspot":    "hotspot",
	"bad_dragon": "dragonfly-adversarial",
}

// pattern returns the workload's pattern key and the pattern's own.
func (m *importer) pattern() patternKeys {
	text := m.text("traffic")
	if strings.HasPrefix(text, "{") && !strings.Contains(text, "(") { // one for each class
		text, _, _ = strings.Cut(strings.Trim(text, "{}"), ",")
	}
	name, arguments, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	keys := patternKeys{Name: pick(m.config, "traffic", name, patterns)}
	// argument reads a pattern's argument, for which the setting of the same name stands in.
	argument := func(i int, key string, least, most int) int {
		if given := m.list("traffic", arguments, least); i < len(given) {
			return min(given[i], most)
		}
		return m.whole(key, least, most)
	}
	switch name {
	case "tornado", "neighbor":
		side := argument(0, "k", 1, 65536) * argument(2, "xr", 1, 65536)
		keys.Dims = slices.Repeat([]int{side}, argument(1, "n", 1, 16))
	case "bad_dragon":
		k := argument(0, "k", 1, 2048)
		keys.Group = 2 * k * k
	case "randperm":
		m.warnf("traffic = randperm: netdse draws another permutation than BookSim from the same seed")
		keys.Seed = new(argument(0, "perm_seed", 0, 1<<31))
	case "hotspot":
		keys.Hotspots = m.hotspots(text, arguments)
	}
	return keys
}

// hotspots reads the arguments of the pattern hotspot. The outer braces list them: {3,5} is terminal 3 at rate 5, and
// {{3,5}} two terminals.
func (m *importer) hotspots(traffic, arguments string) []int {
	if strings.HasPrefix(arguments, "{") {
		arguments = strings.TrimSuffix(arguments[1:], "}")
	}
	spots, rates, _ := strings.Cut(arguments, "},")
	if !strings.HasPrefix(arguments, "{") {
		spots, rates, _ = strings.Cut(arguments, ",")
	}
	if len(slices.Compact(m.list("traffic", rates, 0))) > 1 {
		m.warnf("traffic = %s: unequal rates are not modelled, so the hotspots share the traffic equally", traffic)
	}
	if spots == "" {
		m.warnf("traffic = hotspot: BookSim draws the hotspot, and netdse takes terminal 0")
		spots = "0"
	}
	terminals := m.list("traffic", spots, 0)
	if terminals == nil {
		m.failf("traffic", "the list of hotspots is empty")
	}
	return terminals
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

// packets returns the workload's load, the sizes of its packets, and the flits of the longest.
func (m *importer) packets() (_ output.Decimal, packet packetKeys, longest int) {
	lengths := m.firstClass("packet_size", 1)
	weights := m.firstClass("packet_size_rate", 0)
	for len(weights) < len(lengths) {
		weights = append(weights, weights[len(weights)-1])
	}
	packet.Weights = weights[:len(lengths)]
	var sum, total float64
	for i, length := range lengths {
		packet.Sizes = append(packet.Sizes, flits(length))
		sum += float64(length * weights[i])
		total += float64(weights[i])
	}
	load := m.number("injection_rate", 1e-6, 1e6)
	if total == 0 {
		m.failf("packet_size_rate", "all rates are 0")
	} else if m.whole("injection_rate_uses_flits", 0, 1) == 0 {
		load *= sum / total
	}
	if load > 1 {
		m.warnf("injection_rate offers %.4g flits a cycle, more than a link carries; the load is set to 1", load)
	}
	return output.Decimal(withoutRoundingError(min(load, 1))), packet, slices.Max(lengths)
}

// withoutRoundingError keeps 12 digits, so that 0.1 times 3 is written as 0.3.
func withoutRoundingError(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return rounded
}
