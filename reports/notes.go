package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
)

// footnotes gathers the notes of the rows of a table, each once, with the rows that it is about.
type footnotes struct {
	texts []string
	rows  map[string][]string
	seen  map[[2]string]bool
}

func (f *footnotes) add(row string, notes []string) {
	for _, note := range notes {
		if f.rows == nil {
			f.rows = map[string][]string{}
			f.seen = map[[2]string]bool{}
		}
		if f.rows[note] == nil {
			f.texts = append(f.texts, note)
		}
		if pair := [2]string{row, note}; !f.seen[pair] {
			f.seen[pair] = true
			f.rows[note] = append(f.rows[note], row)
		}
	}
}

func (f *footnotes) list(noun string) []string {
	return mapped(f.texts, func(note string) string { return noun + " " + runs(f.rows[note]) + ": " + note })
}

// runs writes three or more whole numbers in a row as "3-7".
func runs(rows []string) string {
	var parts []string
	for start, end := 0, 0; start < len(rows); start = end {
		first, err := strconv.Atoi(rows[start])
		for end = start + 1; err == nil && end < len(rows) && rows[end] == strconv.Itoa(first+end-start); {
			end++
		}
		if end-start > 2 {
			parts = append(parts, rows[start]+"-"+rows[end-1])
		} else {
			parts = append(parts, rows[start:end]...)
		}
	}
	return strings.Join(parts, ", ")
}

func asNote(text string) string { return "Note: " + text }

// once returns each note one time: bare if it is about all of so many rows, and otherwise with the words for its own.
func (f *footnotes) once(rows int, which func(rows []string) string) []string {
	return mapped(f.texts, func(note string) string {
		if len(f.rows[note]) == rows {
			return asNote(note)
		}
		return fmt.Sprintf("Note on %s: %s", which(f.rows[note]), note)
	})
}

// rankingNotes returns the notes on the designs that are shown, and then those on the ranking as a whole.
func rankingNotes(r *dse.Ranking, shown []eval.Result) []string {
	const mostRuns = 12
	var notes footnotes
	for _, d := range shown {
		own := slices.DeleteFunc(slices.Clone(d.Notes), func(note string) bool { return slices.Contains(r.Notes, note) })
		notes.add(cmp.Or(positive(d.Rank), "the baseline"), own)
	}
	lines := notes.once(len(shown), func(rows []string) string {
		switch named := runs(rows); {
		case rows[0] == "the baseline":
			return named
		case strings.Count(named, ",") >= mostRuns:
			return fmt.Sprintf("rank %s and %d others", rows[0], len(rows)-1)
		default:
			return "rank " + named
		}
	})
	for _, note := range mapped(r.Notes, asNote) {
		if !slices.Contains(lines, note) {
			lines = append(lines, note)
		}
	}
	return lines
}

// sweepNotes returns the notes on all points of a sweep. Each names its curves, and the values at which it holds.
func sweepNotes(curves *dse.Curves) []string {
	var byCurve, byValue footnotes
	var values []string
	for _, curve := range curves.Curves {
		for _, point := range curve.Points {
			byCurve.add(curve.Label, point.Notes)
			byValue.add(point.Value, point.Notes)
			if !slices.Contains(values, point.Value) {
				values = append(values, point.Value)
			}
		}
	}
	return mapped(byCurve.texts, func(note string) string {
		lead := "Note"
		if labels := byCurve.rows[note]; len(labels) < len(curves.Curves) {
			lead += " on " + listed(labels)
		}
		if at := byValue.rows[note]; len(at) < len(values) {
			lead += " at " + strings.Join(at, ", ")
		}
		return lead + ": " + note
	})
}
