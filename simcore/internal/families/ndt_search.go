package families

import (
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
	// standing is how busy its links are under those routes.
	standing twin.Standing
}

// params returns the keys that ask for exactly this wiring.
func (w wiring) params(n int) param.Values {
	order := make(twin.Order, n)
	for step := range order {
		order[step] = w.order.At(step)
	}
	masks := strings.Trim(fmt.Sprintf("%d", w.masks), "[]")
	return param.Values{"ports": param.Text(masks), "order": param.Text(order.String())}
}

// resolveWiring reads the keys ports and order, and searches where they ask for the best.
func resolveWiring(r topology.Request, shape topology.Shape) (_ wiring, err error) {
	s := wiringSearch{request: r, n: len(shape.Grid), shape: shape, rule: input.Fold(r.Params.Text("ports"))}
	if !slices.Contains(wiringRules, s.rule) {
		if s.given, err = parseMasks(r.Params.Text("ports"), s.n, shape.Chips/2); err != nil {
			return wiring{}, paramErrorf("ports", "%v", err)
		}
	}
	searchesOrder := input.Fold(r.Params.Text("order")) == optimalRule
	var order twin.Order
	if r.Params.Has("order") && !searchesOrder {
		if order, err = twin.ParseOrder(r.Params.Text("order"), s.n); err != nil {
			return wiring{}, paramErrorf("order", "%v", err)
		}
	}
	if fixed := s.fixedMasks(order); fixed != nil && !searchesOrder {
		return wiring{masks: fixed, order: order}, nil
	}
	if err := s.readTraffic(); err != nil {
		return wiring{}, err
	}
	orders := []twin.Order{order}
	if searchesOrder {
		if orders, err = twin.Orders(s.n, s.areAlike); err != nil {
			return wiring{}, paramErrorf("order", "%v", err)
		}
	}
	return s.best(orders), nil
}

// parseMasks reads one mask for all nodes of n dimensions, or one for each.
func parseMasks(text string, n, nodes int) ([]twin.Mask, error) {
	masks, err := twin.ParseMasks(text)
	if err != nil {
		return nil, err
	}
	for _, mask := range masks {
		if err := mask.Check(n); err != nil {
			return nil, err
		}
	}
	if len(masks) != 1 && len(masks) != nodes {
		return nil, fmt.Errorf("ports lists %d masks for %d nodes", len(masks), nodes)
	}
	return masks, nil
}

// wiringSearch looks for the wiring with the highest throughput bound, and among equals the least transit.
type wiringSearch struct {
	request topology.Request
	n       int
	shape   topology.Shape
	rule    string      // the key ports, if it is one of wiringRules
	given   []twin.Mask // that key, if it is not
	flows   []twin.Flows
}

// fixedMasks returns nil if the masks are to be sought.
func (s *wiringSearch) fixedMasks(order twin.Order) []twin.Mask {
	if s.rule == canonicalRule {
		return []twin.Mask{order.Canonical(s.n)}
	}
	return s.given
}

func (s *wiringSearch) readTraffic() error {
	demands, err := s.request.Traffic(s.shape)
	for _, demand := range demands {
		s.flows = append(s.flows, twin.NewFlows(demand, s.shape.Endpoints).Times(demand.Weight))
	}
	return err
}

func (s *wiringSearch) isUniform() bool {
	return !slices.ContainsFunc(s.flows, func(f twin.Flows) bool { return f.Listed > 0 })
}

func (s *wiringSearch) width(tier string) float64 {
	if s.request.Use.Width == nil {
		return 1
	}
	return s.request.Use.Width(tier)
}

// internalClasses returns how many classes the internal link may have.
func (s *wiringSearch) internalClasses() int {
	if s.request.Use.Classes == nil {
		return math.MaxInt
	}
	return max(2, s.request.Use.Classes(internalTier)) // with fewer no wiring works, which the build reports
}

// areAlike reports whether two dimensions can change places to no effect.
func (s *wiringSearch) areAlike(a, b int) bool {
	if s.given != nil || !s.isUniform() {
		return false
	}
	return s.shape.Grid[a] == s.shape.Grid[b] && s.width(dimensionTier(a)) == s.width(dimensionTier(b))
}

