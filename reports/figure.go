package reports

import (
	"image/color"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/netdse/netdse/internal/input"
)

// FigureFormat returns "svg", "pdf" or "png" for the name of a figure's file. An error is bad input.
func FigureFormat(path string) (string, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	if !slices.Contains([]string{"svg", "pdf", "png"}, format) {
		return "", input.Place{Source: path}.Errorf("a figure's name ends in .svg, .pdf or .png")
	}
	return format, nil
}

// A panel fits one column of a two-column paper.
const panelWidth, panelHeight, textSize = 3.4 * vg.Inch, 2.6 * vg.Inch, 8

var (
	// The palette of Okabe and Ito, as on the web page. Shapes repeat it for print in grey.
	palette = []color.RGBA{
		{0x00, 0x72, 0xb2, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
		{0x56, 0xb4, 0xe9, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0xb8, 0xa8, 0x00, 0xff},
	}
	glyphs = []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{}, draw.PlusGlyph{}, draw.SquareGlyph{}}

	dominatedMark = draw.GlyphStyle{Color: color.Gray{0xc0}, Radius: 1.4, Shape: draw.CircleGlyph{}}
	leaderMark    = draw.GlyphStyle{Color: color.Black, Radius: 5, Shape: draw.SquareGlyph{}}
	baselineMark  = draw.GlyphStyle{Color: color.Black, Radius: 5, Shape: draw.RingGlyph{}}
)

func markOf(series int) draw.GlyphStyle {
	return draw.GlyphStyle{Color: palette[series%len(palette)], Radius: 2.4, Shape: glyphs[series%len(glyphs)]}
}

func textStyle() draw.TextStyle {
	return draw.TextStyle{Color: color.Black, Font: font.From(font.Font{Typeface: "Liberation", Variant: "Sans"}, textSize), Handler: plot.DefaultTextHandler}
}

func newPanel(across, up string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = Plain(across), Plain(up)
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Label.TextStyle.Font, a.Tick.Label.Font, a.Tick.Length, a.Tick.Marker = textStyle().Font, textStyle().Font, 4, roundTicks{}
		a.Label.Padding = 4
	}
	return p
}

// frame leaves a margin around the data, and makes an axis logarithmic if a few far points would squeeze the rest.
func frame(a *plot.Axis) {
	const margin, widest = 0.04, 20
	if a.Min > 0 && a.Max > widest*a.Min {
		a.Scale = plot.LogScale{}
		a.Tick.Marker = plot.LogTicks{Prec: -1}
		room := math.Pow(a.Max/a.Min, margin)
		a.Min /= room
		a.Max *= room
	} else if a.Min <= a.Max {
		room := margin * max(a.Max-a.Min, 1e-3*math.Abs(a.Max), 1e-9)
		a.Min -= room
		a.Max += room
	}
}

// roundTicks labels multiples of 1, 2 or 5, where the library's own may choose such as 470, 1170 and 1870.
type roundTicks struct{}

func (roundTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	const most = 6
	decade := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	steps := []float64{decade, 2 * decade, 5 * decade, 10 * decade}
	step := steps[max(0, slices.IndexFunc(steps, func(step float64) bool { return (high-low)/step <= most }))]
	for n := math.Ceil(low / step); n*step <= high && len(ticks) <= most; n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: fixed(n*step+0, max(0, -int(math.Floor(math.Log10(step)+1e-9))))})
	}
	return ticks
}

// samples is points with their 95% intervals.
type samples struct {
	plotter.XYs
	plotter.XErrors
	plotter.YErrors
}

func (s *samples) add(x, y, dx, dy float64) {
	type halfWidths = struct{ Low, High float64 }
	s.XYs = append(s.XYs, plotter.XY{X: x, Y: y})
	s.XErrors = append(s.XErrors, halfWidths{dx, dx})
	s.YErrors = append(s.YErrors, halfWidths{dy, dy})
}

func (s samples) plot(p *plot.Plot, mark draw.GlyphStyle, intervals bool) {
	if len(s.XYs) == 0 {
		return
	}
	if intervals {
		line := draw.LineStyle{Color: mark.Color, Width: 0.5}
		p.Add(&plotter.XErrorBars{XYs: s.XYs, XErrors: s.XErrors, LineStyle: line}, &plotter.YErrorBars{XYs: s.XYs, YErrors: s.YErrors, LineStyle: line})
	}
	p.Add(&plotter.Scatter{XYs: s.XYs, GlyphStyle: mark})
}

type legendEntry struct {
	name string
	mark draw.GlyphStyle
}

// writeFigure puts panels in rows, and the legend under them, where it hides no point.
func writeFigure(w io.Writer, format string, panels []*plot.Plot, legend []legendEntry) error {
	const mostAcross, lineHeight, longestName, markWidth = 3, 12, 200, 12
	across := min(len(panels), mostAcross)
	rows := slices.Collect(slices.Chunk(panels, across))
	last := &rows[len(rows)-1]
	*last = append(*last, make([]*plot.Plot, across-len(*last))...)
	width := vg.Length(across) * panelWidth
	style := textStyle()
	style.YAlign = draw.YCenter
	places := make([]vg.Point, len(legend))
	at := vg.Point{X: markWidth, Y: lineHeight}
	for i := range legend {
		name := &legend[i].name
		runes := []rune(Plain(*name))
		*name = string(runes)
		for keep := min(len(runes), longestName) / 2; style.Width(*name) > width-2*markWidth; keep-- { // both ends tell curves apart
			*name = string(runes[:keep]) + "…" + string(runes[len(runes)-keep:])
		}
		if at.X+markWidth+style.Width(*name) > width && i > 0 {
			at = vg.Point{X: markWidth, Y: at.Y + lineHeight}
		}
		places[i], at.X = at, at.X+2*markWidth+style.Width(*name)
	}
	below := at.Y + lineHeight
	canvas, err := draw.NewFormattedCanvas(width, vg.Length(len(rows))*panelHeight+below, format)
	if err != nil {
		return err
	}
	whole := draw.New(canvas)
	tiles := draw.Tiles{Rows: len(rows), Cols: across, PadX: 12, PadY: 12, PadTop: 4, PadLeft: 2, PadRight: 6}
	for r, row := range plot.Align(rows, tiles, draw.Crop(whole, 0, 0, below, 0)) {
		for c, tile := range row {
			if rows[r][c] != nil {
				rows[r][c].Draw(tile)
			}
		}
	}
	for i, entry := range legend {
		point := vg.Point{X: places[i].X, Y: below - places[i].Y}
		whole.DrawGlyph(entry.mark, point)
		whole.FillText(style, point.Add(vg.Point{X: 8}), entry.name)
	}
	_, err = canvas.WriteTo(w)
	return err
}
