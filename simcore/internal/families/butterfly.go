package families

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

const stageTier = "stage"

// butterflyFamily is the k-ary n-fly. Its own routes use each cable in one direction only.
var butterflyFamily = topology.Family{
	Name:     "butterfly",
	Help:     "stages of switches that every packet crosses; an endpoint has a cable to the first and the last",
	Tiers:    []string{stageTier},
	Explicit: true,
	Params: []param.Decl{
		{Name: "k", Min: 2, Max: maxPorts / 2, Help: "the number of a switch's inputs, and of its outputs"},
		{Name: "n", Min: 2, Max: maxDimensions, Help: "the number of stages, which gives k to the power n endpoints"},
	},
	Fit: fitButterfly,
}

func fitButterfly(r topology.Request) (topology.Shape, error) {
	k := r.Params.Int("k")
	n := r.Params.Int("n")
	if k == 0 || n == 0 {
		return topology.Shape{}, paramErrorf("", "a butterfly needs k and n")
	}
	endpoints := product(slices.Repeat([]int{k}, n)...)
	return topology.Shape{
		Params:    param.Values{"k": param.Int(k), "n": param.Int(n)},
		Endpoints: endpoints,
		Chips:     endpoints + n*(endpoints/k),
		Links:     (n + 1) * endpoints,
		Radix:     2 * k,
		Group:     k,
		Build:     func() (*topology.Network, error) { return newButterfly(k, n).build() },
	}, nil
}

// butterfly numbers the switches stage by stage, and then the endpoints' adapters. The first k ports of a switch lead
// onwards, and the others are its inputs.
type butterfly struct {
	k, perStage, switches int32
	// digitValues holds, by stage, the value of the digit of a destination that picks the port there.
	digitValues []int32
}

// The ports of an adapter.
const (
	sendingPort = iota
	receivingPort
)

func newButterfly(k, n int) *butterfly {
	y := &butterfly{k: int32(k), digitValues: make([]int32, n)}
	value := int32(1)
	for stage := n - 1; stage >= 0; stage-- {
		y.digitValues[stage] = value
		value *= y.k
	}
	y.perStage = y.digitValues[0]
	y.switches = int32(n) * y.perStage
	return y
}

func (y *butterfly) build() (*topology.Network, error) {
	endpoints := y.perStage * y.k
	b := fabric.NewBuilder(int(y.switches+endpoints), func(chip int) fabric.Chip {
		if chip < int(y.switches) {
			return fabric.Chip{Ports: 2 * int(y.k)}
		}
		return fabric.Chip{Ports: 2, Endpoints: 1, Role: fabric.Adapter}
	})
	lastStage := y.switches - y.perStage
	for e := range endpoints {
		b.Connect(portOf(y.switches+e, sendingPort), portOf(e/y.k, y.k+e%y.k), fabric.EndpointTier)
		b.Connect(portOf(lastStage+e/y.k, e%y.k), portOf(y.switches+e, receivingPort), fabric.EndpointTier)
	}
	for chip := range lastStage {
		// The port takes the place of one digit of the switch's number in its stage, and that digit names the input.
		value := y.digitValues[chip/y.perStage+1]
		digit := chip % y.perStage / value % y.k
		for port := range y.k {
			b.Connect(portOf(chip, port), portOf(chip+y.perStage+(port-digit)*value, y.k+digit), stageTier)
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: y, Diverse: y}, err
}

func (y *butterfly) Classes(_, _ int32) int { return 1 }

func (y *butterfly) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	if chip >= y.switches {
		return append(hops, route.Hop{Port: sendingPort})
	}
	return append(hops, route.Hop{Port: dst / y.digitValues[chip/y.perStage] % y.k})
}
