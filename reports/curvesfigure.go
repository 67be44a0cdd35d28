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
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
)

// CurvesFigure draws a sweep, in a format that FigureFormat gave. A dashed line marks where a design saturates.
func CurvesFigure(w io.Writer, format string, c *dse.Curves) error {
	const mostCurves = 42 // as many as colours and shapes tell apart
	var points []eval.Result
	for _, curve := range c.Curves {
		for _, point := range curve.Points {
			if point.Status == model.OK {
				points = append(points, point.Result)
			}
		}
	}
	if len(points) == 0 || len(c.Curves) > mostCurves {
		return input.Errorf("a figure needs a point that is ok, and at most %d curves; this sweep has %d and %d",
			mostCurves, len(points), len(c.Curves))
	}
	var panels []*plot.Plot
	for _, name := range drawnMetrics(points[0], c.Over) {
		m := metric.Describe(name)
		panels = append(panels, curvesPanel(c, m, scaleAmong(m, points)))
	}
	return writeFigure(w, format, panels, curvesLegend(c.Curves))
}

// drawnMetrics returns the measures of speed and of energy that suit a sweep with such a point.
func drawnMetrics(point eval.Result, over string) []string {
	_, ends := point.Metrics[metric.Runtime]
	_, timed := point.Metrics[metric.Latency]
	switch {
	case ends:
		return []string{metric.Runtime, metric.SystemEnergy}
	case !timed:
		return []string{metric.AcceptedGbps, metric.EnergyPerBit}
	case over == dse.LoadPath:
		return []string{metric.Latency}
	}
	return []string{metric.Latency, metric.EnergyPerBit}
}

func curvesLegend(curves []dse.Curve) (legend []legendEntry) {
	_, own := distinctions(mapped(curves, func(c dse.Curve) string { return c.Label }))
	for i, curve := range curves {
		name := breakable(own[i])
		if curve.Baseline {
			name = "baseline: " + name
		}
		legend = append(legend, legendEntry{name: name, mark: markOf(i)})
	}
	return legend
}

func curvesPanel(c *dse.Curves, up metric.Metric, s scale) *plot.Plot {
	p := newPanel(c.Over, s.heading(up))
	var across func(dse.Point) float64
	if c.Over == dse.LoadPath {
		p.X.Label.Text = "offered load (fraction of the link)"
		across = func(point dse.Point) float64 { return point.Metrics[metric.OfferedLoad] }
	} else {
		values := sweptValues(c)
		ticks := ticksOf(values)
		p.X.Tick.Marker = thinned(ticks)
		across = func(point dse.Point) float64 { return ticks[slices.Index(values, point.Value)].Value }
	}
	for i, curve := range c.Curves {
		var line samples
		for _, point := range curve.Points {
			if y, dy, ok := s.measure(point.Result, up.Name); ok && point.Status == model.OK {
				line.add(across(point), y, 0, dy)
			}
		}
		addCurve(p, line, markOf(i), curve)
	}
	frame(&p.Y)
	return p
}

// ticksOf places values that are quantities at their size. It spaces them evenly if words are among them, or if they
// span several decades.
func ticksOf(values []string) (ticks plot.ConstantTicks) {
	sizes, proportional := sizesOf(values)
	for i, value := range values {
		tick := plot.Tick{Value: float64(i), Label: Plain(value)}
		if proportional {
			tick.Value = sizes[i]
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// sizesOf reads values as quantities. It fails if one is none, or if two lie too close to be labelled.
func sizesOf(values []string) (sizes []float64, ok bool) {
	const mostLabels = 12
	for _, value := range values {
		q, err := formula.ParseQuantity(value)
		if err != nil {
			return nil, false
		}
		sizes = append(sizes, q.Value)
	}
	rising := slices.Sorted(slices.Values(sizes))
	span := rising[len(rising)-1] - rising[0]
	for i := 1; i < len(rising); i++ {
		if rising[i]-rising[i-1] <= span/mostLabels {
			return nil, false
		}
	}
	return sizes, true
}

// thinned leaves as many labels as fit.
func thinned(ticks plot.ConstantTicks) plot.ConstantTicks {
	const most = 8
	every := (len(ticks) + most - 1) / most
	for i := range ticks {
		if i%every != 0 {
			ticks[i].Label = ""
		}
	}
	return ticks
}

func addCurve(p *plot.Plot, line samples, mark draw.GlyphStyle, curve dse.Curve) {
	if len(line.points) == 0 {
		return
	}
	style := draw.LineStyle{Color: mark.Color, Width: 0.8}
	if curve.Baseline {
		style.Width = 2
	}
	leftToRight := func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) }
	p.Add(&plotter.Line{XYs: slices.SortedFunc(slices.Values(line.points), leftToRight), LineStyle: style})
	line.plot(p, mark, true)
	if curve.SaturationLoad > 0 {
		p.X.Min = 0
		p.X.Max = max(p.X.Max, 1.03*curve.SaturationLoad)
		dashed := draw.LineStyle{Color: mark.Color, Width: 0.5, Dashes: []vg.Length{2, 2}}
		p.Add(upright{x: curve.SaturationLoad, style: dashed})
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
