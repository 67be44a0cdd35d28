package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/netdse/netdse/dse"
)

// Plan writes what exploring a study would do.
func Plan(w io.Writer, plan dse.Plan, o Options) error {
	limit := "all that are feasible"
	if plan.Evaluations > 0 {
		limit = fmt.Sprint("at most ", plan.Evaluations)
	}
	g := grid{header: []string{"name", "space_size", "method", "simulations", "time", "objectives"}}
	g.add(plan.Name, exact(plan.SpaceSize), plan.Method, limit, expectedTime(plan), strings.Join(plan.Objectives, " "))
	return write(w, o.Format, plan, func() grid { return g }, func(d *document) {
		d.table(g)
		d.list(plan.Warnings)
	})
}

func expectedTime(plan dse.Plan) string {
	switch {
	case plan.Seconds == 0:
		return ""
	case plan.Rough:
		return "very roughly " + duration(plan.Seconds)
	}
	return "up to about " + duration(plan.Seconds)
}

// duration writes a time in the largest unit of which it has two.
func duration(seconds float64) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case seconds >= 2*day:
		return fixed(seconds/day, 0) + " days"
	case seconds >= 2*hour:
		return fixed(seconds/hour, 0) + " h"
	case seconds >= 2*minute:
		return fixed(seconds/minute, 0) + " min"
	}
	return fixed(max(1, seconds), 0) + " s"
}
