package ibsim

import (
	"regexp"
	"strconv"
	"strings"
)

// Entry is a turn of an arbitration table.
type Entry struct{ VL, Weight int }

// QoS is what a port holds. Its tables leave out the entries without a weight. ibsim does not keep the high limit.
type QoS struct {
	Low, High []Entry
	SL2VL     []int
}

// SwitchQoS reads port 1 of the first node, which must be a switch.
func (f *Fabric) SwitchQoS() QoS { return f.qos("0") }

// AdapterQoS reads the adapter that is cabled to port 1 of the first node.
func (f *Fabric) AdapterQoS() QoS { return f.qos("0,1") }

func (f *Fabric) qos(route string) QoS {
	f.t.Helper()
	tables := f.rows(f.Run("smpquery", "-D", "vlarb", route, "1"), "VL|WEIGHT")
	mappings := f.rows(f.Run("smpquery", "-D", "sl2vl", route, "1"), "ports")
	if len(tables) != 4 || len(mappings) == 0 {
		f.t.Fatalf("smpquery shows the tables %v and the mappings %v", tables, mappings)
	}
	return QoS{Low: entries(tables[0], tables[1]), High: entries(tables[2], tables[3]), SL2VL: mappings[len(mappings)-1]}
}

// rows returns the numbers between bars, for each line whose start matches the label.
func (f *Fabric) rows(text, label string) (rows [][]int) {
	f.t.Helper()
	for _, match := range regexp.MustCompile(`(?m)^(?:`+label+`)[^|\n]*\|(.*)\|`).FindAllStringSubmatch(text, -1) {
		var row []int
		for cell := range strings.SplitSeq(match[1], "|") {
			n, err := strconv.ParseInt(strings.TrimSpace(cell), 0, 16)
			if err != nil {
				f.t.Fatalf("%v in\n%s", err, text)
			}
			row = append(row, int(n))
		}
		rows = append(rows, row)
	}
	return rows
}

func entries(vls, weights []int) (table []Entry) {
	for i, weight := range weights {
		if weight > 0 {
			table = append(table, Entry{VL: vls[i], Weight: weight})
		}
	}
	return table
}
