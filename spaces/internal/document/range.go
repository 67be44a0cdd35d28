package document

import (
	"math"
	"strconv"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// maxRange is the most options of one range.
const maxRange = 100_000

// series is the values of a range: each is the one before plus a step or, if it is geometric, times a factor.
type series struct {
	from, to, step, factor formula.Quantity
	hasStep, isGeometric   bool
}

func readSeries(n *Node) (series, error) {
	given := map[string]formula.Quantity{}
	for _, e := range n.Entries {
		if e.Value.Kind != Scalar {
			return series{}, e.Value.Place.Errorf("%s takes a number, not %s", e.Key, e.Value.Describe())
		}
		q, err := formula.ParseQuantity(e.Value.Text)
		if err != nil {
			return series{}, e.Value.Place.Errorf("%w", err)
		}
		given[input.Fold(e.Key)] = q
	}
	s := series{from: given["from"], to: given["to"]}
	s.step, s.hasStep = given["step"]
	s.factor, s.isGeometric = given["times"]
	if n.Get("from") == nil || n.Get("to") == nil || s.hasStep && s.isGeometric {
		return s, n.Place.Errorf("a range takes from and to, and either step or times")
	}
	if !s.hasStep {
		_, suffix, _ := unit.Split(n.Get("from").Text)
		s.step, _ = formula.ParseQuantity("1 " + suffix)
	}
	return s, s.check(n)
}

// check refuses a series that leads nowhere. The node is the one that it was read from.
func (s series) check(n *Node) error {
	switch {
	case s.to.Unit != s.from.Unit || s.step.Unit != s.from.Unit || s.factor.Unit != "":
		return n.Place.Errorf("from, to and step need units of the same kind, and times has none")
	case s.to.Value < s.from.Value:
		return n.Place.Errorf("the range is empty: from is above to")
	case s.step.Value <= 0:
		return n.Get("step").Place.Errorf("step must be above 0")
	case s.isGeometric && (s.factor.Value <= 1 || s.from.Value <= 0):
		return n.Get("times").Place.Errorf("times must be above 1, and from above 0")
	case s.steps() == 0 && s.to.Value > s.from.Value && !s.hasStep && !s.isGeometric:
		return n.Place.Errorf("the range needs a step: the default, 1, is wider than it")
	}
	return nil
}

// steps returns the number of values after the first. One that misses the end only by rounding counts.
func (s series) steps() float64 {
	const rounding = 1e-9
	if s.isGeometric {
		return math.Floor(math.Log(s.to.Value/s.from.Value)/math.Log(s.factor.Value) + rounding)
	}
	return math.Floor((s.to.Value-s.from.Value)/s.step.Value + rounding)
}

// at returns the value after so many steps.
func (s series) at(steps int) formula.Quantity {
	q := s.from
	if s.isGeometric {
		q.Value *= math.Pow(s.factor.Value, float64(steps))
	} else {
		q.Value += float64(float64(steps) * s.step.Value)
	}
	return q
}

// ranged returns the choice among the values of a range.
func (c *compiler) ranged(n *Node) (*Node, error) {
	s, err := readSeries(n)
	if err != nil {
		return nil, err
	}
	steps := s.steps()
	if !(steps < maxRange) || c.rangeOptions+int(steps) > MaxValues {
		return nil, n.Place.Errorf("the range has %s values, and the limit is %d in a range and %d in all; "+
			"take a larger step", strconv.FormatFloat(steps+1, 'g', 12, 64), maxRange, MaxValues)
	}
	options := make([]*Node, int(steps)+1)
	for i := range options {
		options[i] = &Node{Kind: Scalar, Place: n.Place, Text: s.at(i).Like(n.Get("from").Text), Chosen: true}
	}
	c.rangeOptions += len(options)
	choice := NewChoice(n.Place, options)
	choice.Decision.Ordered = true
	return choice, nil
}
