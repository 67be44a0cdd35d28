package simcore

import (
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

// router returns the family's router for the algorithm, or nil where the graph's own paths must serve.
func familyRouter(a route.Algorithm, n *topology.Network, minimal route.Router) route.Router {
	switch {
	case minimal == nil:
		return nil
	case a.Paths == route.OneRoute:
		return minimal
	case a.Paths == route.MinimalSteps && n.Steps != nil:
		return routing.WithEscape(n.Fabric, n.Steps, minimal)
	case a.Paths == route.MinimalSteps || a.Paths == route.MinimalRoutes:
		return n.Diverse
	}
	return nil
}
