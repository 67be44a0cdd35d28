package families

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

// fitted fits a family, written as "slimfly q=5 endpoints=100". The keys endpoints, radix and exact go to the request.
func fitted(spec string) (topology.Shape, error) {
	words := strings.Fields(spec)
	family := Builtin()[slices.IndexFunc(Builtin(), func(f topology.Family) bool { return f.Name == words[0] })]
	given := param.Values{}
	for _, word := range words[1:] {
		key, text, _ := strings.Cut(word, "=")
		var numbers []int
		for number := range strings.SplitSeq(text, "x") {
			numbers = append(numbers, testkit.Must(strconv.Atoi(number)))
		}
		given[key] = param.Int(numbers[0])
		if key == "dims" {
			given[key] = param.Ints(numbers...)
		}
	}
	return family.Fit(topology.Request{
		Params: param.WithDefaults(family.Params, given), Endpoints: given.Int("endpoints"), Radix: given.Int("radix"), Exact: given.Has("exact"),
	})
}

func built(spec string) *topology.Network { return testkit.Must(testkit.Must(fitted(spec)).Build()) }

// peersOf returns the chip at the far end of each wired port.
func peersOf(f *fabric.Fabric, chip int32) map[int32]int32 {
	peers := map[int32]int32{}
	for port := range int32(f.Chip(chip).Ports) {
		if l := f.Link(f.Out(chip, port)); l.Kind != fabric.Unwired {
			peers[port] = l.To
		}
	}
	return peers
}

// distancesTo returns the fewest links from each chip, or -1.
func distancesTo(f *fabric.Fabric, target int32) []int {
	distances := slices.Repeat([]int{-1}, f.Chips())
	distances[target] = 0
	for queue := []int32{target}; len(queue) > 0; queue = queue[1:] {
		for link := f.Out(queue[0], 0); link < f.Out(queue[0]+1, 0); link++ {
			if l := f.Link(link); l.Kind != fabric.Unwired && distances[l.To] < 0 {
				distances[l.To] = distances[queue[0]] + 1
				queue = append(queue, l.To)
			}
		}
	}
	return distances
}

func portsOf(hops []route.Hop) (ports []int32) {
	for _, hop := range hops {
		for i := range hop.Width() {
			ports = append(ports, hop.Port+i)
		}
	}
	return slices.Sorted(slices.Values(ports))
}

func TestArithmeticFindsJustTheShortestPaths(t *testing.T) {
	specs := []string{"megafly k=1", "megafly k=3", "megafly k=4 groups=3", "megafly k=4 groups=8", "megafly k=5 groups=5", "megafly k=2 groups=1"}
	for _, q := range []int{3, 4, 5, 7, 8, 9} {
		for _, format := range []string{"symsig q=%d p=2", "pdn q=%d p=1", "slimfly q=%d p=1", "galaxyfly n=5 q=%d a=1 p=1", "galaxyfly n=1 q=%d a=1 p=2"} {
			specs = append(specs, fmt.Sprintf(format, q))
		}
	}
	for _, spec := range specs {
		n := built(spec)
		f := n.Fabric
		for dst := range int32(f.Endpoints()) {
			distances := distancesTo(f, f.Home(dst))
			for chip := range int32(f.Chips()) {
				// No route visits a spine that is three links from its end.
				if distances[chip] == 0 || f.Chip(chip).Endpoints == 0 && distances[chip] > 2 {
					continue
				}
				peers := peersOf(f, chip)
				maps.DeleteFunc(peers, func(_, peer int32) bool { return distances[peer] != distances[chip]-1 })
				want := slices.Sorted(maps.Keys(peers))
				if got := portsOf(n.Diverse.Next(nil, chip, dst, 0)); !slices.Equal(got, want) {
					t.Fatalf("%s: from switch %d to endpoint %d it offers the ports %v, want %v", spec, chip, dst, got, want)
				}
				got := portsOf(n.Minimal.Next(nil, chip, dst, 0))
				if f.Chip(chip).Endpoints > 0 && (len(got) != 1 || !slices.Contains(want, got[0])) {
					t.Fatalf("%s: from switch %d to endpoint %d it takes the ports %v, want one of %v", spec, chip, dst, got, want)
				}
			}
		}
	}
}

