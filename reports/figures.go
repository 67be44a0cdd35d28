package reports

import (
	"cmp"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
)

// FrontFigure draws the designs on each pair of objectives, in a format that FigureFormat gave. One objective is drawn against cost.
func FrontFigure(w io.Writer, format string, r *dse.Ranking) error {
	designs := slices.Clone(working(r))
	metrics := r.Metrics()
	if len(designs) == 0 {
		return input.Errorf("no design is feasible, so there is nothing to draw")
	}
	if len(metrics) == 1 {
		metrics = append(metrics, eval.Describe(map[bool]string{false: "cost_usd", true: "peak_power_w"}[metrics[0].Name == "cost_usd"]))
	}
	families := familiesOf(designs)
	var legend []legendEntry
	for _, family := range familiesOf(r.Front()) {
		legend = append(legend, legendEntry{family, markOf(slices.Index(families, family))})
	}
	legend = append(legend, legendEntry{"recommended", leaderMark})
	if len(designs) > len(r.Front()) {
		legend = append(legend, legendEntry{"dominated", dominatedMark})
	}
	if b := r.Baseline(); b != nil && b.Simulated {
		legend = append(legend, legendEntry{"baseline", baselineMark})
		if b.Rank == 0 {
			designs = append(designs, *b)
		}
	}
	var panels []*plot.Plot
	for i, across := range metrics {
		for _, up := range metrics[i+1:] {
			panels = append(panels, frontPanel(designs, families, across, up))
		}
	}
	return writeFigure(w, format, panels, legend)
}

func frontPanel(designs []eval.Result, families []string, across, up eval.Metric) *plot.Plot {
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

// CurvesFigure draws a sweep, in a format that FigureFormat gave. A dashed line marks where a design saturates.
func CurvesFigure(w io.Writer, format string, c *dse.Curves) error {
	const mostCurves = 42 // as many as colours and shapes tell apart
	var points, firsts []eval.Result
	for _, curve := range c.Curves {
		firsts = append(firsts, eval.Result{Label: curve.Label})
		for _, point := range curve.Points {
			if point.Status == model.OK {
				points = append(points, point.Result)
			}
		}
	}
	if len(points) == 0 || len(c.Curves) > mostCurves {
		return input.Errorf("a figure needs a point that is ok, and at most %d curves; this sweep has %d and %d", mostCurves, len(points), len(c.Curves))
	}
	names := []string{"latency_ns", "energy_pj_per_bit"}
	if _, ends := points[0].Metrics["runtime_ns"]; ends {
		names = []string{"runtime_ns", "system_energy_j"}
	} else if _, timed := points[0].Metrics["latency_ns"]; !timed {
		names[0] = "accepted_gbps"
	} else if c.Over == dse.LoadPath {
		names = names[:1]
	}
	var panels []*plot.Plot
	for _, name := range names {
		panels = append(panels, curvesPanel(c, eval.Describe(name), scaleAmong(eval.Describe(name), points)))
	}
	_, own := distinctions(firsts)
	var legend []legendEntry
	for i, curve := range c.Curves {
		legend = append(legend, legendEntry{unglued(own[i]), markOf(i)})
		if curve.Baseline {
			legend[i].name = "baseline: " + legend[i].name
		}
	}
	return writeFigure(w, format, panels, legend)
}

func curvesPanel(c *dse.Curves, up eval.Metric, s scale) *plot.Plot {
	p := newPanel(c.Over, s.heading(up))
	var values []string
	for _, curve := range c.Curves {
		for _, point := range curve.Points {
			if !slices.Contains(values, point.Value) {
				values = append(values, point.Value)
			}
		}
	}
	// Values that are quantities stand at their size, unless words are among them or they span several decades.
	sizes := make([]float64, len(values))
	proportional := true
	for i, value := range values {
		q, err := formula.ParseQuantity(value)
		sizes[i] = q.Value
		proportional = proportional && err == nil
	}
	rising := slices.Sorted(slices.Values(sizes))
	for i := 1; i < len(rising); i++ {
		proportional = proportional && rising[i]-rising[i-1] > (rising[len(rising)-1]-rising[0])/12
	}
	var ticks plot.ConstantTicks
	for i, value := range values {
		if !proportional {
			sizes[i] = float64(i)
		}
		ticks = append(ticks, plot.Tick{Value: sizes[i], Label: Plain(value)})
	}
	if c.Over == dse.LoadPath {
		p.X.Label.Text = "offered load (fraction of the link)"
	} else {
		p.X.Tick.Marker = thinned(ticks)
	}
	for i, curve := range c.Curves {
		var line samples
		for _, point := range curve.Points {
			x := sizes[slices.Index(values, point.Value)]
			if c.Over == dse.LoadPath {
				x = point.Metrics["offered_load"]
			}
			if y, dy, ok := s.measure(point.Result, up.Name); ok && point.Status == model.OK {
				line.add(x, y, 0, dy)
			}
		}
		addCurve(p, line, markOf(i), curve)
	}
	frame(&p.Y)
	return p
}

// thinned leaves as many labels as fit.
func thinned(ticks plot.ConstantTicks) plot.ConstantTicks {
	const most = 8
	for i := range ticks {
		if i%((len(ticks)+most-1)/most) != 0 {
			ticks[i].Label = ""
		}
	}
	return ticks
}

func addCurve(p *plot.Plot, line samples, mark draw.GlyphStyle, curve dse.Curve) {
	if len(line.XYs) == 0 {
		return
	}
	style := draw.LineStyle{Color: mark.Color, Width: 0.8}
	if curve.Baseline {
		style.Width = 2
	}
	p.Add(&plotter.Line{XYs: slices.SortedFunc(slices.Values(line.XYs), func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) }), LineStyle: style})
	line.plot(p, mark, true)
	if curve.SaturationLoad > 0 {
		p.X.Min = 0
		p.X.Max = max(p.X.Max, 1.03*curve.SaturationLoad)
		p.Add(upright{curve.SaturationLoad, draw.LineStyle{Color: mark.Color, Width: 0.5, Dashes: []vg.Length{2, 2}}})
	}
}

// upright is a line across the whole height of a panel.
type upright struct {
	x     float64
	style draw.LineStyle
}

func (u upright) Plot(c draw.Canvas, p *plot.Plot) {
	across, _ := p.Transforms(&c)
	c.StrokeLine2(u.style, across(u.x), c.Min.Y, across(u.x), c.Max.Y)
}
