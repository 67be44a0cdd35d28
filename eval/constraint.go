package eval

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

type constraint struct {
	phrase  spaces.Phrase
	formula *formula.Formula
	stage   stage
}

// vocabulary is what the constraints of a study may name.
type vocabulary struct {
	study   *spaces.Study
	metrics offerings
	// settings holds an example of each path; one that no design has a value for is empty.
	settings map[string]Setting
}

func newVocabulary(study *spaces.Study, designs []*spaces.Design, offered offerings) vocabulary {
	v := vocabulary{study: study, metrics: offered, settings: map[string]Setting{}}
	for _, key := range spaces.Keys() {
		section, _, _ := strings.Cut(key.Path, ".")
		if slices.Contains([]string{"topology", "routing", "switch", "power", "qos"}, section) {
			v.settings[key.Path] = Setting{}
		}
	}
	for _, design := range designs {
		family, _ := study.Registry.Family(design.Topology.Family)
		for _, decl := range family.Params {
			if _, known := v.settings["topology."+decl.Name]; !known {
				v.settings["topology."+decl.Name] = Setting{}
			}
		}
		maps.Copy(v.settings, settingsAndVariables(design))
	}
	return v
}

func settingsAndVariables(design *spaces.Design) map[string]Setting {
	settings := Settings(design)
	for name, value := range design.Variables {
		settings[name] = Setting{Words: []string{value}}
	}
	return settings
}

func compileConstraints(study *spaces.Study, offered offerings) (constraints []constraint, _ error) {
	if len(study.Constraints) == 0 {
		return nil, nil
	}
	v := newVocabulary(study, study.Sample(), offered)
	for _, phrase := range study.Constraints {
		c, err := v.compile(phrase)
		if err != nil {
			return nil, phrase.Errorf("constraint: %w", err)
		}
		constraints = append(constraints, c)
	}
	return constraints, nil
}

func (v vocabulary) compile(phrase spaces.Phrase) (c constraint, err error) {
	c.phrase = phrase
	if c.formula, err = formula.Compile(phrase.Text); err != nil {
		return c, err
	}
	for _, name := range c.formula.Names {
		m, isMetric := v.metrics[identifier(name)]
		if _, isSetting := v.settings[name]; !isMetric && !isSetting {
			return c, input.Unknown("name", name, slices.Concat(v.metrics.names(), slices.Sorted(maps.Keys(v.settings))))
		}
		if m.lacking != nil {
			return c, fmt.Errorf("%s: %w", name, m.lacking)
		}
		c.stage = max(c.stage, m.stage)
	}
	for _, literal := range c.formula.Literals {
		if err := v.checkLiteral(literal); err != nil {
			return c, err
		}
	}
	_, err = c.holds(func(name string) (any, error) {
		if _, isMetric := v.metrics[identifier(name)]; isMetric {
			return 1.0, nil
		}
		return v.settings[name].operand()
	})
	return c, err
}

var startsWithNumber = input.Pattern(`^[\d.]+ ?[A-Za-zµ%/]*$`)

// checkLiteral catches a word that could never be equal, and would so make its comparison quietly false.
func (v vocabulary) checkLiteral(literal formula.Literal) error {
	if words := v.study.Words(literal.Name); words != nil && !slices.Contains(words, literal.Word) {
		return input.Unknown("value of "+literal.Name, literal.Word, words)
	}
	if startsWithNumber().MatchString(literal.Word) {
		return fmt.Errorf("write %s as a plain number, without quotes: times are in ns, sizes in bytes and rates in Gb/s", input.Quote(literal.Word))
	}
	return nil
}

// errAbsent says that a design lacks a value, so that a constraint which needs it does not apply.
var errAbsent = errors.New("the design has no such value")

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
	switch {
	case len(values) == 0:
		return nil, errAbsent
	case s.List:
		return values, nil
	}
	return values[0], nil
}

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

func (r *Result) lookup(settings map[string]Setting) formula.Lookup {
	return func(name string) (any, error) {
		if value, ok := r.Value(name); ok {
			return value, nil
		}
		return settings[name].operand()
	}
}

const breaks = "it breaks "

// missOf returns the gap between the sides of a comparison that fails, as a fraction of the right one.
func missOf(left, right float64) float64 {
	if gap := math.Abs(left-right) / math.Abs(right); gap < 1e12 {
		return max(gap, 1e-9)
	}
	return 1
}

// constrain makes a result infeasible if it breaks any constraint that can be decided by a stage.
func (e *Evaluator) constrain(r *Result, settings map[string]Setting, at stage) error {
	lookup := r.lookup(settings)
	var reasons []string
	for _, c := range e.constraints {
		if c.stage > at {
			continue
		}
		holds, err := c.holds(lookup)
		if err != nil {
			return c.phrase.Errorf("constraint, for %s: %w", r.Label, err)
		}
		if holds {
			continue
		}
		miss, reason := 1.0, breaks+c.phrase.Text
		if left, right, ok := c.formula.Sides(lookup); ok {
			miss, reason = missOf(left, right), reason+fmt.Sprintf(" (%.7g against %.7g)", left, right)
		}
		if reasons = append(reasons, reason); r.Status == model.OK {
			r.Status, r.Cause = model.Infeasible, breaks+c.phrase.Text
		}
		r.Reason, r.Miss = strings.Join(reasons, "; "), r.Miss+miss
	}
	return nil
}
