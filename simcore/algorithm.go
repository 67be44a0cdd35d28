package simcore

import (
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

// Algorithm is a way of routing that is written once for all families.
type Algorithm struct {
	Name    string
	Aliases []string
	Help    string

	detour routing.Detour
	choice routing.Choice
	// router returns nil where the family's routers do not serve. Shortest paths on the graph are then used.
	router func(n *topology.Network, minimal route.Router) route.Router
}

const shortestPaths = "shortest"

// Algorithms returns the values of routing.algorithm.
func Algorithms() []Algorithm {
	minimal := func(_ *topology.Network, minimal route.Router) route.Router { return minimal }
	diverse := func(n *topology.Network, _ route.Router) route.Router { return n.Diverse }
	none := func(*topology.Network, route.Router) route.Router { return nil }
	adaptive := func(n *topology.Network, minimal route.Router) route.Router {
		if n.Steps == nil {
			return n.Diverse
		}
		return routing.WithEscape(n.Fabric, n.Steps, minimal)
	}
	return []Algorithm{
		{Name: "minimal", Aliases: []string{"dor", "dort", "dmodk"}, Help: "the family's deterministic route", router: minimal},
		{Name: "random", Help: "a minimal route drawn for each packet", router: diverse},
		{Name: "ecmp", Help: "a minimal route for each flow, by a hash of its ends", router: diverse, choice: routing.PerFlow},
		{Name: "adaptive", Help: "the least loaded minimal port at each switch", router: adaptive, choice: routing.LeastLoaded},
		{Name: shortestPaths, Aliases: []string{"shortest-path"}, Help: "any shortest path of the graph, with a VC for each hop", router: none},
		{Name: "valiant", Help: "by way of a random endpoint's switch", router: minimal, detour: routing.Always},
		{Name: "ugal", Help: "minimal or Valiant, by the queues at the first switch", router: minimal, detour: routing.Congested},
		{Name: model.POWAR, Help: "minimal, over only as many up ports of a tree, or cables of a trunk, as the load needs", router: minimal, choice: routing.Sparing},
	}
}

// FindAlgorithm finds a routing algorithm by its name or an alias.
func FindAlgorithm(name string) (Algorithm, error) {
	return lookUp("routing algorithm", name, Algorithms(), func(a Algorithm) (string, []string) { return a.Name, a.Aliases })
}
