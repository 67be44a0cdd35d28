package algorithms

import (
	"errors"

	"github.com/netdse/netdse/simcore/route"
)

// eitherOrder is O1TURN (Seo et al., 2005). A packet corrects the dimensions in rising or in falling order, and each
// order has its own class. A family lists its steps by rising dimension, so those are the first and the last.
type eitherOrder struct{ steps route.Stepper }

// The state of a packet that has drawn its order.
const (
	risingOrder route.State = iota + 1
	fallingOrder
)

func newEitherOrder(basis route.Basis) (route.Router, error) {
	if basis.Steps == nil {
		return nil, errors.New("it needs a grid of switches, such as a mesh or a hyperx")
	}
	return eitherOrder{steps: basis.Steps}, nil
}

func (eitherOrder) Classes(_, _ int32) int { return 2 }

func (r eitherOrder) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	start := len(hops)
	hops = r.steps.Steps(hops, chip, dst)
	first := hops[start]
	last := hops[len(hops)-1]
	hops = hops[:start]
	if state != fallingOrder {
		hops = append(hops, route.Hop{Port: first.Port, Ports: first.Ports, State: risingOrder})
	}
	if state != risingOrder {
		hops = append(hops, route.Hop{Port: last.Port, Ports: last.Ports, State: fallingOrder, Class: 1})
	}
	return hops
}
