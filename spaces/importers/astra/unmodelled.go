package astra

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// lacking lists the settings of a system file that change ASTRA-sim's result in ways that netdse does not have.
var lacking = []struct {
	key string
	// harmless holds the values that change nothing.
	harmless []string
	what     string
}{
	{key: "model-shared-bus", harmless: []string{"0", "false"}, what: "a bus between an NPU and its NIC"},
	{key: "replay-only", harmless: []string{"0", "false"}, what: "a replay of recorded times in place of the network"},
	{key: "intra-dimension-scheduling", harmless: []string{"FIFO"}, what: "this order of chunks within a dimension"},
	{key: "inter-dimension-scheduling", harmless: []string{"baseline", "ascending"},
		what: "chunks that take the dimensions in another order"},
}

// refuseLacking fails for a setting that netdse cannot follow, and passes over those that change no result.
func refuseLacking(system *settings) {
	for _, setting := range lacking {
		value := strings.Join(system.words(setting.key), " ")
		isValue := func(word string) bool { return strings.EqualFold(word, value) }
		if system.has(setting.key) && !slices.ContainsFunc(setting.harmless, isValue) {
			system.failf(setting.key, "%s changes the result, and netdse does not model %s; "+
				"set it to %s to import the run without that", input.Quote(value), setting.what, setting.harmless[0])
		}
	}
	system.ignore("L", "o", "g", "G", "local-reduction-delay", "gap-denominator") // they describe the shared bus
	system.ignore("boost-mode", "seprate-log", "trace-enabled", "track-local-mem", "local-mem-trace-filename")
}

// checkLackingFlags refuses the flags that change the result in ways that netdse does not have. Only ASTRA-sim 1.0
// applies the scales; for a later version they draw a warning.
func (m *importer) checkLackingFlags(isOld bool) error {
	const message = "%s changes the result, and netdse does not model it; leave it out to import the run without that"
	switch {
	case m.Rendezvous:
		return input.Errorf(message, "--rendezvous-protocol")
	case m.QueuesPerDimension > 1:
		return input.Errorf(message, "--num-queues-per-dim")
	}
	for _, scale := range []meaning[float64]{
		{written: "--comm-scale", means: m.CommScale}, {written: "--compute-scale", means: m.ComputeScale},
	} {
		switch {
		case cmp.Or(scale.means, 1) == 1:
		case isOld:
			return input.Errorf(message, "in ASTRA-sim 1.0 "+scale.written)
		default:
			m.unmodelled = append(m.unmodelled, scale.written)
		}
	}
	return nil
}
