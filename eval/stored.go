package eval

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

func designsOf(results []Result) (designs []*spaces.Design) {
	for _, r := range results {
		if r.Design != nil {
			designs = append(designs, r.Design)
		}
	}
	return designs
}

// Retarget readies finished results, in place, for a ranking on other objectives. An error is bad input.
func Retarget(results []Result, objectives []spaces.Phrase) ([]Metric, error) {
	designs := designsOf(results)
	if designs == nil {
		return nil, objectives[0].Errorf("the results hold no design")
	}
	metrics, err := findObjectives(objectives, designs[0], newOfferings(designs))
	if err != nil {
		return nil, err
	}
	for i, m := range metrics {
		if err := measured(results, m.Name); err != nil {
			return nil, objectives[i].Errorf("%w", err)
		}
	}
	for i := range results {
		if r := &results[i]; r.Status == model.OK {
			r.Metrics, r.Intervals = maps.Clone(r.Metrics), maps.Collect(maps.All(r.Intervals))
			r.promote(metrics)
		}
	}
	return metrics, nil
}

// measured reports a metric that no working design has, since the run was not asked for it.
func measured(results []Result, path string) error {
	working := false
	for _, r := range results {
		if _, ok := r.Value(path); ok && r.Status == model.OK {
			return nil
		}
		working = working || r.Status == model.OK
	}
	if !working {
		return nil
	}
	return fmt.Errorf("the stored results lack %s; make it an objective or a constraint, and explore again", path)
}

// Filter returns the results for which an expression holds, and the others as infeasible. Unlike a constraint, it drops
// a design that lacks a value which it needs. An error is bad input.
func Filter(results []Result, where spaces.Phrase, registry simcore.Registry) (kept, dropped []Result, _ error) {
	designs := designsOf(results)
	v := newVocabulary(&spaces.Study{Registry: registry}, designs, newOfferings(designs))
	for _, r := range results {
		addChoices(v.settings, r.Choices)
	}
	c, err := v.compile(where)
	for i := 0; err == nil && i < len(c.formula.Names); i++ {
		if _, isMetric := v.metrics[identifier(c.formula.Names[i])]; isMetric {
			err = measured(results, c.formula.Names[i])
		}
	}
	if err != nil {
		return nil, nil, where.Errorf("%w", err)
	}
	for _, r := range results {
		holds, err := c.test(r.lookup(addChoices(Settings(r.Design), r.Choices)))
		if err != nil && !errors.Is(err, errAbsent) {
			return nil, nil, where.Errorf("for %s: %w", r.Label, err)
		}
		if holds {
			kept = append(kept, r)
			continue
		}
		if r.Status == model.OK {
			r.Status, r.Cause, r.Miss = model.Infeasible, "it fails the filter "+where.Text, 1
			r.Reason = r.Cause
		}
		dropped = append(dropped, r)
	}
	return kept, dropped, nil
}

func addChoices(settings map[string]Setting, choices map[string]string) map[string]Setting {
	for _, name := range slices.Collect(maps.Keys(choices)) {
		if settings[name].Words == nil {
			settings[name] = Setting{Words: []string{choices[name]}}
		}
	}
	return settings
}