func TestSizesLeftOutAreFitted(t *testing.T) {
	for spec, want := range map[string]string{
		"symsig endpoints=8192 radix=64":     "q=25 p=13",
		"symsig endpoints=2000 exact=1":      "q=16 p=8", // none is exact
		"symsig endpoints=570 exact=1":       "q=7 p=10",
		"symsig endpoints=342 radix=14":      "q=9 p=4",
		"symsig endpoints=1456 radix=22":     "q=13 p=8", // q=16 would be balanced, and needs 23 ports
		"symsig endpoints=100 p=1":           "q=11 p=1",
		"symsig endpoints=100 q=3":           "q=3 p=8",
		"symsig radix=48":                    "q=31 p=16",
		"symsig q=7 radix=10":                "q=7 p=2",
		"pdn q=7":                            "q=7 p=7",
		"pdn endpoints=8192 radix=64":        "q=23 p=15",
		"slimfly q=19":                       "q=19 p=15",
		"slimfly radix=44":                   "q=19 p=15",
		"slimfly endpoints=8192 radix=64":    "q=19 p=12",
		"megafly k=4":                        "k=4 g=17",
		"megafly radix=9":                    "k=4 g=17",
		"megafly endpoints=272":              "k=4 g=17",
		"megafly endpoints=8192 radix=64":    "k=32 g=8",
		"megafly endpoints=1100 radix=64":    "k=24 g=2",
		"megafly endpoints=300 exact=1":      "k=5 g=12",
		"megafly groups=6 endpoints=90":      "k=4 g=6",
		"galaxyfly endpoints=8192 radix=64":  "n=16 q=32 a=1 p=16",
		"galaxyfly endpoints=8000 radix=32":  "n=16 q=32 a=8 p=2",
		"galaxyfly q=5 a=2 p=2 endpoints=50": "n=3 q=5 a=2 p=2",
		"galaxyfly n=25 q=49 a=3 radix=26":   "n=25 q=49 a=3 p=1",
		"galaxyfly q=1 endpoints=72 radix=7": "n=9 q=1 a=4 p=2",
		"jellyfish endpoints=8192 radix=64":  "373 switches degree=42 p=22",
		"jellyfish endpoints=40 radix=64":    "1 switches degree=0 p=40",
		"jellyfish switches=50 degree=7":     "50 switches degree=7 p=3",
		"jellyfish switches=50 radix=9 p=4":  "50 switches degree=5 p=4",
		"jellyfish endpoints=200 p=4":        "50 switches degree=8 p=4",
	} {
		shape, err := fitted(spec)
		if err != nil || shape.Label != want {
			t.Errorf("%s gives %q (%v), want %q", spec, shape.Label, err, want)
		}
	}
}

func TestFittingTheResultAgainChangesNothing(t *testing.T) {
	for _, family := range Builtin()[7:13] {
		for _, r := range []topology.Request{{Endpoints: 1}, {Endpoints: 97}, {Endpoints: 1000, Exact: true}, {Endpoints: 5000, Radix: 48}, {Endpoints: 1 << 24}} {
			r.Params = param.WithDefaults(family.Params, nil)
			first := testkit.Must(family.Fit(r))
			second := testkit.Must(family.Fit(topology.Request{Params: first.Params}))
			first.Build = nil
			second.Build = nil
			if first.Endpoints < r.Endpoints || !reflect.DeepEqual(first, second) {
				t.Errorf("%s for %+v is %+v, and then %+v", family.Name, r, first, second)
			}
		}
	}
}

