// Package families holds the topologies that netdse ships, each with its routers.
//
// A family is one file, named for it, with its declaration, its Fit and its Build; a large router has a second file.
// The other files hold what several families share: counts (size.go), the sides of grids (sides.go), the choice among
// sizes (candidates.go, fieldsize.go), and parts of networks (grid.go, groups.go, tree.go, subtree.go, cayley.go).
//
// Routers are asked at every hop of every packet, so they avoid division and allocation where a table can serve.
package families

import (
	"fmt"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/topology"
)

// Builtin returns the families that netdse ships, in the order in which they are listed.
func Builtin() []topology.Family {
	return []topology.Family{
		torusFamily,
		meshFamily,
		ndtFamily,
		fatTreeFamily,
		xgftFamily,
		hyperXFamily,
		dragonflyFamily,
		megaflyFamily,
		slimFlyFamily,
		symSigFamily,
		pdnFamily,
		galaxyflyFamily,
		jellyfishFamily,
		hammingMeshFamily,
		railFamily,
		railOnlyFamily,
		dimensionsFamily,
		cmeshFamily,
		butterflyFamily,
		fileFamily,
	}
}

// The tiers that several families have.
const (
	localTier  = "local"
	globalTier = "global"
)

// paramErrorf returns the fault of the named key, or with no name that of a key that is missing.
func paramErrorf(name, format string, args ...any) error {
	return &topology.ParamError{Name: name, Message: fmt.Sprintf(format, args...)}
}

// portOf names a port of a chip. Builders count in int, and routers in int32.
func portOf[Chip, Port int | int32](chip Chip, port Port) fabric.Port {
	return fabric.Port{Chip: int(chip), Port: int(port)}
}
