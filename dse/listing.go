package dse

import (
	"cmp"
	"context"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// A ranking lists up to mostListed designs that were not simulated. Of more, it lists the nearest few and counts the rest.
const mostListed, nearestListed = 20_000, 1000

// Why a design that may work has no full simulation.
const (
	byEstimate = "its estimate shows it dominated"
	byShortRun = "a short simulation shows it dominated"
	notReached = "the search ended before its turn"
)

// ranked returns the designs of the space, with the baseline among them.
func (x *exploration) ranked() []*design {
	if x.baseline == nil {
		return x.designs
	}
	return append(slices.DeleteFunc(slices.Clone(x.designs), func(d *design) bool { return d.id == x.baseline.id }), x.baseline)
}

// outcome is the verdict that a ranking gives a design which has no full simulation.
func (x *exploration) outcome(d *design) verdict {
	switch {
	case x.open(d):
		return verdict{model.Screened, notReached, d.stage}
	case d.status != model.OK && (d.status != model.Screened || !x.misjudged):
		return *d.verdict
	case d.Measured:
		return verdict{model.Screened, byShortRun, d.stage}
	}
	return verdict{model.Screened, byEstimate, d.stage}
}

// results returns those that a ranking lists, and counts the others.
func (x *exploration) results(ctx context.Context) (results []eval.Result, unlisted tally, err error) {
	var dismissed []*design
	for _, d := range x.ranked() {
		switch {
		case d == x.baseline:
			b, err := x.baselineResult(ctx)
			results = append(results, b)
			if err != nil {
				return nil, nil, err
			}
		case d.simulated():
			results = append(results, *d.result)
		default:
			dismissed = append(dismissed, d)
		}
	}
	if len(dismissed) > mostListed {
		x.sortNearestFirst(dismissed)
		unlisted = tally{}
		for _, d := range dismissed[nearestListed:] {
			v := x.outcome(d)
			unlisted.add(v.status, v.cause, 1)
		}
		dismissed = dismissed[:nearestListed]
	}
	if err := x.describe(ctx, dismissed); err != nil {
		return nil, nil, err
	}
	for _, d := range dismissed {
		r := *d.result
		if v := x.outcome(d); v != *d.verdict {
			r.Status = v.status
			r.Cause = v.cause
			r.Reason = v.cause
			r.Miss = 0
		}
		results = append(results, r)
	}
	return results, unlisted, nil
}

// baselineResult has the label and the choices that the space gives the design, if it is one of the space's.
func (x *exploration) baselineResult(ctx context.Context) (eval.Result, error) {
	b := *x.baseline.result
	twin := x.byID[b.ID]
	if twin == nil || !twin.judged() {
		return b, nil
	}
	if err := x.describe(ctx, []*design{twin}); err != nil {
		return b, err
	}
	design := *twin.result.Design
	design.Simulation = b.Design.Simulation
	b.Label, b.Design, b.Choices, b.Found = twin.result.Label, &design, twin.result.Choices, twin.result.Found
	return b, nil
}

// sortNearestFirst puts the designs of short simulations first, then those that might work by their promise, and then the rest.
func (x *exploration) sortNearestFirst(designs []*design) {
	hopeful := slices.DeleteFunc(slices.Clone(designs), func(d *design) bool { return d.status != model.OK })
	picker := x.picker(hopeful)
	for i, d := range hopeful {
		d.distance = -picker.Merit(i)
	}
	class := func(d *design) int { return slices.Index([]bool{d.paid, d.status == model.OK, true}, true) }
	slices.SortFunc(designs, func(a, b *design) int {
		return cmp.Or(cmp.Compare(class(a), class(b)), cmp.Compare(a.distance, b.distance), cmp.Compare(a.id, b.id))
	})
}

// describe works out again the results that were not kept, none of which needed a simulation.
func (x *exploration) describe(ctx context.Context, designs []*design) error {
	designs = slices.DeleteFunc(slices.Clone(designs), func(d *design) bool { return d.result != nil })
	if x.plan.estimates {
		outlooks, err := x.outlooks(ctx, designs, true)
		for i := range outlooks {
			designs[i].result = &outlooks[i].Result
		}
		return err
	}
	results, err := x.evaluator.All(ctx, x.candidatesOf(designs), nil)
	for i := range results {
		designs[i].result = &results[i]
	}
	return err
}

// tally counts designs by status and cause.
type tally map[model.Status]map[string]int

func (t tally) add(status model.Status, cause string, count int) {
	if t[status] == nil {
		t[status] = map[string]int{}
	}
	t[status][cause] += count
}

func (r *Ranking) addUnlisted(unlisted tally) {
	r.Unlisted = unlisted
	for status, causes := range unlisted {
		for cause, count := range causes {
			tally(r.Counts).add(status, cause, count)
		}
	}
}
