package astra

import (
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

// readAlgorithms returns the algorithms under a key, up to the first that is flat, which covers the dimensions that
// follow. It adds the windows of the direct ones to the set.
func readAlgorithms(system *settings, key string, windows map[int]bool) (listed algorithms, isFlat bool) {
	for _, word := range system.words(key) {
		impl, err := parseImplementation(word)
		if err != nil {
			system.failf(key, "%w", err)
		}
		if impl.algorithm == "direct" {
			windows[impl.window] = true
		}
		if !isFlat {
			listed = append(listed, impl.algorithm)
			isFlat = impl.flat
		}
	}
	return listed, isFlat
}

// algorithmKeys reads the algorithms of all collectives. Only those of the whole ones must fit the grid.
func (m *importer) algorithmKeys(system *settings, grid grid, whole []string) algorithmKeys {
	byCollective := map[string]algorithms{}
	windows := map[int]bool{}
	var flat, layered string // a whole collective of each kind
	for _, collective := range collectives {
		key := collective + "-implementation"
		isWhole := slices.Contains(whole, collective)
		listed, isFlat := readAlgorithms(system, key, windows)
		fits := len(listed) == len(grid.sides) && !isFlat || len(listed) == 1 && (isFlat || !isWhole)
		switch {
		case listed == nil && isWhole:
			m.warnf("%s has no %s, so the trace's %s goes round a ring", system.source, key, collective)
		case !fits && isWhole && isFlat:
			system.failf(key, "an algorithm that takes all dimensions as one must come first")
		case !fits && isWhole:
			system.failf(key, "it lists %s, but %s has %s; there must be one for each",
				count(len(listed), "algorithm"), grid.source, count(len(grid.sides), "dimension"))
		case !fits && listed != nil:
			m.unmodelled = append(m.unmodelled, key+" (whose length does not fit the dimensions)")
		case fits:
			byCollective[collective] = listed.shortest()
		}
		if isWhole && isFlat {
			flat = collective
		} else if isWhole {
			layered = collective
		}
	}
	keys := algorithmKeys{Dimensions: grid.sides}
	if flat != "" && layered != "" && len(grid.sides) > 1 {
		system.failf(flat+"-implementation", "it takes all dimensions as one, and %s-implementation does not; "+
			"a job in netdse has one logical shape", layered)
	} else if flat != "" {
		keys.Dimensions = []int{grid.ranks()}
		maps.DeleteFunc(byCollective, func(_ string, listed algorithms) bool { return len(listed) > 1 })
	}
	keys.choose(byCollective, whole)
	if given := slices.Collect(maps.Keys(windows)); len(given) > 1 {
		m.unmodelled = append(m.unmodelled, "direct's windows (which differ from each other)")
	} else if len(given) == 1 {
		keys.Window = given[0]
	}
	return keys
}

// shortest returns a single algorithm if all dimensions have the same.
func (a algorithms) shortest() algorithms {
	if slices.ContainsFunc(a, func(algorithm string) bool { return algorithm != a[0] }) {
		return a
	}
	return a[:1]
}

// choose takes for the usual algorithm that of the first whole collective, so that a choice there has an effect, and
// lists the others as exceptions.
func (keys *algorithmKeys) choose(byCollective map[string]algorithms, whole []string) {
	ring := algorithms{"ring"}
	keys.Usual = ring
	for _, collective := range slices.Concat(whole, collectives) {
		if own := byCollective[collective]; own != nil {
			keys.Usual = own
			break
		}
	}
	for _, collective := range collectives {
		own := byCollective[collective]
		if own == nil && slices.Contains(whole, collective) {
			own = ring
		}
		if own != nil && !slices.Equal(own, keys.Usual) {
			keys.Exceptions.Add(collective, own)
		}
	}
}
