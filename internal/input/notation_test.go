package input_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
)

func TestATablesOtherNumbersTellItsDecimalMark(t *testing.T) {
	for _, c := range []struct {
		separator    rune
		cells, plain string
	}{
		{separator: ';', cells: "1.250|10,5", plain: "1250|10.5"},
		{separator: ';', cells: "1,250 ns|0,5ns", plain: "1.250 ns|0.5ns"},
		{separator: ';', cells: "1.250|1,250|0.125", plain: "1.250|1250|0.125"},
		{separator: ';', cells: "1.250|1.000.000|1.024,5", plain: "1250|1000000|1024.5"},
		{separator: ';', cells: "1,250E+03|1 250|2'000", plain: "1.250E+03|1250|2000"},
		{separator: ',', cells: "1.250|1,250", plain: "1.250|1250"},
		{separator: ';', cells: "1.250|7", plain: "?|7"},
		{separator: '\t', cells: "1,250|0.5|0,5", plain: "?|0.5|0.5"},
	} {
		n := input.Notation{Separator: c.separator}
		cells := strings.Split(c.cells, "|")
		for _, cell := range cells {
			n.Observe(cell)
		}
		for i, cell := range cells {
			plain, err := n.Plain(cell)
			if err != nil {
				plain = "?"
			}
			cells[i] = plain
		}
		if got := strings.Join(cells, "|"); got != c.plain {
			t.Errorf("%s gives %s, want %s", c.cells, got, c.plain)
		}
	}
}
