package booksim

import (
	"fmt"
	"slices"
	"strings"
)

var patterns = map[string]string{
	"uniform": "uniform", "transpose": "transpose", "bitcomp": "complement", "bitrev": "bit-reversal", "shuffle": "shuffle",
	"tornado": "tornado", "neighbor": "neighbour", "randperm": "random-permutation", "hotspot": "hotspot",
	"bad_dragon": "dragonfly-adversarial",
}

// pattern returns the workload's pattern key and the pattern's own.
func (m *importer) pattern() []string {
	text := m.text("traffic")
	if strings.HasPrefix(text, "{") && !strings.Contains(text, "(") { // one for each class
		text, _, _ = strings.Cut(strings.Trim(text, "{}"), ",")
	}
	name, arguments, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	keys := []string{"pattern: " + pick(m.config, "traffic", name, patterns)}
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
		keys = append(keys, "dims: "+list(slices.Repeat([]int{side}, argument(1, "n", 1, 16))))
	case "bad_dragon":
		k := argument(0, "k", 1, 2048)
		keys = append(keys, fmt.Sprint("group: ", 2*k*k))
	case "randperm":
		m.warnf("traffic = randperm: netdse draws another permutation than BookSim from the same seed")
		keys = append(keys, fmt.Sprint("seed: ", argument(0, "perm_seed", 0, 1<<31)))
	case "hotspot":
		// The outer braces list the arguments: {3,5} is terminal 3 at rate 5, and {{3,5}} two terminals.
		if strings.HasPrefix(arguments, "{") {
			arguments = strings.TrimSuffix(arguments[1:], "}")
		}
		spots, rates, _ := strings.Cut(arguments, "},")
		if !strings.HasPrefix(arguments, "{") {
			spots, rates, _ = strings.Cut(arguments, ",")
		}
		if len(slices.Compact(m.list("traffic", rates, 0))) > 1 {
			m.warnf("traffic = %s: unequal rates are not modelled, so the hotspots share the traffic equally", text)
		}
		if spots == "" {
			m.warnf("traffic = hotspot: BookSim draws the hotspot, and netdse takes terminal 0")
			spots = "0"
		}
		keys = append(keys, "hotspots: "+list(m.list("traffic", spots, 0)))
	}
	return keys
}

// packets returns the workload's load and packet keys, and the flits of the longest packet.
func (m *importer) packets() (keys []string, longest int) {
	firstClass := func(key string, least int) []int {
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
	flits := firstClass("packet_size", 1)
	weights := firstClass("packet_size_rate", 0)
	for len(weights) < len(flits) {
		weights = append(weights, weights[len(weights)-1])
	}
	var sizes []string
	var sum, total float64
	for i, count := range flits {
		sizes = append(sizes, fmt.Sprintf("%dB", count*flitBytes))
		sum += float64(count * weights[i])
		total += float64(weights[i])
	}
	packet := sizes[0]
	if len(sizes) > 1 {
		packet = fmt.Sprintf("{sizes: [%s], weights: %s}", strings.Join(sizes, ", "), list(weights[:len(flits)]))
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
	return []string{fmt.Sprintf("load: %.12g", min(load, 1)), "packet: " + packet}, slices.Max(flits)
}
