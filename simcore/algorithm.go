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
	offer  offer
}

// offer says which routes an algorithm chooses among.
type offer uint8

const (
	oneRoute offer = iota
	minimalRoutes
	minimalSteps
	anyShortest
	upThenDown
)

const shortestPaths = "shortest"

// Algorithms returns the values of routing.algorithm.
func Algorithms() []Algorithm {
	return []Algorithm{
		{Name: "minimal", Aliases: []string{"dor", "dort", "dmodk"}, Help: "the family's deterministic route"},
		{Name: "random", Help: "a minimal route drawn for each packet", offer: minimalRoutes},
		{Name: "ecmp", Help: "a minimal route for each flow, by a hash of its ends", offer: minimalRoutes, choice: routing.PerFlow},
		{Name: "adaptive", Help: "the least loaded minimal port at each switch", offer: minimalSteps, choice: routing.LeastLoaded},
		{Name: shortestPaths, Aliases: []string{"shortest-path"}, Help: "any shortest path of the graph, with a VC for each hop", offer: anyShortest},
		{Name: "up-down", Aliases: []string{"updn", "up*/down*"}, Help: "towards a root and then away from it, on one VC in any graph", offer: upThenDown},
		{Name: "valiant", Help: "by way of a random endpoint's switch", detour: routing.Always},
		{Name: "ugal", Help: "minimal or Valiant, by the queues at the first switch", detour: routing.Congested},
		{Name: model.POWAR, Help: "minimal, over only as many up ports of a tree, or cables of a trunk, as the load needs", choice: routing.Sparing},
	}
}

// router returns the family's router for the algorithm, or nil where the graph's own paths must serve.
func (a Algorithm) router(n *topology.Network, minimal route.Router) route.Router {
	switch {
	case minimal == nil:
		return nil
	case a.offer == oneRoute:
		return minimal
	case a.offer == minimalSteps && n.Steps != nil:
		return routing.WithEscape(n.Fabric, n.Steps, minimal)
	case a.offer == minimalSteps || a.offer == minimalRoutes:
		return n.Diverse
	}
	return nil
}

// FindAlgorithm finds a routing algorithm by its name or an alias.
func FindAlgorithm(name string) (Algorithm, error) {
	return lookUp("routing algorithm", name, Algorithms(), func(a Algorithm) (string, []string) { return a.Name, a.Aliases })
}
