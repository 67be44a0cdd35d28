package astra

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// implementation is one entry of a list such as all-reduce-implementation.
type implementation struct {
	algorithm string
	// flat says that it takes all dimensions as one.
	flat   bool
	window int
}

var implementations = []meaning[implementation]{
	{written: "ring", means: implementation{algorithm: "ring"}},
	{written: "direct", means: implementation{algorithm: "direct"}},
	{written: "halvingDoubling", means: implementation{algorithm: "halving-doubling"}},
	{written: "doubleBinaryTree", means: implementation{algorithm: "double-binary-tree"}},
	{written: "oneRing", means: implementation{algorithm: "ring", flat: true}},
	{written: "oneDirect", means: implementation{algorithm: "direct", flat: true}},
	{written: "oneHalvingDoubling", means: implementation{algorithm: "halving-doubling", flat: true}},
}

func parseImplementation(word string) (implementation, error) {
	name := strings.TrimRight(word, "0123456789")
	impl, err := lookUp("algorithm", name, implementations)
	if err != nil || name == word {
		return impl, err
	}
	impl.window, err = strconv.Atoi(word[len(name):])
	if err != nil || impl.algorithm != "direct" || impl.window < 1 || impl.window > mostRanks {
		return impl, fmt.Errorf("in %s, only direct takes a number: its window, from 1 to %d",
			input.Quote(word), mostRanks)
	}
	return impl, nil
}

// stated is what a system file says of one collective.
type stated struct {
	// algorithms goes up to the first that is flat, which covers the dimensions that follow.
	algorithms algorithms
	isFlat     bool
	// inGroups is the algorithm among only some of the ranks.
	inGroups string
	// windows holds that of each direct algorithm, which is 0 for all peers.
	windows []int
}

func readAlgorithms(system *settings, key string, usualWindow int) stated {
	words := system.words(key)
	s := stated{inGroups: "ring"} // ASTRA-sim falls back on a ring for a list of several dimensions
	for _, word := range words {
		impl, err := parseImplementation(word)
		if err != nil {
			system.failf(key, "%w", err)
		}
		if impl.algorithm == "direct" {
			s.windows = append(s.windows, cmp.Or(impl.window, usualWindow))
		}
		if !s.isFlat {
			s.algorithms = append(s.algorithms, impl.algorithm)
			s.isFlat = impl.flat
		}
	}
	if len(words) == 1 {
		s.inGroups = s.algorithms[0]
	}
	return s
}

// usualWindow returns the window that early versions of ASTRA-sim set for all direct algorithms; 0 for all peers.
func usualWindow(system *settings) int {
	const key = "direct-collective-window"
	if slices.Equal(system.words(key), []string{"-1"}) {
		return 0
	}
	return system.positive(key, 0, mostRanks)
}

// algorithmKeys reads the algorithms of all collectives. The trace does the whole ones over all ranks, and only those
// must fit the grid. It does the grouped ones among some ranks.
func (m *importer) algorithmKeys(system *settings, grid grid, whole, grouped []string) algorithmKeys {
	window := usualWindow(system)
	all := map[string]stated{}
	byCollective := map[string]algorithms{}
	var flat, layered string // a whole collective of each kind
	for _, collective := range collectives {
		key := collective + "-implementation"
		isWhole := slices.Contains(whole, collective)
		s := readAlgorithms(system, key, window)
		all[collective] = s
		listed := s.algorithms
		fits := len(listed) == len(grid.sides) && !s.isFlat || len(listed) == 1 && (s.isFlat || !isWhole)
		switch {
		case !isWhole && slices.Contains(grouped, collective):
			byCollective[collective] = algorithms{s.inGroups}
		case listed == nil && isWhole:
			m.warnf("%s has no %s, so the trace's %s goes round a ring", system.source, key, collective)
		case !fits && isWhole && s.isFlat:
			system.failf(key, "an algorithm that takes all dimensions as one must come first")
		case !fits && isWhole:
			system.failf(key, "it lists %s, but %s has %s; there must be one for each",
				count(len(listed), "algorithm"), grid.source, count(len(grid.sides), "dimension"))
		case !fits && listed != nil:
			m.unmodelled = append(m.unmodelled, key+" (whose length does not fit the dimensions)")
		case fits:
			byCollective[collective] = listed.shortest()
		}
		if isWhole && s.isFlat {
			flat = collective
		} else if isWhole {
			layered = collective
		}
	}
	keys := algorithmKeys{Dimensions: grid.sides}
	if flat != "" && layered != "" && len(grid.sides) > 1 {
		system.failf(flat+"-implementation", "it takes all dimensions as one, and %s-implementation does not; "+
			"a job in netdse has one logical shape", layered)
	} else if flat != "" || whole == nil && grouped != nil {
		keys.Dimensions = []int{grid.ranks()}
		maps.DeleteFunc(byCollective, func(_ string, listed algorithms) bool { return len(listed) > 1 })
	}
	keys.choose(byCollective, slices.Concat(whole, grouped))
	keys.chooseForGroups(system, all, grouped)
	keys.chooseWindow(system, all, slices.Concat(whole, grouped))
	return keys
}

// chooseForGroups makes each group one dimension with ASTRA-sim's algorithm for it, unless the other keys do.
func (keys *algorithmKeys) chooseForGroups(system *settings, all map[string]stated, grouped []string) {
	grouped = slices.DeleteFunc(slices.Clone(grouped), func(name string) bool { return all[name].inGroups == "" })
	differs := func(collective string) bool {
		s := all[collective]
		return len(keys.Dimensions) > 1 || s.isFlat && s.inGroups != s.algorithms[0]
	}
	if !slices.ContainsFunc(grouped, differs) {
		return
	}
	keys.InGroups = all[grouped[0]].inGroups
	for _, collective := range grouped {
		if own := all[collective].inGroups; own != keys.InGroups {
			system.failf(collective+"-implementation", "the trace's groups would do it by %s, and their %s by %s; "+
				"beside collectives over all ranks, netdse has one algorithm for all groups",
				own, grouped[0], keys.InGroups)
		}
	}
}

// chooseWindow takes the window of the direct algorithms that the trace uses.
func (keys *algorithmKeys) chooseWindow(system *settings, all map[string]stated, used []string) {
	var windows []int
	for _, collective := range used {
		windows = slices.Compact(append(windows, all[collective].windows...))
		if len(windows) > 1 {
			system.failf(collective+"-implementation", "the windows of the direct algorithms differ, "+
				"and a job in netdse has one window")
		}
	}
	if windows != nil {
		keys.Window = windows[0]
	}
}

// shortest returns a single algorithm if all dimensions have the same.
func (a algorithms) shortest() algorithms {
	if slices.ContainsFunc(a, func(algorithm string) bool { return algorithm != a[0] }) {
		return a
	}
	return a[:1]
}

// choose takes for the usual algorithm that of the first collective that is used, so that a choice there has an effect,
// and lists the others as exceptions.
func (keys *algorithmKeys) choose(byCollective map[string]algorithms, used []string) {
	ring := algorithms{"ring"}
	keys.Usual = ring
	for _, collective := range slices.Concat(used, collectives) {
		if own := byCollective[collective]; own != nil {
			keys.Usual = own
			break
		}
	}
	for _, collective := range collectives {
		own := byCollective[collective]
		if own == nil && slices.Contains(used, collective) {
			own = ring
		}
		if own != nil && !slices.Equal(own, keys.Usual) {
			keys.Exceptions.Add(collective, own)
		}
	}
}
