package ports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// NDT is a question about the wiring of an nD Twin torus.
type NDT struct {
	Options
	// Sides gives the nodes in a ring of each dimension.
	Sides []int
	// Ties is route.Split by default.
	Ties route.Ties
	// Order lists the dimensions as routes correct them, such as "0 2 1", or is "optimal". By default it is rising.
	Order string
	// Simulate confirms the answer in the packet engine.
	Simulate bool
	// Progress, if set, is told how many of the simulated designs are done. Calls do not overlap.
	Progress func(done, total int)
}

// MaxDimensions is the most dimensions of an NDT.
const MaxDimensions = 24

const maxSide = 4096

// torus is an NDT with its paths counted.
type torus struct {
	*setup
	twin.Torus
	question NDT
	n        int
	// turns adds up the paths of so many nodes: of all, or of one where that could overflow the exact range.
	turns   twin.Turns
	covered float64
	// kinds holds the turns of each different node, or nothing if there are too many.
	kinds []twin.Turns
	// tally and kindOf are nil unless each node was counted.
	tally  *twin.Tally
	kindOf []int
	// paths counts all flows, and externalHops their links between nodes.
	paths, externalHops float64
	// otherLoad is the busiest link that no wiring changes, as a multiple of the load.
	otherLoad float64
	// planned and finished count simulations.
	planned, finished int
}

func newTorus(q NDT, eachNode bool) (*torus, error) {
	n := len(q.Sides)
	if n < 2 || n > MaxDimensions {
		return nil, input.Errorf("an nD Twin torus has 2 to %d dimensions, not %d", MaxDimensions, n)
	}
	if low, high := slices.Min(q.Sides), slices.Max(q.Sides); low < 3 || high > maxSide {
		return nil, input.Errorf("a ring has 3 to %d nodes, and the sides are %s", maxSide, param.Ints(q.Sides...))
	}
	rules := []string{string(route.Split), string(route.Positive), string(route.Parity)}
	rule, err := input.Match("rule for ties", string(cmp.Or(q.Ties, route.Split)), rules)
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	t := &torus{Torus: twin.Torus{Sides: q.Sides, Ties: route.Ties(rules[rule])}, question: q, n: n}
	const usualVCs = 8
	sections := fmt.Sprintf("topology: {family: ndt, k: %s, ports: canonical}\nrouting: {ties: %s}\nswitch: {vcs: %d}",
		param.Ints(q.Sides...), t.Ties, max(usualVCs, 2*n+1))
	if t.setup, err = newSetup(q.Options, network{
		sections: sections, endpoints: 2 * t.Nodes(), twins: t.Nodes(), ports: 2 * n, eachTwin: eachNode, simulated: q.Simulate,
	}); err != nil {
		return nil, err
	}
	orders, err := t.orders()
	if err != nil {
		return nil, input.Place{Source: "--order"}.Errorf("%w", err)
	}
	t.count(t.bestOrder(orders, eachNode))
	return t, nil
}

// orders returns those that the question allows.
func (t *torus) orders() ([]twin.Order, error) {
	switch input.Fold(t.question.Order) {
	case "":
		return []twin.Order{nil}, nil
	case "optimal":
		return twin.Orders(t.n, func(a, b int) bool {
			return t.uniform() && t.Sides[a] == t.Sides[b] && t.width(dimensionTier(a)) == t.width(dimensionTier(b))
		})
	}
	order, err := twin.ParseOrder(t.question.Order, t.n)
	return []twin.Order{order}, err
}

func dimensionTier(d int) string { return "dim" + strconv.Itoa(d) }

// bestOrder returns the first order under which the best wiring does best.
func (t *torus) bestOrder(orders []twin.Order, eachNode bool) twin.Order {
	if len(orders) == 1 {
		return orders[0]
	}
	standings := make([]twin.Standing, len(orders))
	for i, order := range orders {
		t.count(order)
		standings[i] = t.leader()
		if eachNode {
			_, standings[i].Load = t.contest().EachOwn(standings[i].Mask, nil)
		}
	}
	return orders[slices.Index(standings, slices.MinFunc(standings, twin.Standing.Compare))]
}

