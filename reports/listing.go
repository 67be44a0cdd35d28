package reports

import (
	"bytes"
	"encoding/json"
	"io"
)

// Listing is a table of text, such as the families or the metrics.
type Listing struct {
	Name   string
	Header []string
	Rows   [][]string
}

// MarshalJSON writes a list with an object for each row, without its empty cells.
func (l Listing) MarshalJSON() ([]byte, error) {
	objects := make([]map[string]string, len(l.Rows))
	for i, row := range l.Rows {
		objects[i] = map[string]string{}
		for column, cell := range row {
			if cell != "" {
				objects[i][l.Header[column]] = cell
			}
		}
	}
	return json.Marshal(objects)
}

// Listings writes tables of text. JSON holds each under its name, and CSV parts them with an empty line.
func Listings(w io.Writer, listings []Listing, o Options) error {
	if o.Format == CSV {
		tables := make([][]byte, len(listings))
		for i, l := range listings {
			var table bytes.Buffer
			if err := writeCSV(&table, grid{l.Header, l.Rows}); err != nil {
				return err
			}
			tables[i] = table.Bytes()
		}
		_, err := w.Write(bytes.Join(tables, []byte("\n")))
		return err
	}
	byName := map[string]Listing{}
	for _, l := range listings {
		byName[l.Name] = l
	}
	return write(w, o.Format, byName, nil, func(p *page) {
		p.sparse = true
		for _, l := range listings {
			if len(listings) > 1 {
				p.paragraph(l.Name + ":")
			}
			p.table(grid{l.Header, l.Rows})
		}
	})
}
