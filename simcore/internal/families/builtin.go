// Package families holds the topologies that netdse ships, each with its routers.
package families

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/topology"
)

func paramErrorf(name, format string, args ...any) error {
	return &topology.ParamError{Name: name, Message: fmt.Sprintf(format, args...)}
}

// Builtin returns the families that netdse ships.
func Builtin() []topology.Family {
	classic := []topology.Family{torusFamily, meshFamily, ndtFamily, fatTreeFamily, xgftFamily, hyperXFamily, dragonflyFamily}
	accelerated := []topology.Family{hammingMeshFamily, railFamily, railOnlyFamily, dimensionsFamily}
	return slices.Concat(classic, highRadix(), accelerated, fromFiles())
}