// count follows the paths under an order.
func (t *torus) count(order twin.Order) {
	t.Order = order
	if t.design == nil {
		const mostKinds = 1 << 12
		t.covered = 1
		t.turns, t.kinds = t.Uniform(mostKinds)
	} else {
		t.tally = t.NewTally()
		t.Count(t.tally, t.flows)
		t.turns, t.covered = t.tally.Total, t.Nodes()
		t.kinds, t.kindOf = twin.Kinds(t.tally.PerNode)
	}
	t.addUp()
}

// contest lets the mean node stand for all where their kinds are too many.
func (t *torus) contest() twin.Contest {
	c := twin.Contest{Total: t.turns, Kinds: t.kinds, Floor: t.otherLoad * t.pathsPerLoad * t.width("internal")}
	if c.Kinds == nil {
		c.Kinds = []twin.Turns{t.turns}
	}
	return c
}

// leader returns the best single wiring.
func (t *torus) leader() twin.Standing {
	return t.contest().Leaders(twin.Wirings(t.n, !t.uniform()), 1)[0]
}

func (t *torus) addUp() {
	t.paths = t.overAll(t.turns.Leaving(t.turns.Endpoint(0)) + t.turns.Leaving(t.turns.Endpoint(1)))
	t.otherLoad = t.endpointLoad
	t.externalHops = 0
	for port := range 2 * t.n {
		t.externalHops += t.overAll(t.turns.Leaving(port))
		capacity := t.pathsPerLoad * t.width(dimensionTier(port/2))
		for _, kind := range t.kinds {
			t.otherLoad = max(t.otherLoad, kind.Leaving(port)/capacity)
		}
	}
}

// overAll turns a count from t.turns into one for the whole torus, and perNode into the mean of a node.
func (t *torus) overAll(paths float64) float64 { return twin.Tidy(paths) * (t.Nodes() / t.covered) }
func (t *torus) perNode(paths float64) float64 { return twin.Tidy(paths) / t.covered }

func (t *torus) meanHops(crossings float64) float64 { return (t.externalHops + crossings) / t.paths }

// peak follows the busiest node over the nodes of one wiring.
type peak struct{ both, oneWay float64 }

func (p *peak) add(c twin.Crossings) {
	p.both, p.oneWay = max(p.both, c.Total()), max(p.oneWay, c.Peak())
}

// bound returns the load at which the busiest link is full, given the internal link's width.
func (t *torus) bound(p peak, width float64) float64 {
	return 1 / max(t.otherLoad, p.oneWay/(t.pathsPerLoad*width))
}

// normal returns the mask that stands for a wiring. Under uniform traffic its mirror image is the same.
func (t *torus) normal(m twin.Mask) twin.Mask {
	if t.uniform() && m&1 == 0 {
		return m.Mirror(t.n)
	}
	return m
}

// Subject says what a result is about.
type Subject struct {
	Sides []int   `json:"k"`
	Nodes float64 `json:"nodes"`
	// Ties is empty if no route has a tie.
	Ties route.Ties `json:"ties,omitempty"`
	// Order lists the dimensions as routes correct them, unless that is the rising order.
	Order   []int  `json:"order,omitempty"`
	Traffic string `json:"traffic"`
	// Paths counts the flows, each by its weight.
	Paths float64 `json:"paths"`
	// Method says how the answer was found.
	Method string `json:"method"`
	// Notes lists what to know before relying on the figures.
	Notes []string `json:"notes,omitempty"`
	// Simulations is filled if they were asked for.
	Simulations []Simulation `json:"simulations,omitempty"`
}

func (t *torus) subject() Subject {
	s := Subject{Sides: t.Sides, Nodes: t.Nodes(), Order: t.Order, Traffic: t.name, Paths: t.paths}
	if slices.ContainsFunc(t.Sides, func(side int) bool { return side%2 == 0 }) {
		s.Ties = t.Ties
	}
	return s
}
