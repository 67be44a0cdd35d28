package trace

import (
	"bufio"
	"bytes"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
	kit "github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/program"
)

// checkSound fails unless a reader has refused its input, or made a graph whose every index is in range.
func checkSound(t *testing.T, read *Trace, err error) {
	if err != nil {
		if !input.IsError(err) {
			t.Fatalf("%v is not marked as bad input", err)
		}
		return
	}
	g := &read.Graph
	if read.Scalable != nil {
		if g, err = read.Scalable.Graph(16, []int{4, 4}); err != nil {
			return
		}
	}
	for _, own := range g.Ranks {
		for _, s := range own.Steps {
			peers := len(g.Ranks)
			lowest := 0
			switch {
			case s.Kind == program.Collective && g.Groups != nil && g.Groups[s.Group].Members != nil:
				peers = len(g.Groups[s.Group].Members)
			case s.Relative:
				lowest = 1 - peers
			case s.Kind == program.Receive:
				lowest = program.Any
			}
			indicesFit := int(s.Peer) >= lowest && int(s.Peer) < peers && int(s.Sizes) <= len(g.Sizes)
			amountsFit := s.Bytes >= 0 && s.Time >= 0 && s.Time <= maxTime && s.Ops >= 0
			if !indicesFit || !amountsFit {
				t.Fatalf("the step %+v is out of range", s)
			}
		}
	}
}

func FuzzChakra(f *testing.F) {
	group := kit.Node{ID: 9, Type: kit.MetadataNode, Inputs: `['[{"pg_name": "1", "ranks": [1, 0]}]']`}
	compute := kit.Node{ID: 1, Type: kit.ComputeNode, Micros: 3, Control: []uint64{7}}
	compute.Attributes = [][]byte{kit.Int("num_ops", 5), kit.Int("stream", 1)}
	involved := kit.Attribute("involved_dim", kit.Nested(28, kit.Nested(1, []byte{1, 0})))
	collective := kit.Collective(2, 0, 64, kit.Text("pg_name", "1"), involved).After(1)
	send := kit.Node{ID: 3, Type: kit.SendNode, Attributes: [][]byte{kit.Int("comm_dst", 1), kit.Int("comm_size", 8)}}
	f.Add(kit.Chakra(group, compute, collective, send), kit.Chakra(compute, collective))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var files []*chakraFile
		for rank, data := range [][]byte{first, second} {
			file, err := readChakra(bufio.NewReader(bytes.NewReader(data)), "f", int32(rank), 0, new(budget))
			if err != nil {
				checkSound(t, nil, err)
				return
			}
			files = append(files, file)
		}
		read, err := joinChakra(files, groups{}, nil)
		checkSound(t, read, err)
	})
}

func fuzzText(f *testing.F, format string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read, err := textReaders[format](newLines(strings.NewReader(text), "f"))
		checkSound(t, read, err)
	})
}

func FuzzGOAL(f *testing.F) { fuzzText(f, "goal", someGOAL, "/**/num_ranks 1 rank 0{calc 1}//") }

func FuzzVEF(f *testing.F) { fuzzText(f, "vef", someVEF) }

func FuzzLayers(f *testing.F) {
	fuzzText(f, "layers", someTable, strings.Replace(someTable, "MODEL", "HYBRID_DLRM 0", 1), simAITable, "\"\v\" \"",
		"HYBRID_CUSTOMIZED\n1\na,-1,1,ALLGATHER,2,3,NONE,0,4,ALLREDUCE,5,6,HYBRID_DATA_MODEL")
}
