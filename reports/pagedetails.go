package reports

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

const detailsPerChunk = 200

// section is one part of a design's view on the web page.
type section struct {
	Title  string     `json:"title"`
	Text   []string   `json:"text,omitempty"`
	Header []string   `json:"header,omitempty"`
	Rows   [][]string `json:"rows,omitempty"`
	Bars   []bar      `json:"bars,omitempty"`
	Code   string     `json:"code,omitempty"`
}

// bar is one share of a whole.
type bar struct {
	Name   string  `json:"name"`
	Amount float64 `json:"amount"`
}

// chunk holds the views of some designs, and the drawings that they share.
type chunk struct {
	// Sections holds the view of each design, and Drawn the index of its sketch.
	Sections [][]section     `json:"sections"`
	Drawn    []int           `json:"drawn"`
	Sketches []*model.Sketch `json:"sketches"`
}

func tabled(title string, g grid, bars ...bar) section {
	g = g.withoutEmptyColumns().dashed()
	return section{Title: title, Header: g.header, Rows: g.rows, Bars: bars}
}

// addBar adds an amount to the bar of a name, which it makes if there is none.
func addBar(bars []bar, name string, amount float64) []bar {
	if i := slices.IndexFunc(bars, func(b bar) bool { return b.Name == name }); i >= 0 {
		bars[i].Amount += amount
		return bars
	}
	return append(bars, bar{Name: name, Amount: amount})
}

// sectionsOf returns a design's view, without the sections that would be empty.
func sectionsOf(r eval.Result) []section {
	var prices []bar
	for _, part := range r.Parts {
		prices = addBar(prices, part.Part, part.USD)
	}
	sections := []section{
		{Title: "Throughput", Text: bottlenecks(r)},
		{Title: "Notes", Text: r.Notes},
		checkSection(r),
		{Title: "Collectives, picked by auto", Text: r.Collectives},
		tabled("Classes and jobs", outcomeTable(r)),
		tabled("Parts and cost", partsTable(r), prices...),
		tabled("Hosts", hostsTable(r)),
	}
	for _, s := range scenariosOf(r) {
		var energy []bar
		for _, draw := range s.Energy {
			energy = addBar(energy, draw.Part, draw.Watts)
		}
		sections = append(sections, tabled("Energy", energyTable(s), energy...))
	}
	sections = append(sections, tabled("Busiest links", linkTable(r.Busiest, rounded)))
	sections = append(sections, section{Title: "Arbitration table, in credits of 64 B", Code: arbitrationTable(r)})
	if r.Design != nil {
		sections = append(sections, section{Title: "Study file", Code: r.Design.Text()})
	}
	sections = append(sections, tabled("All metrics", metricTable(r)))
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.Text)+len(s.Rows)+len(s.Code) == 0 })
}

// compressedDetails keeps the page small, and lets it unpack only the chunk of the design that is clicked.
func compressedDetails(designs []eval.Result) ([][]byte, error) {
	batches := slices.Collect(slices.Chunk(designs, detailsPerChunk))
	chunks := make([][]byte, len(batches))
	var group errgroup.Group
	for i, batch := range batches {
		group.Go(func() (err error) {
			chunks[i], err = newChunk(batch).compressed()
			return err
		})
	}
	return chunks, group.Wait()
}

func newChunk(designs []eval.Result) (c chunk) {
	for _, d := range designs {
		if !slices.Contains(c.Sketches, d.Sketch) {
			c.Sketches = append(c.Sketches, d.Sketch)
		}
		c.Sections = append(c.Sections, sectionsOf(d))
		c.Drawn = append(c.Drawn, slices.Index(c.Sketches, d.Sketch))
	}
	return c
}

func (c chunk) compressed() ([]byte, error) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zip).Encode(c), zip.Close())
	return packed.Bytes(), err
}
