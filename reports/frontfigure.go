package reports

import (
	"io"
	"slices"

	"gonum.org/v1/plot"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/input"
)

// FrontFigure draws the designs on each pair of objectives, in a format that FigureFormat gave. One objective is
// drawn against cost.
func FrontFigure(w io.Writer, format string, r *dse.Ranking) error {
	designs := working(r)
	metrics := r.Metrics()
	if len(designs) == 0 {
		return input.Errorf("no design is feasible, so there is nothing to draw")
	}
	if len(metrics) == 1 {
		metrics = append(metrics, secondAxis(metrics[0]))
	}
	families := familiesOf(designs)
	var legend []legendEntry
	for _, family := range familiesOf(r.Front()) {
		legend = append(legend, legendEntry{name: family, mark: markOf(slices.Index(families, family))})
	}
	legend = append(legend, legendEntry{name: "recommended", mark: leaderMark})
	if len(designs) > len(r.Front()) {
		legend = append(legend, legendEntry{name: "dominated", mark: dominatedMark})
	}
	if b := r.Baseline(); b != nil && b.Simulated {
		legend = append(legend, legendEntry{name: "baseline", mark: baselineMark})
	}
	designs = withBaseline(r, designs)
	var panels []*plot.Plot
	for i, across := range metrics {
		for _, up := range metrics[i+1:] {
			panels = append(panels, frontPanel(designs, families, across, up))
		}
	}
	return writeFigure(w, format, panels, legend)
}

// secondAxis returns what a lone objective is drawn against: the cost or, if that is the objective, the peak power.
func secondAxis(objective metric.Metric) metric.Metric {
	if objective.Name == metric.Cost {
		return metric.Describe(metric.PeakPower)
	}
	return metric.Describe(metric.Cost)
}

// frontPanel draws the designs on two metrics. Those on the front have the mark of their family.
func frontPanel(designs []eval.Result, families []string, across, up metric.Metric) *plot.Plot {
	xScale := scaleAmong(across, designs)
	yScale := scaleAmong(up, designs)
	p := newPanel(xScale.heading(across), yScale.heading(up))
	var dominated, baseline, leader samples
	front := make([]samples, len(families))
	for _, d := range designs {
		x, dx, hasX := xScale.measure(d, across.Name)
		y, dy, hasY := yScale.measure(d, up.Name)
		if !hasX || !hasY {
			continue
		}
		if d.Baseline {
			baseline.add(x, y, dx, dy)
		}
		if d.Front != 1 {
			dominated.add(x, y, dx, dy)
			continue
		}
		front[slices.Index(families, familyOf(d))].add(x, y, dx, dy)
		if d.Rank == 1 {
			leader.add(x, y, dx, dy)
		}
	}
	dominated.plot(p, dominatedMark, false)
	for family, members := range front {
		members.plot(p, markOf(family), true)
	}
	baseline.plot(p, baselineMark, false)
	leader.plot(p, leaderMark, false)
	frame(&p.X)
	frame(&p.Y)
	return p
}
