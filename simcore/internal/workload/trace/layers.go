package trace

import (
	"slices"
	"strings"
	"unicode"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

var layerTable = input.Pattern(`^(?:\s*#.*\n|[\s,;])*"?(?:micro|data|model|hybrid_\w+|distributed_inference)\b`)

// table is a layer table of ASTRA-sim 1.0 or of SimAI: one step of training or of inference.
type table struct {
	source string
	heading
	layers []layer
	// wholeGathers says that the size of an all-gather is that of its result, as in SimAI, and not that of a shard.
	wholeGathers bool
}

// layer is a row of a table.
type layer struct {
	name                   string
	line                   int
	forward, input, weight pass
}

// pass is computing, and the collective that follows it.
type pass struct {
	time unit.Time
	// communicates is false for the collective NONE, which is then an all-reduce of no bytes.
	communicates bool
	op           program.Op
	bytes        unit.Bytes
	among        scope
}

func (l *layer) passes() [3]pass { return [...]pass{l.forward, l.input, l.weight} }

// readLayers reads a table that shows by itself whether it is SimAI's.
func readLayers(l *lines) (*Trace, error) {
	t, err := readTable(l)
	if err != nil {
		return nil, err
	}
	t.wholeGathers = t.isSimAIs()
	return t.trace()
}

// readSimAI reads a table as SimAI does.
func readSimAI(l *lines) (*Trace, error) {
	t, err := readTable(l)
	if err != nil {
		return nil, err
	}
	t.wholeGathers = true
	return t.trace()
}

// generatedNames holds layers that SimAI's generator, AICB, writes. Its older tables have no other mark.
var generatedNames = []string{"micro_test", "grad_gather", "grad_norm", "grad_param_comm", "attention_column"}

func (t *table) isSimAIs() bool {
	onlySimAIHas := func(p pass) bool {
		return p.op == program.Broadcast || p.among == expertGroup || p.among == expertDataGroup
	}
	isGenerated := func(l layer) bool { return slices.Contains(generatedNames, l.name) }
	return t.hasSimAIKeys || t.has(onlySimAIHas) || slices.ContainsFunc(t.layers, isGenerated)
}

func readTable(l *lines) (*table, error) {
	const mostLayers = maxSteps / 10
	t := &table{source: l.place.Source, heading: readHeading(l)}
	headed := l.place
	count := l.whole("the number of layers", strings.Join(nextCells(l, 1), " "), 1, mostLayers)
	counted := l.place
	for l.err == nil {
		cells := nextCells(l, t.strategy.columns())
		if cells == nil {
			break
		}
		if int64(len(t.layers)) == count {
			return nil, counted.Errorf("the table counts %d layers, and line %d holds one more", count, l.place.Line)
		}
		t.layers = append(t.layers, readLayer(l, cells, t.strategy))
	}
	if l.err != nil {
		return nil, l.err
	}
	if int64(len(t.layers)) < count {
		return nil, counted.Errorf("the table counts %d layers, and has only %d", count, len(t.layers))
	}
	if err := t.checkLayerNumbers(len(t.layers)); err != nil {
		return nil, headed.Errorf("%w", err)
	}
	return t, nil
}

// nextCells returns the cells of the next row that is neither empty nor a comment; nil at the end. Spaces separate
// them, unless that gives too few, as in a table that a spreadsheet has saved with commas or semicolons.
func nextCells(l *lines, wanted int) []string {
	isFiller := func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }
	for l.next() {
		text := strings.TrimFunc(strings.ReplaceAll(l.text, `"`, ""), isFiller)
		if text == "" || strings.HasPrefix(text, "#") {
			continue
		}
		cells := strings.Fields(text)
		endsWithSeparator := strings.TrimRight(cells[0], ",;") != cells[0]
		if len(cells) < wanted || endsWithSeparator {
			separator := ","
			if strings.Contains(text, ";") {
				separator = ";"
			}
			cells = strings.Fields(strings.ReplaceAll(text, separator, " "))
		}
		return cells
	}
	return nil
}

func readLayer(l *lines, cells []string, s strategy) layer {
	columns := s.columns()
	if len(cells) < columns {
		l.failf("a layer has %d columns, and this one has %d", columns, len(cells))
		return layer{}
	}
	nameEnd := len(cells) - columns + 1 // a name may hold spaces
	name := strings.ToLower(strings.Join(cells[:nameEnd], " "))
	cells = cells[nameEnd:]
	if s.perLayer {
		s = readLayerStrategy(l, cells[len(cells)-1])
	}
	return layer{
		name: name, line: l.place.Line,
		forward: readPass(l, cells[1:], s, s.activations),
		input:   readPass(l, cells[4:], s, s.activations),
		weight:  readPass(l, cells[7:], s, s.weights),
	}
}

// tableCollectives spells the collectives of tableOps, and then their absence.
var (
	tableCollectives = []string{"ALLREDUCE", "ALLGATHER", "REDUCESCATTER", "ALLTOALL", "BROADCAST", "NONE"}
	tableOps         = []program.Op{
		program.AllReduce, program.AllGather, program.ReduceScatter, program.AllToAll, program.Broadcast,
	}
)

// readPass reads a time, a collective and its size. The collective is among the usual ranks, unless it names others.
func readPass(l *lines, cells []string, s strategy, usual scope) pass {
	p := pass{time: l.time(cells[0], unit.Nanosecond), among: usual}
	name := cells[1]
	if before, found := strings.CutSuffix(strings.ToUpper(name), "_EP"); found && s.isTransformer() {
		p.among = expertGroup
		if name, found = strings.CutSuffix(before, "_DP"); found {
			p.among = expertDataGroup
		}
	}
	i, err := input.Match("collective", name, tableCollectives)
	if err != nil {
		l.failf("%w", err)
	} else if i < len(tableOps) {
		p.op = tableOps[i]
		p.bytes = l.bytes(cells[2])
		p.communicates = p.bytes > 0 || !s.isTransformer() // SimAI's tables switch a collective off by its size
	}
	return p
}
