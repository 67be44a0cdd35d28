package reports

import (
	"image/color"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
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

// writeFigure puts panels in rows, and the legend under them, where it hides no point.
func writeFigure(w io.Writer, format string, panels []*plot.Plot, entries []legendEntry) error {
	const mostAcross = 3
	across := min(len(panels), mostAcross)
	for len(panels)%across != 0 {
		panels = append(panels, nil)
	}
	rows := slices.Collect(slices.Chunk(panels, across))
	width := vg.Length(across) * panelWidth
	legend := newLegend(entries, width)
	canvas, err := draw.NewFormattedCanvas(width, vg.Length(len(rows))*panelHeight+legend.height, format)
	if err != nil {
		return err
	}
	sheet := draw.New(canvas)
	aboveLegend := draw.Crop(sheet, 0, 0, legend.height, 0)
	tiles := draw.Tiles{Rows: len(rows), Cols: across, PadX: 12, PadY: 12, PadTop: 4, PadLeft: 2, PadRight: 6}
	for r, row := range plot.Align(rows, tiles, aboveLegend) {
		for c, tile := range row {
			if panel := rows[r][c]; panel != nil {
				panel.Draw(tile)
			}
		}
	}
	legend.draw(sheet)
	_, err = canvas.WriteTo(w)
	return err
}

// legendEntry says what a mark stands for.
type legendEntry struct {
	name string
	mark draw.GlyphStyle
}

// legend is entries set in lines.
type legend struct {
	entries []legendEntry
	// places holds that of each entry's mark, measured from the legend's top left.
	places []vg.Point
	height vg.Length
}

var legendText = draw.TextStyle{
	Color:   color.Black,
	Font:    textFont,
	YAlign:  draw.YCenter,
	Handler: plot.DefaultTextHandler,
}

func newLegend(entries []legendEntry, width vg.Length) (l legend) {
	const lineHeight, markWidth = 12, 12
	at := vg.Point{X: markWidth, Y: lineHeight}
	for i, entry := range entries {
		entry.name = shortened(Plain(entry.name), width-2*markWidth)
		nameWidth := legendText.Width(entry.name)
		if i > 0 && at.X+markWidth+nameWidth > width {
			at = vg.Point{X: markWidth, Y: at.Y + lineHeight}
		}
		l.entries = append(l.entries, entry)
		l.places = append(l.places, at)
		at.X = at.X + 2*markWidth + nameWidth
	}
	l.height = at.Y + lineHeight
	return l
}

// shortened cuts the middle out of a name that is too wide, since both ends tell curves apart.
func shortened(name string, width vg.Length) string {
	const longest = 200
	runes := []rune(name)
	for keep := min(len(runes), longest) / 2; legendText.Width(name) > width; keep-- {
		name = string(runes[:keep]) + "…" + string(runes[len(runes)-keep:])
	}
	return name
}

// draw puts the legend at the foot of a sheet.
func (l legend) draw(sheet draw.Canvas) {
	for i, entry := range l.entries {
		point := vg.Point{X: l.places[i].X, Y: l.height - l.places[i].Y}
		sheet.DrawGlyph(entry.mark, point)
		sheet.FillText(legendText, point.Add(vg.Point{X: 8}), entry.name)
	}
}
