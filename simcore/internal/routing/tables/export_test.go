package tables

import "github.com/netdse/netdse/simcore/route"

// SingleAsIfLarge is Single for a graph that is too large to balance.
func (r *Router) SingleAsIfLarge() route.Router {
	large := *r
	large.Sampled = true
	return large.Single()
}
