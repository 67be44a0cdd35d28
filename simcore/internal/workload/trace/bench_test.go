package trace

import (
	"fmt"
	"strings"
	"testing"

	kit "github.com/netdse/netdse/internal/testkit"
)

const million = 1_000_000

// trainingFile is a rank's trace whose nodes have the attributes of those that PyTorch records.
func trainingFile(nodes uint64) []byte {
	file := kit.Chakra()
	provenance := [][]byte{
		kit.Int("is_cpu_op", 0), kit.Int("rf_id", 2), kit.Int("fw_parent", 0), kit.Int("seq_id", -1),
		kit.Int("scope", 0), kit.Int("tid", 7), kit.Int("stream", 7),
	}
	for id := range nodes {
		n := kit.Node{ID: 3 * id, Type: kit.ComputeNode, Micros: 1 + id%50, Attributes: provenance}
		if id%10 == 9 {
			n = kit.Collective(3*id, 0, 1<<20)
		}
		n.Name = "aten::convolution_backward"
		if id >= 7 {
			n.Data = []uint64{3 * (id - 1), 3 * (id - 7)}
		}
		file = append(file, n.Record()...)
	}
	return file
}

func ringGOAL(ranks, rounds int) string {
	var b strings.Builder
	fmt.Fprintln(&b, "num_ranks", ranks)
	for rank := range ranks {
		fmt.Fprintf(&b, "rank %d {\n", rank)
		for i := range rounds {
			fmt.Fprintf(&b, "r%d: recv 4096b from %d tag %d\ns%[1]d: send 4096b to %[4]d tag %[3]d\ns%[1]d requires r%[1]d\n",
				i, (rank+ranks-1)%ranks, i, (rank+1)%ranks)
		}
		fmt.Fprintln(&b, "}")
	}
	return b.String()
}

func ringVEF(tasks, messages int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "VEF3 %d %d 0 0 0 0 1000\n0 0 1 4096 4 0 -1\n", tasks, messages)
	for id := 1; id < messages; id++ {
		fmt.Fprintf(&b, "%d %d %d 4096 6 120 %d\n", id, id%tasks, (id+1)%tasks, id-1)
	}
	return b.String()
}

// BenchmarkMillion loads a million nodes, operations or records.
func BenchmarkMillion(b *testing.B) {
	for _, c := range []struct {
		name   string
		source func() Source
	}{
		{"chakra", func() Source { return Source{Path: kit.ChakraFiles(b, trainingFile(million)), Replicate: true} }},
		{"chakra-gzip", func() Source {
			return Source{Path: kit.ChakraFiles(b, kit.Gzip(trainingFile(million))), Replicate: true}
		}},
		{"chakra-1000-ranks", func() Source {
			return Source{Path: kit.ChakraFiles(b, kit.Copies(1000, trainingFile(1000))...)}
		}},
		{"goal", func() Source { return Source{Path: kit.File(b, "t", ringGOAL(50, million/100))} }},
		{"vef", func() Source { return Source{Path: kit.File(b, "t", ringVEF(64, million))} }},
	} {
		b.Run(c.name, func(b *testing.B) {
			source := c.source()
			b.ReportAllocs()
			for b.Loop() {
				mustLoad(b, source)
			}
		})
	}
}
