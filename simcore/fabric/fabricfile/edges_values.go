package fabricfile

import (
	"fmt"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// decimalComma matches a number whose comma cannot mark thousands.
var decimalComma = input.Pattern(`^((0|\d{4,}),\d+|\d+,(\d{1,2}|\d{4,}))([^\d.,][^.,]*)?$`)

func (r *edgeReader) applyColumns(c *cable, cells []string) error {
	for i, cell := range cells {
		var err error
		mayHaveDecimalComma := r.separator == ';' && i < len(r.columns) && r.columns[i].property.isOfLink()
		switch {
		case cell == "":
		case i >= len(r.columns):
			err = fmt.Errorf("%s stands beyond the %d columns of the header", input.Quote(cell), len(r.columns))
		case mayHaveDecimalComma && decimalComma().MatchString(cell):
			err = r.columns[i].apply(c, strings.Replace(cell, ",", ".", 1))
		case mayHaveDecimalComma && strings.Contains(cell, ","):
			err = fmt.Errorf("the comma in %s could mark decimals or thousands; "+
				"write a decimal point, and nothing between thousands", input.Quote(cell))
		default:
			err = r.columns[i].apply(c, cell)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// applyQuantities reads values that only their units tell apart.
func (r *edgeReader) applyQuantities(c *cable, cells []string) error {
	for i := 0; i < len(cells); i++ {
		cell := cells[i]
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
				`write 400Gbps or 50ns, or start with a header such as "source target rate_gbps latency_ns weight"`,
				input.Quote(cell))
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
