package reports

import (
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

func (l Listing) grid() grid { return grid{header: l.Header, rows: l.Rows} }

// Listings writes tables of text. JSON holds each under its name, and CSV parts them with an empty line.
func Listings(w io.Writer, listings []Listing, o Options) error {
	switch o.Format {
	case CSV:
		return listingsCSV(w, listings)
	case JSON:
		byName := map[string]Listing{}
		for _, l := range listings {
			byName[l.Name] = l
		}
		return writeJSON(w, byName)
	default:
		return writeText(w, o.Format, func(d *document) {
			d.sparse = true
			for _, l := range listings {
				if len(listings) > 1 {
					d.paragraph(l.Name + ":")
				}
				d.table(l.grid())
			}
		})
	}
}

func listingsCSV(w io.Writer, listings []Listing) error {
	for i, l := range listings {
		if i > 0 {
			if _, err := io.WriteString(w, "\n"); err != nil {
				return err
			}
		}
		if err := writeCSV(w, l.grid()); err != nil {
			return err
		}
	}
	return nil
}
