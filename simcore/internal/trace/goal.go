package trace

import (
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// goalReader reads the text form of a GOAL schedule (Hoefler, Siebert and Lumsdaine, ICPP 2009).
type goalReader struct {
	*lines
	trace      *Trace
	ops, needs int
	commented  int // the line on which an open comment began

	rank     *Rank // nil between blocks
	labels   map[string]int32
	requires []requirement
}

type requirement struct {
	later, earlier string
	line           int
	onStart        bool
}

var goalPunctuation = strings.NewReplacer(":", " : ", "{", " { ", "}", " } ")

func readGOAL(l *lines) (*Trace, error) {
	g := goalReader{lines: l, trace: &Trace{Groups: [][]int32{nil}}, labels: map[string]int32{}}
	var words []string
	for l.next() {
		words = appendWords(words[:0], goalPunctuation.Replace(g.withoutComments(l.text)))
		for rest := words; len(rest) > 0 && l.err == nil; {
			rest = g.statement(rest)
		}
	}
	switch {
	case g.commented > 0:
		l.failf("the comment that begins on line %d has no end", g.commented)
	case g.trace.Ranks == nil:
		l.failf("a GOAL schedule starts with num_ranks, and this file has none")
	case g.rank != nil:
		l.failf("the file ends inside a rank's block")
	}
	if l.err != nil {
		return nil, l.err
	}
	return g.trace, g.trace.matchMessages(false)
}

func (g *goalReader) withoutComments(text string) string {
	var kept string
	for {
		if g.commented > 0 {
			var closed bool
			if _, text, closed = strings.Cut(text, "*/"); !closed {
				return kept
			}
			g.commented = 0
		}
		before, after, opened := strings.Cut(text, "/*")
		if code, _, found := strings.Cut(before, "//"); found || !opened {
			return kept + code
		}
		kept, text, g.commented = kept+before+" ", after, g.place.Line
	}
}

// statement reads the first statement of a line, and returns the words after it.
func (g *goalReader) statement(words []string) []string {
	is := func(i int, keyword string) bool { return i < len(words) && strings.EqualFold(words[i], keyword) }
	switch {
	case g.trace.Ranks == nil && is(0, "num_ranks") && len(words) > 1:
		g.trace.Ranks = make([]Rank, g.whole("num_ranks", words[1], 1, maxRanks))
		return words[2:]
	case g.trace.Ranks == nil:
		g.failf("a GOAL schedule starts with num_ranks, not with %s; a compiled one (.bin) cannot be read", input.Quote(g.text))
	case g.rank == nil && is(0, "rank") && len(words) > 1:
		if g.rank = &g.trace.Ranks[g.peer("the rank", words[1], 0)]; g.rank.source != "" {
			g.failf("rank %s has a second block", words[1])
		}
		g.rank.source = g.place.Source
		return words[2:]
	case g.rank == nil:
		g.failf("%s stands outside a block rank N { ... }", input.Quote(g.text))
	case is(0, "{") && len(g.rank.Ops) == 0:
		return words[1:]
	case is(0, "}"):
		g.closeRank()
		return words[1:]
	case (is(1, "requires") || is(1, "irequires")) && len(words) > 2:
		if g.needs++; g.needs > 4*MaxOps {
			g.failf("the trace has more than the limit of %d requirements", 4*MaxOps)
		}
		g.requires = append(g.requires, requirement{words[0], words[2], g.place.Line, is(1, "irequires")})
		return words[3:]
	case is(1, ":") && len(words) > 2:
		if _, taken := g.labels[words[0]]; taken {
			g.failf("the label %s is used twice in this rank", input.Quote(words[0]))
		}
		g.labels[words[0]] = int32(len(g.rank.Ops))
		return g.operation(words[2:])
	default:
		return g.operation(words)
	}
	return nil
}

func (g *goalReader) peer(what, word string, least int64) int32 {
	return int32(g.whole(what, word, least, int64(len(g.trace.Ranks)-1)))
}

func (g *goalReader) operation(words []string) []string {
	if g.ops++; g.ops > MaxOps {
		g.failf("%w", errTooManyOps)
	}
	end := slices.Index(words, "}")
	if end < 0 {
		end = len(words)
	}
	op, verb, rest := Op{ID: g.id()}, strings.ToLower(words[0]), words[min(1, end):end]
	if len(rest) > 1 && strings.EqualFold(rest[1], "b") { // "8 b"
		rest[1], rest = rest[0], rest[1:]
	}
	var wildcard int64
	switch {
	case verb == "calc" && len(rest) >= 1:
		op.Kind, op.Time, rest = Compute, g.time(rest[0], unit.Nanosecond), rest[1:]
	case verb == "recv" && len(rest) >= 3 && strings.EqualFold(rest[1], "from"):
		op.Kind, wildcard = Receive, none
	case verb == "send" && len(rest) >= 3 && strings.EqualFold(rest[1], "to"):
		op.Kind = Send
	case slices.Contains([]string{"put", "tput", "get", "tget", "append", "tappend", "gem5"}, verb):
		g.failf("%s belongs to the dialect of LogGOPSim2, which netdse does not read", verb)
		return nil
	default:
		g.failf("%s is none of: send 8b to RANK, recv 8b from RANK, calc TIME, A requires B, A irequires B", input.Quote(g.text))
		return nil
	}
	if op.Kind != Compute {
		op.Bytes, op.Peer, rest = g.bytes(strings.TrimRight(rest[0], "bB")), g.peer("the peer", rest[2], wildcard), rest[3:]
	}
	for ; len(rest) > 0; rest = rest[2:] {
		switch option := strings.ToLower(rest[0]); {
		case len(rest) > 1 && option == "tag":
			op.tag = int32(g.whole("the tag", rest[1], wildcard, math.MaxUint32))
		case len(rest) > 1 && option == "cpu":
			op.Processor = uint8(g.whole("the cpu", rest[1], 0, math.MaxUint8))
		case len(rest) > 1 && option == "nic":
			g.whole("the nic", rest[1], 0, math.MaxInt32)
		default:
			g.failf("%s is not tag, cpu or nic with a number", input.Quote(strings.Join(rest, " ")))
			return nil
		}
	}
	g.rank.add(op)
	return words[end:]
}

// closeRank links the operations of a block, in which a label may be required before it stands.
func (g *goalReader) closeRank() {
	rank := g.rank
	needs := make([][]int32, len(rank.Ops))
	starts := map[int32]int32{} // a Mark that needs what an operation needs
	for _, r := range g.requires {
		later, earlier := g.labelled(r.later, r.line), g.labelled(r.earlier, r.line)
		if g.err != nil {
			return
		}
		if r.onStart {
			if _, marked := starts[earlier]; !marked {
				starts[earlier] = rank.add(Op{ID: rank.Ops[earlier].ID})
			}
			earlier = starts[earlier]
		}
		needs[later] = append(needs[later], earlier)
	}
	for i := range int32(len(needs)) {
		rank.setNeeds(i, needs[i]...)
		if mark, marked := starts[i]; marked {
			rank.setNeeds(mark, needs[i]...)
		}
	}
	g.rank, g.requires, g.labels, g.err = nil, g.requires[:0], map[string]int32{}, rank.sort()
}

func (g *goalReader) labelled(label string, line int) int32 {
	op, found := g.labels[label]
	if !found && g.err == nil {
		g.err = input.Place{Source: g.place.Source, Line: line}.Errorf("no operation of this rank has the label %s", input.Quote(label))
	}
	return op
}
