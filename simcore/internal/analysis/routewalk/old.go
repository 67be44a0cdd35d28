package routewalk

import (
	"github.com/netdse/netdse/simcore/internal/routing/routedraw"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
)

type (
	Route  = routedraw.Route
	Survey = Result
	Drawer = routedraw.Drawer
)

var (
	NewDrawer  = routedraw.New
	Shortest   = tables.Shortest
	TableBytes = tables.ShortestBytes
)
