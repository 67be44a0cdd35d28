package eval

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// constraint is one condition of a phrase.
type constraint struct {
	phrase  spaces.Phrase
	formula *formula.Formula
	// stage is the latest of its metrics.
	stage metric.Stage
	// keys lists its names that are no metrics.
	keys []string
}

func settingsAndVariables(design *spaces.Design) map[string]Setting {
	settings := Settings(design)
	for name, value := range design.Variables {
		settings[name] = Setting{Words: []string{value}}
	}
	return settings
}

func compileConstraints(study *spaces.Study, offered offerings) (constraints []constraint, _ error) {
	v := vocabulary{study: study, metrics: offered, examples: examplesOf(study)}
	for _, phrase := range study.Constraints {
		conditions, err := v.compile(phrase)
		if err != nil {
			return nil, phrase.Errorf("constraint: %w", err)
		}
		constraints = append(constraints, conditions...)
	}
	return constraints, nil
}

// settingsOf returns a result's settings, with the fitted values that the constraint names. It adds to known, if that
// is set.
func (c constraint) settingsOf(r *Result, known map[string]Setting, registry simcore.Registry) map[string]Setting {
	if len(c.keys) == 0 || r.Design == nil {
		return known
	}
	if known == nil {
		known = addChoices(settingsAndVariables(r.Design), r.Choices)
	}
	addFitted(known, c.keys, r, registry)
	return known
}

// errAbsent says that a design lacks a value, so that a constraint which needs it does not apply.
var errAbsent = errors.New("the design has no such value")

// operand returns the setting as an expression takes it: a number, a truth value, a word, or a list of those.
func (s Setting) operand() (any, error) {
	values := make([]any, len(s.Words))
	for i, word := range s.Words {
		values[i] = word
		if q, err := formula.ParseQuantity(word); err == nil {
			values[i] = q.Value
		} else if word == "true" || word == "false" {
			values[i] = word == "true"
		}
	}
	if len(values) == 0 {
		return nil, errAbsent
	}
	// A key that takes a word or a list of them, such as a collective's algorithm, compares as it was written.
	if _, isWord := values[0].(string); !s.List || isWord && len(values) == 1 {
		return values[0], nil
	}
	return values, nil
}

// holds is test, except that a constraint holds for a design to which it does not apply.
func (c constraint) holds(lookup formula.Lookup) (bool, error) {
	holds, err := c.test(lookup)
	if errors.Is(err, errAbsent) {
		return true, nil
	}
	return holds, err
}

func (c constraint) test(lookup formula.Lookup) (bool, error) {
	value, err := c.formula.Eval(lookup)
	holds, isTruth := value.(bool)
	if err == nil && !isTruth {
		err = fmt.Errorf("%q is not true or false; compare it with a limit", c.phrase.Text)
	}
	return holds, err
}

// lookup gives an expression the metrics of the result, and the settings of its design.
func (r *Result) lookup(settings map[string]Setting) formula.Lookup {
	return func(name string) (any, error) {
		if value, ok := r.Value(name); ok {
			return value, nil
		}
		return settings[name].operand()
	}
}

const breaks = "it breaks "

// leastConstraintMiss is the miss of a design that only just fails a constraint.
const leastConstraintMiss = 1e-9

// missOf returns the gap between the sides of a comparison that fails, as a fraction of the right one.
func missOf(left, right float64) float64 {
	const meaningless = 1e12 // as where the limit is 0
	if gap := math.Abs(left-right) / math.Abs(right); gap < meaningless {
		return max(gap, leastConstraintMiss)
	}
	return 1
}

// constrain makes a result infeasible if it breaks any constraint that can be decided by a stage.
func (g *goals) constrain(r *Result, settings map[string]Setting, at metric.Stage) error {
	var reasons []string
	for _, c := range g.constraints {
		if c.stage > at {
			continue
		}
		settings = c.settingsOf(r, settings, g.registry)
		lookup := r.lookup(settings)
		holds, err := c.holds(lookup)
		if err != nil {
			return c.phrase.Errorf("constraint, for %s: %w", r.Label, err)
		}
		if holds {
			continue
		}
		miss := 1.0
		reason := breaks + c.phrase.Text
		if left, right, ok := c.formula.Sides(lookup); ok {
			miss = missOf(left, right)
			reason += fmt.Sprintf(" (%.7g against %.7g)", left, right)
		}
		reasons = appendNew(reasons, reason)
		if r.Status == model.OK {
			r.Status = model.Infeasible
			r.Cause = breaks + c.phrase.Text
		}
		r.Reason = strings.Join(reasons, "; ")
		r.Miss += miss
	}
	return nil
}
