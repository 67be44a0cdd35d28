package dse

import (
	"fmt"
	"time"
)

// ending records what has cut an exploration short, and where.
type ending struct {
	start time.Time
	// outOfTime says that search.time has ended the main search, and stalled that the front has stopped growing.
	outOfTime, stalled bool
	// journalRanOut says that a journal which is only read lacks a simulation, so that no phase can go on.
	journalRanOut bool
	// estimates is where the survey ended, if it was cut short. evaluations is how far the main search has come.
	estimates, evaluations int
}

// hasSpent reports whether the exploration has taken so long. A limit of 0 is none.
func (e *ending) hasSpent(limit time.Duration) bool { return limit > 0 && time.Since(e.start) >= limit }

// notes says why the exploration ended early, and how to go on or to repeat it.
func (e *ending) notes(plan Plan) (notes []string) {
	if e.journalRanOut {
		return []string{
			"the exploration has not finished, so these are the designs simulated so far; run explore again to go on",
		}
	}
	note := func(format string, numbers ...any) { notes = append(notes, fmt.Sprintf(format, numbers...)) }
	if e.stalled {
		note("the search ended since the front had stopped growing; a search.patience above %d goes on", plan.patience)
	}
	surveyOutOfTime := e.estimates > 0 && plan.timed
	evaluations := plan.withLocalSearch(e.evaluations)
	switch {
	case e.outOfTime && surveyOutOfTime:
		note("search.time ended the search; search.evaluations: %d with search.estimates: %d repeats it",
			evaluations, e.estimates)
	case e.outOfTime:
		note("search.time ended the search; search.evaluations: %d repeats it", evaluations)
	case surveyOutOfTime:
		note("search.time ended the estimates; search.estimates: %d repeats the search", e.estimates)
	case e.estimates > 0:
		note("the space has so many networks that only %d designs were estimated first; search.estimates sets more",
			e.estimates)
	}
	return notes
}