// best counts paths, which decide under dimension-order routing. For any other use it builds as many of the most
// promising wirings as a second's work allows.
func (s *wiringSearch) best(orders []twin.Order) wiring {
	const buildBudget, mostBuilt = 1 << 21, 256
	affordable := 1
	if s.request.Use.Bound != nil {
		affordable = max(1, min(mostBuilt, buildBudget/s.shape.Chips/s.shape.Chips))
	}
	var all []wiring
	for _, order := range orders {
		all = append(all, s.candidates(order, affordable)...)
	}
	slices.SortStableFunc(all, func(a, b wiring) int { return a.standing.Compare(b.standing) })
	if affordable == 1 || len(all) == 1 {
		return all[0]
	}
	return s.bestWhenBuilt(all[:min(len(all), affordable+len(orders))])
}

func (s *wiringSearch) bestWhenBuilt(wirings []wiring) wiring {
	best := wirings[0]
	var highest float64
	for _, w := range wirings {
		bound := s.request.Use.Bound(w.params(s.n))
		asHigh := bound > 0 && !twin.Less(bound, highest)
		if twin.Less(highest, bound) || asHigh && w.standing.Transit < best.standing.Transit {
			best = w
			highest = bound
		}
	}
	return best
}

// candidates returns the best so many single wirings under one order, and if asked the best for each node.
func (s *wiringSearch) candidates(order twin.Order, count int) (found []wiring) {
	torus := twin.Torus{Sides: s.shape.Grid, Ties: s.request.Ties, Order: order}
	fixed := s.fixedMasks(order)
	contest, kindOf := s.contest(torus, s.rule == perNodeRule || len(fixed) > 1)
	if fixed != nil {
		return []wiring{{masks: fixed, order: order, standing: standingOf(contest, kindOf, fixed)}}
	}
	classes := s.internalClasses()
	withinClasses := func(yield func(twin.Mask) bool) {
		for mask := range twin.Wirings(s.n, count == 1 || !s.isUniform()) {
			fits := classes > 2*s.n || order.VCsNeeded([]twin.Mask{mask}, s.n) <= classes
			if fits && !yield(mask) {
				return
			}
		}
	}
	for _, standing := range contest.Leaders(withinClasses, count) {
		found = append(found, wiring{masks: []twin.Mask{standing.Mask}, order: order, standing: standing})
	}
	// Among other wirings the canonical one needs more classes than alone.
	canMix := func(mask twin.Mask) bool { return order.VCsNeeded([]twin.Mask{mask, mask}, s.n) <= classes }
	if single := found[0].masks[0]; s.rule == perNodeRule && canMix(single) {
		byKind, _ := contest.EachOwn(single, canMix)
		masks := make([]twin.Mask, len(kindOf))
		for node, kind := range kindOf {
			masks[node] = byKind[kind]
		}
		standing := standingOf(contest, kindOf, masks)
		standing.Transit = -1 // it was asked for, and so wins a tie
		found = append(found, wiring{masks: masks, order: order, standing: standing})
	}
	return found
}

// contest counts the traffic's paths through each kind of node. It says which kind each node is only if asked.
func (s *wiringSearch) contest(torus twin.Torus, eachNode bool) (c twin.Contest, kindOf []int) {
	if s.isUniform() && !eachNode {
		c.Total, c.Kinds = torus.Uniform(math.MaxInt)
	} else {
		tally := torus.NewTally()
		for _, flows := range s.flows {
			torus.Count(tally, flows)
		}
		c.Total = tally.Total
		c.Kinds, kindOf = twin.Kinds(tally.PerNode)
	}
	// No wiring changes the loads of the other links, so the internal ones need do no better than the busiest of those.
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
	c.Floor *= s.width(internalTier)
	return c, kindOf
}

// standingOf returns the standing of one mask for all nodes, or of one for each.
func standingOf(c twin.Contest, kindOf []int, masks []twin.Mask) twin.Standing {
	if len(masks) == 1 {
		return c.Stand(masks[0])
	}
	load := c.Floor
	var transit, total float64
	for node, kind := range kindOf {
		crossings := c.Kinds[kind].Cross(masks[node])
		load = max(load, crossings.Peak())
		transit += crossings.Transit
		total += crossings.Total()
	}
	return twin.Standing{Load: twin.Tidy(load), Transit: twin.Tidy(transit), Crossings: twin.Tidy(total)}
}
