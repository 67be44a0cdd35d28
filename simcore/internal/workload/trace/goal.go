package trace

import (
	"bufio"
	"bytes"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// goalReader reads the text form of a GOAL schedule (Hoefler, Siebert and Lumsdaine, ICPP 2009).
type goalReader struct {
	*lines
	ranks        []*textRank
	steps, edges int
	commented    int // the line on which an open comment began

	rank     *textRank // nil between blocks
	labels   map[string]int32
	requires []requirement
}

type requirement struct {
	later, earlier string
	line           int
	onStart        bool
}

var goalPunctuation = strings.NewReplacer(":", " : ", "{", " { ", "}", " } ")

// tooManyOperations looks ahead in a large file, to refuse it before its steps fill the memory. It may count too few.
func tooManyOperations(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() < maxSteps {
		return false
	}
	var count int
	_ = withFile(path, func(r *bufio.Reader) error { // the reader reports what is wrong
		for part := make([]byte, bufferBytes); count <= maxSteps; {
			n, err := r.Read(part)
			if err != nil {
				return err
			}
			for _, verb := range []string{"send ", "recv ", "calc "} {
				count += bytes.Count(part[:n], []byte(verb))
			}
		}
		return nil
	})
	return count > maxSteps
}

func readGOAL(l *lines) (*Trace, error) {
	g := goalReader{lines: l, labels: map[string]int32{}}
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
	case g.ranks == nil:
		l.failf("a GOAL schedule starts with num_ranks, and this file has none")
	case g.rank != nil:
		l.failf("the file ends inside a rank's block")
	}
	if l.err != nil {
		return nil, l.err
	}
	programs, err := build(l.place.Source, g.ranks)
	return &Trace{Graph: program.Graph{Ranks: programs}}, err
}

func (g *goalReader) withoutComments(text string) string {
	var kept string
	for {
		if g.commented > 0 {
			var closed bool
			_, text, closed = strings.Cut(text, "*/")
			if !closed {
				return kept
			}
			g.commented = 0
		}
		before, after, opened := strings.Cut(text, "/*")
		if code, _, found := strings.Cut(before, "//"); found || !opened {
			return kept + code
		}
		kept = kept + before + " "
		text = after
		g.commented = g.place.Line
	}
}

// statement reads the first statement of a line, and returns the words after it.
func (g *goalReader) statement(words []string) []string {
	is := func(i int, keyword string) bool { return i < len(words) && strings.EqualFold(words[i], keyword) }
	switch {
	case g.ranks == nil && is(0, "num_ranks") && len(words) > 1:
		g.ranks = make([]*textRank, g.whole("num_ranks", words[1], 1, maxRanks))
		return words[2:]
	case g.ranks == nil:
		g.failf("a GOAL schedule starts with num_ranks, not with %s; a compiled one (.bin) cannot be read", input.Quote(g.text))
	case g.rank == nil && is(0, "rank") && len(words) > 1:
		rank := g.peer("the rank", words[1], 0)
		if g.ranks[rank] != nil {
			g.failf("rank %d has a second block", rank)
		}
		g.rank = new(textRank)
		g.ranks[rank] = g.rank
		return words[2:]
	case g.rank == nil:
		g.failf("%s stands outside a block rank N { ... }", input.Quote(g.text))
	case is(0, "{") && len(g.rank.Steps) == 0:
		return words[1:]
	case is(0, "}"):
		g.closeRank()
		return words[1:]
	case (is(1, "requires") || is(1, "irequires")) && len(words) > 2:
		g.edges++
		if g.edges > maxEdges {
			g.failf("%w", errTooManyEdges)
		}
		g.requires = append(grown(g.requires), requirement{words[0], words[2], g.place.Line, is(1, "irequires")})
		return words[3:]
	case is(1, ":") && len(words) > 2:
		if _, taken := g.labels[words[0]]; taken {
			g.failf("the label %s is used twice in this rank", input.Quote(words[0]))
		}
		g.labels[words[0]] = int32(len(g.rank.Steps))
		return g.operation(words[2:])
	default:
		return g.operation(words)
	}
	return nil
}

func (g *goalReader) peer(what, word string, least int64) int32 {
	return int32(g.whole(what, word, least, int64(len(g.ranks)-1)))
}

func (g *goalReader) operation(words []string) []string {
	g.steps++
	if g.steps > maxSteps {
		g.failf("%w", errTooManySteps)
	}
	end := slices.Index(words, "}")
	if end < 0 {
		end = len(words)
	}
	step := program.Step{}
	verb := strings.ToLower(words[0])
	rest := words[min(1, end):end]
	if len(rest) > 1 && strings.EqualFold(rest[1], "b") { // "8 b"
		rest[1], rest = rest[0], rest[1:]
	}
	var wildcard int64
	switch {
	case verb == "calc" && len(rest) >= 1:
		step.Kind, step.Resource, step.Time, rest = program.Compute, 1, g.time(rest[0], unit.Nanosecond), rest[1:]
	case verb == "recv" && len(rest) >= 3 && strings.EqualFold(rest[1], "from"):
		step.Kind = program.Receive
		wildcard = program.Any
	case verb == "send" && len(rest) >= 3 && strings.EqualFold(rest[1], "to"):
		step.Kind = program.Send
	case slices.Contains([]string{"put", "tput", "get", "tget", "append", "tappend", "gem5"}, verb):
		g.failf("%s belongs to the dialect of LogGOPSim2, which netdse does not read", verb)
		return nil
	default:
		g.failf("%s is none of: send 8b to RANK, recv 8b from RANK, calc TIME, A requires B, A irequires B", input.Quote(g.text))
		return nil
	}
	if step.Kind != program.Compute {
		step.Bytes, step.Peer, rest = g.bytes(strings.TrimRight(rest[0], "bB")), g.peer("the peer", rest[2], wildcard), rest[3:]
	}
	for ; len(rest) > 0; rest = rest[2:] {
		switch option := strings.ToLower(rest[0]); {
		case len(rest) > 1 && option == "tag":
			step.Tag = g.tag(rest[1], wildcard)
		case len(rest) > 1 && option == "cpu":
			step.Resource *= 1 + uint16(g.whole("the cpu", rest[1], 0, math.MaxUint8)) // a message holds none
		case len(rest) > 1 && option == "nic":
			g.whole("the nic", rest[1], 0, math.MaxInt32)
		default:
			g.failf("%s is not tag, cpu or nic with a number", input.Quote(strings.Join(rest, " ")))
			return nil
		}
	}
	g.rank.add(g.place.Line, step)
	return words[end:]
}

// tag reads 32 bits, all of which are set for any.
func (g *goalReader) tag(word string, least int64) int32 {
	return int32(g.whole("the tag", word, least, math.MaxUint32-1-least))
}

// closeRank links the steps of a block, in which a label may be required before it stands.
func (g *goalReader) closeRank() {
	for _, r := range g.requires {
		if later, earlier := g.labelled(r.later, r.line), g.labelled(r.earlier, r.line); r.onStart {
			g.rank.AfterStart(later, earlier)
		} else {
			g.rank.After(later, earlier)
		}
	}
	g.rank = nil
	g.requires = g.requires[:0]
	g.labels = make(map[string]int32, len(g.labels))
}

func (g *goalReader) labelled(label string, line int) int32 {
	step, found := g.labels[label]
	if !found && g.err == nil {
		g.err = input.Place{Source: g.place.Source, Line: line}.Errorf("no operation of this rank has the label %s", input.Quote(label))
	}
	return step
}
