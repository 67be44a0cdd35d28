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
	// texts holds the notes in the order in which they came, and rows those of each note.
	texts []string
	rows  map[string][]string
	// seen holds the pairs of a row and a note.
	seen map[[2]string]bool
}

func (f *footnotes) add(row string, notes []string) {
	if f.rows == nil {
		f.rows = map[string][]string{}
		f.seen = map[[2]string]bool{}
	}
	for _, note := range notes {
		if f.rows[note] == nil {
			f.texts = append(f.texts, note)
		}
		if pair := [2]string{row, note}; !f.seen[pair] {
			f.seen[pair] = true
			f.rows[note] = append(f.rows[note], row)
		}
	}
}

// list writes each note after a noun and its rows, as "At 1, 2: note".
func (f *footnotes) list(noun string) []string {
	return mapped(f.texts, func(note string) string { return noun + " " + runs(f.rows[note]) + ": " + note })
}

// runs writes three or more whole numbers in a row as "3-7".
func runs(rows []string) string {
	var parts []string
	for len(rows) > 0 {
		length := runLength(rows)
		if length > 2 {
			parts = append(parts, rows[0]+"-"+rows[length-1])
		} else {
			parts = append(parts, rows[:length]...)
		}
		rows = rows[length:]
	}
	return strings.Join(parts, ", ")
}

// runLength returns how many rows count up by one from the first, which is at least that one.
func runLength(rows []string) int {
	first, err := strconv.Atoi(rows[0])
	length := 1
	for err == nil && length < len(rows) && rows[length] == strconv.Itoa(first+length) {
		length++
	}
	return length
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
	const mostRuns, rankless = 12, "the baseline"
	var notes footnotes
	for _, d := range shown {
		own := slices.DeleteFunc(slices.Clone(d.Notes), func(note string) bool { return slices.Contains(r.Notes, note) })
		notes.add(cmp.Or(positive(d.Rank), rankless), own)
	}
	lines := notes.once(len(shown), func(rows []string) string {
		named := runs(rows)
		switch {
		case rows[0] == rankless:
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
	values := sweptValues(curves)
	for _, curve := range curves.Curves {
		for _, point := range curve.Points {
			byCurve.add(curve.Label, point.Notes)
			byValue.add(point.Value, point.Notes)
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
