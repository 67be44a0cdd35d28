package fabricfile_test

import (
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
)

func FuzzGraphML(f *testing.F) { fuzzFormat(f, "graphml") }

func FuzzDOT(f *testing.F) { fuzzFormat(f, "dot") }

func FuzzInfiniBand(f *testing.F) { fuzzFormat(f, "ibnetdiscover") }

func FuzzLinkInfo(f *testing.F) { fuzzFormat(f, "iblinkinfo") }

func FuzzSlurm(f *testing.F) { fuzzFormat(f, "slurm") }

func FuzzHTSim(f *testing.F) { fuzzFormat(f, "htsim") }

func FuzzAnynet(f *testing.F) { fuzzFormat(f, "anynet") }

func FuzzAdjacency(f *testing.F) { fuzzFormat(f, "adjlist") }

func FuzzNS3(f *testing.F) { fuzzFormat(f, "ns3") }

func FuzzEdges(f *testing.F) { fuzzFormat(f, "edgelist") }

// fuzzFormat holds a reader to the promises of Graph, and with it the code that tells the formats apart.
func fuzzFormat(f *testing.F, format string) {
	seeds := []string{subnet, subnetByPorts}
	for _, c := range slices.Concat(wellFormed, otherTools, untidyLists) {
		seeds = append(seeds, c.text)
	}
	for _, text := range seeds {
		if testkit.Must(fabricfile.Parse(text, "net", "")).Format == format {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, named := range []string{format, ""} {
			g, err := fabricfile.Parse(text, "net", named)
			if err == nil {
				checkPromises(t, g)
			} else if !input.IsError(err) {
				t.Fatalf("%v is not bad input", err)
			}
		}
	})
}

func checkPromises(t *testing.T, g *fabricfile.Graph) {
	for _, l := range g.Links {
		if l.A < 0 || l.A >= l.B || int(l.B) >= len(g.Nodes) || l.Rate < 0 || l.Latency < fabricfile.Unstated {
			t.Fatalf("the link %+v is out of range", l)
		}
	}
	if len(g.Nodes) < 1000 && len(g.Links) < 10_000 && reached(g) < g.Endpoints {
		t.Fatalf("%s is not connected", spell(g))
	}
}

// reached counts the endpoints to which the first can send.
func reached(g *fabricfile.Graph) (endpoints int) {
	forwards := g.Forwarding()
	seen := map[int32]bool{0: true}
	for queue := []int32{0}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if g.IsEndpoint(node) {
			endpoints++
		}
		for _, l := range g.Links {
			if peer := l.A + l.B - node; (l.A == node || l.B == node) && (node == 0 || forwards[node]) && !seen[peer] {
				seen[peer] = true
				queue = append(queue, peer)
			}
		}
	}
	return endpoints
}
