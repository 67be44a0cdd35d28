package fabricfile

import (
	"fmt"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// observeNumbers finds the decimal mark of the rows below a line.
func (r *edgeReader) observeNumbers(text string, above int) {
	if (r.separator == ',' || r.separator == ' ') && !strings.Contains(text, `"`) {
		return // such a file has no room for a decimal comma
	}
	for number, line := range lines(text) {
		cells, _, _ := r.cellsOf(line) // reading the row reports its faults
		for i, cell := range cells {
			isValue := r.columns == nil && i >= 2 || i < len(r.columns) && r.columns[i].property.isNumeric()
			if isValue && number > above {
				r.notation.Observe(cell)
			}
		}
	}
}

// applyCell applies a value that is written in the file's notation.
func (r *edgeReader) applyCell(a *attribute, c *cable, cell string) (err error) {
	if a.property.isNumeric() {
		if cell, err = r.notation.Plain(cell); err != nil {
			return err
		}
	}
	return a.apply(c, cell)
}

func (r *edgeReader) applyColumns(c *cable, cells []string) error {
	for i, cell := range cells {
		if cell == "" {
			continue
		}
		if i >= len(r.columns) {
			return fmt.Errorf("%s stands beyond the %d columns of the header", input.Quote(cell), len(r.columns))
		}
		if err := r.applyCell(r.columns[i], c, cell); err != nil {
			return err
		}
	}
	return nil
}

// applyQuantities reads values that only their units tell apart.
func (r *edgeReader) applyQuantities(c *cable, cells []string) error {
	for i := 0; i < len(cells); i++ {
		cell, err := r.notation.Plain(cells[i])
		if err != nil {
			return err
		}
		if cell == "" {
			continue
		}
		_, suffix, err := unit.Split(cell)
		if err == nil && suffix == "" && i+1 < len(cells) && digitsOf(cells[i+1]) == "" { // "400 Gbps"
			i++
			cell += cells[i]
			suffix = cells[i]
		}
		if err != nil || suffix == "" {
			return fmt.Errorf("read as a list of edges, %s after the two nodes is no rate or latency with its unit; "+
				`write 400Gbps or 50ns, or start with a header such as "source target rate_gbps latency_ns weight". `+
				"If the file is something else, such as a list of each node's neighbours (adjlist), "+
				"set topology.format; %s", input.Quote(cell), formatsRead())
		}
		name := "latency"
		if strings.ContainsAny(suffix, "bB") {
			name = "rate"
		}
		if err := r.attributes.named(name).apply(c, cell); err != nil {
			return err
		}
	}
	return nil
}

var dictionaryEntry = input.Pattern(`['"]([^'"]+)['"]\s*:\s*(?:'([^']*)'|"([^"]*)"|(?:np\.\w+\()?([^,(){}\s]+))`)

// parseDictionary returns the matches of dictionaryEntry: a key, and its value in one of three forms.
func parseDictionary(data string) ([][]string, error) {
	return dictionaryEntry().FindAllStringSubmatch(data, -1), nil
}

// applyDictionary reads what NetworkX writes after an edge: {'rate_gbps': 400}.
func (r *edgeReader) applyDictionary(c *cable, data string) error {
	entries, _ := r.dictionaries.of(data)
	for _, entry := range entries {
		if err := r.attributes.named(entry[1]).apply(c, entry[2]+entry[3]+entry[4]); err != nil {
			return err
		}
	}
	return nil
}
