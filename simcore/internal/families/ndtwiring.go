package families

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// wiring is one mask for all nodes of an ndt or one for each, and the order in which routes correct its dimensions.
type wiring struct {
	masks []twin.Mask
	order twin.Order
	// standing is under those routes.
	standing twin.Standing
}

// params returns the keys that ask for exactly this wiring.
func (w wiring) params(n int) param.Values {
	order := make(twin.Order, n)
	for step := range order {
		order[step] = w.order.At(step)
	}
	return param.Values{"ports": param.Text(strings.Trim(fmt.Sprintf("%d", w.masks), "[]")), "order": param.Text(order.String())}
}

// resolveWiring reads the keys ports and order, and searches where they ask for the best.
func resolveWiring(r topology.Request, shape topology.Shape) (wiring, error) {
	s := wiringSearch{Request: r, n: len(shape.Grid), shape: shape, rule: input.Fold(r.Params.Text("ports"))}
	if !slices.Contains(wiringRules, s.rule) {
		if err := s.parseMasks(); err != nil {
			return wiring{}, paramErrorf("ports", "%v", err)
		}
	}
	orders, err := []twin.Order{nil}, error(nil)
	searchesOrder := input.Fold(r.Params.Text("order")) == "optimal"
	if r.Params.Has("order") && !searchesOrder {
		if orders[0], err = twin.ParseOrder(r.Params.Text("order"), s.n); err != nil {
			return wiring{}, paramErrorf("order", "%v", err)
		}
	}
	if fixed := s.fixedMasks(orders[0]); fixed != nil && !searchesOrder {
		return wiring{masks: fixed, order: orders[0]}, nil
	}
	if err := s.readTraffic(); err != nil {
		return wiring{}, err
	}
	if searchesOrder {
		if orders, err = twin.Orders(s.n, s.alike); err != nil {
			return wiring{}, paramErrorf("order", "%v", err)
		}
	}
	return s.best(orders), nil
}

// wiringSearch looks for the wiring with the highest throughput bound, and among equals the least transit.
type wiringSearch struct {
	topology.Request
	n     int
	shape topology.Shape
	rule  string
	given []twin.Mask
	flows []twin.Flows
}

func (s *wiringSearch) parseMasks() (err error) {
	s.given, err = twin.ParseMasks(s.Params.Text("ports"))
	for _, mask := range s.given {
		err = cmp.Or(err, mask.Check(s.n))
	}
	if nodes := s.shape.Chips / 2; err == nil && len(s.given) != 1 && len(s.given) != nodes {
		return fmt.Errorf("ports lists %d masks for %d nodes", len(s.given), nodes)
	}
	return err
}

// fixedMasks returns nil if the masks are to be sought.
func (s *wiringSearch) fixedMasks(order twin.Order) []twin.Mask {
	if s.rule == "canonical" {
		return []twin.Mask{order.Canonical(s.n)}
	}
	return s.given
}

func (s *wiringSearch) readTraffic() error {
	demands, err := s.Traffic(s.shape)
	for _, demand := range demands {
		s.flows = append(s.flows, twin.NewFlows(demand, s.shape.Endpoints).Times(demand.Weight))
	}
	return err
}

func (s *wiringSearch) uniform() bool {
	return !slices.ContainsFunc(s.flows, func(f twin.Flows) bool { return f.Listed > 0 })
}

func (s *wiringSearch) width(tier string) float64 {
	if s.Use.Width == nil {
		return 1
	}
	return s.Use.Width(tier)
}

// alike reports whether two dimensions can change places to no effect.
func (s *wiringSearch) alike(a, b int) bool {
	sides := s.shape.Grid
	return s.given == nil && s.uniform() && sides[a] == sides[b] && s.width(dimensionTier(a)) == s.width(dimensionTier(b))
}

