package families_test

import (
	"errors"
	"math"
	"math/bits"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
	"github.com/netdse/netdse/simcore/topology"
)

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
		shape, err := familytest.Fit(spec)
		if err != nil || shape.Label != want {
			t.Errorf("%s gives %q (%v), want %q", spec, shape.Label, err, want)
		}
	}
}

func TestImpossibleKeysAreNamed(t *testing.T) {
	for spec, want := range map[string]string{
		"symsig q=6":                            "5 and 7",
		"pdn q=1000":                            "997 and 1009",
		"slimfly q=15":                          "13 and 16",
		"galaxyfly n=2 q=2":                     "1 and 3",
		"symsig p=2":                            "needs q",
		"galaxyfly a=2":                         "needs n and q",
		"megafly k=2 groups=6":                  "5 groups at most",
		"jellyfish radix=8":                     "needs switches",
		"jellyfish switches=5 degree=5":         "4 neighbours at most",
		"jellyfish switches=5 degree=1":         "cannot connect",
		"torus dims=4x4 n=3":                    "but n is 3",
		"xgft m=2x2 w=2x2":                      "must start with 1",
		"ndt n=2 k=3 ports=3,5":                 "2 masks for 9 nodes",
		"dragonfly a=2 h=1 groups=4":            "3 groups at most",
		"dimensions dims=2x2x2 kinds=ring,ring": "kinds lists 2",
	} {
		_, err := familytest.Fit(spec)
		if !errors.As(err, new(*topology.ParamError)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", spec, err, want)
		}
	}
}

func TestAStatedBisectionIsTheSmallestOfAllCuts(t *testing.T) {
	for _, spec := range []string{
		"torus dims=4x4", "torus dims=3x6", "torus dims=2x2x4", "torus dims=2x2x2x2", "torus dims=2x8",
		"mesh dims=4x4", "mesh dims=3x1x6", "hyperx dims=4x4", "hyperx dims=2x7", "hyperx dims=1x4x5",
		"dragonfly a=4 h=1 groups=4", "dragonfly a=8 h=1 groups=2", "dragonfly a=1 h=6 groups=4",
		"dragonfly a=6 h=1 groups=1",
	} {
		f := familytest.Build(spec).Fabric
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
		if got := testkit.Must(familytest.Fit(spec)).Bisection; got != least {
			t.Errorf("%s states a bisection of %d, want %d", spec, got, least)
		}
	}
}