func TestImpossibleKeysAreNamed(t *testing.T) {
	for spec, want := range map[string]string{
		"symsig q=6": "5 and 7", "pdn q=1000": "997 and 1009", "slimfly q=15": "13 and 16", "galaxyfly n=2 q=2": "1 and 3",
		"symsig p=2": "needs q", "galaxyfly a=2": "needs n and q", "megafly k=2 groups=6": "5 groups at most", "jellyfish radix=8": "needs switches",
		"jellyfish switches=5 degree=5": "4 neighbours at most", "jellyfish switches=5 degree=1": "cannot connect",
	} {
		if _, err := fitted(spec); !errors.As(err, new(*topology.ParamError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", spec, err, want)
		}
	}
}

func TestAStatedBisectionIsTheSmallestOfAllCuts(t *testing.T) {
	for _, spec := range []string{
		"torus dims=4x4", "torus dims=3x6", "torus dims=2x2x4", "torus dims=2x2x2x2", "torus dims=2x8", "mesh dims=4x4", "mesh dims=3x1x6",
		"hyperx dims=4x4", "hyperx dims=2x7", "hyperx dims=1x4x5", "dragonfly a=4 h=1 groups=4", "dragonfly a=8 h=1 groups=2",
		"dragonfly a=1 h=6 groups=4", "dragonfly a=6 h=1 groups=1",
	} {
		f := built(spec).Fabric
		least := math.MaxInt
		for side := range uint(1) << (f.Chips() - 1) {
			if bits.OnesCount(side) != f.Chips()/2 {
				continue
			}
			cut := 0
			for link := range int32(f.Ports()) {
				if l := f.Link(link); l.Kind != fabric.Unwired && side>>l.From&1 > side>>l.To&1 {
					cut++
				}
			}
			least = min(least, cut)
		}
		if got := testkit.Must(fitted(spec)).Bisection; got != least {
			t.Errorf("%s states a bisection of %d, want %d", spec, got, least)
		}
	}
}

func TestAJellyfishIsConnectedRegularAndSimple(t *testing.T) {
	for switches := 1; switches <= 24; switches++ {
		for degree := min(2, switches-1); degree < switches; degree++ {
			spec := fmt.Sprintf("jellyfish switches=%d degree=%d p=1 seed=%d", switches, degree, switches*degree)
			f, unwired := built(spec).Fabric, 0
			for chip := range int32(switches) {
				unwired += degree - len(slices.Compact(slices.Sorted(maps.Values(peersOf(f, chip)))))
			}
			if unwired != switches*degree%2 || slices.Contains(distancesTo(f, 0), -1) {
				t.Errorf("%s lacks %d neighbours, and has the distances %v", spec, unwired, distancesTo(f, 0))
			}
		}
	}
}

// A random d-regular graph has (d-1)³/6 triangles on average, in a Poisson distribution (Bollobás, 1980).
func TestAJellyfishIsAsRandomAsItsSeed(t *testing.T) {
	const spec, degree = "jellyfish switches=600 degree=13 seed=", 13
	f, triangles := built(spec+"1").Fabric, 0.0
	for chip := range int32(f.Chips()) {
		distances := distancesTo(f, chip)
		for _, peer := range peersOf(f, chip) {
			for _, third := range peersOf(f, peer) {
				if distances[third] == 1 {
					triangles += 1.0 / 6
				}
			}
		}
	}
	want := float64((degree-1)*(degree-1)*(degree-1)) / 6
	testkit.Near(t, "triangles", triangles, want, 3*math.Sqrt(want))
	if !reflect.DeepEqual(f, built(spec+"1").Fabric) || reflect.DeepEqual(f, built(spec+"2").Fabric) {
		t.Error("the seed does not decide the graph")
	}
}

func BenchmarkFitAndBuild100k(b *testing.B) {
	for _, family := range Builtin()[7:13] {
		b.Run(family.Name+"/fit", func(b *testing.B) {
			for b.Loop() {
				testkit.Must(fitted(family.Name + " endpoints=100000"))
			}
		})
		b.Run(family.Name+"/build", func(b *testing.B) {
			for b.Loop() {
				built(family.Name + " endpoints=100000")
			}
		})
	}
}