// best counts paths, which decide under dimension-order routing. For any other use it builds as many of the most promising
// wirings as a second's work allows.
func (s *wiringSearch) best(orders []twin.Order) wiring {
	const buildBudget, mostBuilt = 1 << 21, 256
	built := 1
	if s.Use.Bound != nil {
		built = max(1, min(mostBuilt, buildBudget/s.shape.Chips/s.shape.Chips))
	}
	var all []wiring
	for _, order := range orders {
		all = append(all, s.candidates(order, built)...)
	}
	slices.SortStableFunc(all, func(a, b wiring) int { return a.standing.Compare(b.standing) })
	if built == 1 || len(all) == 1 {
		return all[0]
	}
	best, highest := all[0], 0.0
	for _, w := range all[:min(len(all), built+len(orders))] {
		bound := s.Use.Bound(w.params(s.n))
		if twin.Less(highest, bound) || !twin.Less(bound, highest) && bound > 0 && w.standing.Transit < best.standing.Transit {
			best = w
			highest = bound
		}
	}
	return best
}

// candidates returns the best so many single wirings under one order, and if asked the best for each node.
func (s *wiringSearch) candidates(order twin.Order, count int) (found []wiring) {
	torus := twin.Torus{Sides: s.shape.Grid, Ties: s.Ties, Order: order}
	fixed := s.fixedMasks(order)
	contest, kindOf := s.contest(torus, s.rule == "per-node" || len(fixed) > 1)
	if fixed != nil {
		return []wiring{{fixed, order, mixedStanding(contest, kindOf, fixed)}}
	}
	classes := math.MaxInt
	if s.Use.Classes != nil {
		classes = max(2, s.Use.Classes("internal")) // with fewer no wiring works, which the build reports
	}
	fitting := func(yield func(twin.Mask) bool) {
		for m := range twin.Wirings(s.n, count == 1 || !s.uniform()) {
			if (classes > 2*s.n || order.VCsNeeded([]twin.Mask{m}, s.n) <= classes) && !yield(m) {
				return
			}
		}
	}
	for _, standing := range contest.Leaders(fitting, count) {
		found = append(found, wiring{[]twin.Mask{standing.Mask}, order, standing})
	}
	// Among other wirings the canonical one needs more classes than alone.
	mixes := func(m twin.Mask) bool { return order.VCsNeeded([]twin.Mask{m, m}, s.n) <= classes }
	if single := found[0].masks[0]; s.rule == "per-node" && mixes(single) {
		byKind, _ := contest.EachOwn(single, mixes)
		masks := make([]twin.Mask, len(kindOf))
		for node, kind := range kindOf {
			masks[node] = byKind[kind]
		}
		standing := mixedStanding(contest, kindOf, masks)
		standing.Transit = -1 // it was asked for, and so wins a tie
		found = append(found, wiring{masks, order, standing})
	}
	return found
}

// contest counts the traffic's paths. It leaves out the kind of each node unless that is needed.
func (s *wiringSearch) contest(torus twin.Torus, eachNode bool) (c twin.Contest, kindOf []int) {
	if s.uniform() && !eachNode {
		c.Total, c.Kinds = torus.Uniform(math.MaxInt)
	} else {
		tally := torus.NewTally()
		for _, flows := range s.flows {
			torus.Count(tally, flows)
		}
		c.Total = tally.Total
		c.Kinds, kindOf = twin.Kinds(tally.PerNode)
	}
	for _, kind := range c.Kinds {
		for card := range 2 {
			c.Floor = max(c.Floor, kind.Entering(kind.Endpoint(card)), kind.Leaving(kind.Endpoint(card)))
		}
	}
	for port := range 2 * s.n {
		width := s.width(dimensionTier(port / 2))
		for _, kind := range c.Kinds {
			c.Floor = max(c.Floor, kind.Leaving(port)/width)
		}
	}
	c.Floor *= s.width("internal")
	return c, kindOf
}

// mixedStanding returns the standing of one mask for all nodes, or of one for each.
func mixedStanding(c twin.Contest, kindOf []int, masks []twin.Mask) twin.Standing {
	if len(masks) == 1 {
		return c.Stand(masks[0])
	}
	s := twin.Standing{Load: c.Floor}
	for node, kind := range kindOf {
		crossings := c.Kinds[kind].Cross(masks[node])
		s.Load = max(s.Load, crossings.Peak())
		s.Transit += crossings.Transit
		s.Crossings += crossings.Total()
	}
	return twin.Standing{Load: twin.Tidy(s.Load), Transit: twin.Tidy(s.Transit), Crossings: twin.Tidy(s.Crossings)}
}
