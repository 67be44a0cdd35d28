package booksim

import (
	"slices"
	"strings"
)

var patterns = map[string]string{
	"uniform": "uniform", "transpose": "transpose", "bitcomp": "complement", "bitrev": "bit-reversal",
	"shuffle": "shuffle", "tornado": "tornado", "neighbor": "neighbour", "randperm": "random-permutation",
	"hotspot": "hotspot", "diagonal": "diagonal", "bad_dragon": "dragonfly-adversarial",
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
		keys.Seed = new(0)
		if arguments != "" || m.text("perm_seed") != "time" {
			keys.Seed = new(argument(0, "perm_seed", 0, 1<<31))
		}
	case "hotspot":
		keys.Hotspots = m.hotspots(arguments)
	}
	return keys
}

// hotspots reads the arguments of the pattern hotspot. The outer braces list them: {3,5} is terminal 3 at rate 5, and
// {{3,5}} two terminals.
func (m *importer) hotspots(arguments string) []int {
	if strings.HasPrefix(arguments, "{") {
		arguments = strings.TrimSuffix(arguments[1:], "}")
	}
	spots, rates, _ := strings.Cut(arguments, "},")
	if !strings.HasPrefix(arguments, "{") {
		spots, rates, _ = strings.Cut(arguments, ",")
	}
	if len(slices.Compact(m.list("traffic", rates, 0))) > 1 {
		m.failf("traffic", "hotspots with unequal rates cannot be imported: netdse's share the traffic equally")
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
