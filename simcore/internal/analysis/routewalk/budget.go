package routewalk

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// Budget is the work that walks may take, in hops looked at. It is not in seconds, so that every machine gives the
// same answers.
type Budget struct {
	// Exact is for walking every route. A router with tables gets four times as much, because sampling suits it less.
	Exact int
	// The others apply where that is too little. Sample is for the routes to some destinations, Routes for those of
	// single packets, and Repairs for the destinations that faults affect.
	Sample, Routes, Repairs int
}

// Usual returns the budget of a few seconds' work.
func Usual() Budget {
	return Budget{Exact: exactBudget, Sample: sampleBudget, Routes: 1 << 25, Repairs: 1 << 27}
}

const (
	exactBudget  = 1 << 27
	sampleBudget = 1 << 23
	// usualHops is the length that a route is taken to have before any has been followed.
	usualHops = 8
)

// exactFor returns the budget for walking every route of a router.
func (b Budget) exactFor(f *fabric.Fabric, router route.Router) int {
	const tabledFactor = 4
	if tableWork(router) > 0 && slowdown(f) == 1 {
		return tabledFactor * b.Exact
	}
	return b.Exact
}

// slowdown returns how many times as long as usual a hop takes, which is more where a fabric outgrows the processor's
// caches.
func slowdown(f *fabric.Fabric) int {
	const manyEndpoints = 1 << 16
	if f.Endpoints() > manyEndpoints {
		return 4
	}
	return 1
}

// tableWork returns what a router's tables for all destinations cost, in hops looked at. It is 0 for a router that
// computes its routes.
func tableWork(router route.Router) int {
	const linksPerHop = 3
	return routing.TablesOf(router).Work / linksPerHop
}
