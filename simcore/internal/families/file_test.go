package families

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/unit"
)

type fileCable struct {
	a, b    int
	rate    unit.Rate
	latency unit.Time
}

// randomCables joins switches in a tree and each host to one of them, and adds cables between any two nodes.
func randomCables(rng *rand.Rand, hosts, switches int) map[fileCable]int {
	cables := map[fileCable]int{}
	join := func(a, b int) {
		if a != b {
			rate := unit.Rate(1+rng.IntN(2)) * unit.Gbps
			latency := unit.Time(rng.IntN(2)) * unit.Nanosecond
			cables[fileCable{a: min(a, b), b: max(a, b), rate: rate, latency: latency}]++
		}
	}
	for s := 1; s < switches; s++ {
		join(hosts+s, hosts+rng.IntN(s))
	}
	for host := range hosts {
		join(host, hosts+rng.IntN(switches))
	}
	for range rng.IntN(8) {
		join(rng.IntN(hosts+switches), rng.IntN(hosts+switches))
	}
	return cables
}

func ns3File(hosts, switches int, cables map[fileCable]int) string {
	var links []string
	for c, count := range cables {
		for range count {
			links = append(links, fmt.Sprintln(c.a, c.b, c.rate, c.latency, 0))
		}
	}
	text := fmt.Sprintln(hosts+switches, switches, len(links))
	for s := range switches {
		text += fmt.Sprint(hosts+s, " ")
	}
	return text + "\n" + strings.Join(links, "")
}

// cablesOf lists a fabric's cables between the nodes of its file.
func cablesOf(f *fabric.Fabric) map[fileCable]int {
	node := func(chip int32) int {
		for endpoint := range int32(f.Endpoints()) {
			if f.Home(endpoint) == chip && f.Chip(chip).Role.IsEndpoint() {
				return int(endpoint)
			}
		}
		return f.Endpoints() + int(chip)
	}
	cables := map[fileCable]int{}
	for link := range int32(f.Links()) {
		if l := f.Link(link); link < l.Reverse && !f.InsideEndpoint(link) {
			a := int(l.From)
			b := node(l.To)
			if l.Kind != fabric.Injection {
				a = node(l.From)
			}
			timing := f.Timing(link)
			cables[fileCable{a: min(a, b), b: max(a, b), rate: timing.Rate, latency: *timing.Latency}]++
		}
	}
	return cables
}

func TestTheFabricOfAFileHasExactlyItsCables(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 1))
	for range 200 {
		hosts := 1 + rng.IntN(6)
		switches := 1 + rng.IntN(4)
		want := randomCables(rng, hosts, switches)
		text := ns3File(hosts, switches, want)
		shape, err := fitFile(topology.Request{Params: param.Values{"path": param.Path(testkit.File(t, "net", text))}})
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		f := testkit.Must(shape.Build()).Fabric
		if got := cablesOf(f); !maps.Equal(got, want) {
			t.Fatalf("the cables are %v in\n%s", got, text)
		}
		if shape.Endpoints != hosts || shape.Chips != f.Chips() || 2*shape.Links != f.Ports() {
			t.Fatalf("the shape is %+v for\n%s", shape, text)
		}
	}
}
