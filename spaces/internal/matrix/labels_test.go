package matrix_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces/internal/matrix"
)

// labelled holds ways to say that rank 0 sends 9000 to rank 1, that sends 900 to rank 3, and that 7 to rank 0.
var labelled = map[string]string{
	"rows in another order":     ",r0,r1,r2,r3\nr3,7,0,0,0\nr0,0,9000,0,0\nr1,0,0,0,900\nr2,0,0,0,0\n",
	"columns in another order":  "src\\dst,3,1,0,2\n0,0,9000,0,0\n1,900,0,0,0\n2,0,0,0,0\n3,0,0,7,0\n",
	"names in the text's order": ",Rank 3,Rank 0,Rank 1\nrank_1,900,0,0\nrank_0,0,0,9000\nrank_3,0,7,0\n",
	"a gap":                     ",0,1,3\n0,0,9000,0\n1,0,0,900\n3,7,0,0\n",
	"a gap and blanks":          "Run 5\n,r0,r1,r3\nr0,,9000,\nr1,-,,900\nr3,7,,\n",
	"numbers and blanks":        ",0,1,3\n0,,9000,\n1,,,900\n3,7,,\n",
	"more columns than rows":    "src,0,1,2,3\n0,0,9000,0,0\n1,0,0,0,900\n3,7,0,0,0\n",
	"counting from 1":           ",1,2,3,4\n1,0,9000,0,0\n2,0,0,0,900\n3,0,0,0,0\n4,7,0,0,0\n",
	"hosts":                     ",cn14,cn11,cn12,cn13\ncn11,0,0,9000,0\ncn12,900,0,0,0\ncn14,0,7,0,0\n",
	"free names":                ",web,db,log,cache\nCache,7,0,0,0\nweb,0,9000,0,0\ndb,0,0,0,900\n",
	"totals":                    ",r0,r1,r3,Total\nr0,0,9000,0,9000\nr1,0,0,900,900\nr3,7,0,0,7\nTotal,7,9000,900,9907\n",
	"totals first":              ",Sum,r0,r1,r3\nSum,9907,7,9000,900\nr0,9000,0,9000,0\nr1,900,0,0,900\nr3,7,7,0,0\n",
	"a pivot table": "Sum of bytes,Column Labels,,,\nRow Labels,0,1,3,Grand Total\n0,,9000,,9000\n1,,,900,900\n" +
		"3,7,,,7\nGrand Total,7,9000,900,9907\n",
	"totals in another language": ";0;1;3;Yhteensä\n0;0;9000;0;9000\n1;0;0;900;900\n3;7;0;0;7\n" +
		"Yhteensä;7;9000;900;9907\n",
	"totals without labels":   "0,9000,0,0,9000\n0,0,0,900,900\n0,0,0,0,0\n7,0,0,0,7\n7,9000,0,900,9907\n",
	"a column of totals":      "0,9000,0,0,9000\n0,0,0,900,900\n0,0,0,0,0\n7,0,0,0,7\n",
	"transposed":              "dst\\src,r0,r1,r3\nr0,0,0,7\nr1,9000,0,0\nr3,0,900,0\n",
	"no corner":               "  r0 r1 r3\nr1 0 0 900\nr0 0 9000 0\nr3 7 0 0\n",
	"numbers and no corner":   "  0 1 3\n1 0 0 900\n0 0 9000 0\n3 7 0 0\n",
	"labels above only":       "r0,r1,r3\n0,9000,0\n0,0,900\n7,0,0\n",
	"numbers above only":      "0,1,2,3\n0,9000,0,0\n0,0,0,900\n0,0,0,0\n7,0,0,0\n",
	"labels at the left":      "r0,0,9000,0\nr1,0,0,900\nr3,7,0,0\n",
	"an empty diagonal":       ",9000,0,0\n0,,0,900\n0,0,,0\n7,0,0,\n",
	"points in thousands":     "src;dst;bytes\n0;1;9.000\n1;3;900\n3;0;7\n",
	"commas in thousands":     "src\tdst\tbytes\n0\t1\t9,000\n1\t3\t900\n3\t0\t7\n",
	"spaces in thousands":     "src;dst;bytes\n0;1;9 000\n1;3;900\n3;0;7\n",
	"three decimals":          "src;dst;bytes\n0;1;9000.000\n1;3;900.000\n3;0;7.000\n",
	"points in a table":       ";0;1;3\n0;0;9.000;0\n1;0;0;900\n3;7;0;0\n",
	"a list with totals":      "src,dst,bytes\nr0,r1,9000\nr0 Total,,9000\n1,3,900\nsrc,dst,bytes\n3,0,7\nTotal,,9907\n",
	"a total without a label": "src,dst,bytes\n0,1,9000\n1,3,900\n3,0,7\n,,9907\n",
	"htsim": "Nodes 4\nConnections 4\nTriggers 1\n0->1 id 1 start 0 size 4000 send_done_trigger 1\n" +
		"0->1 id 2 trigger 1 size 5000\n1->3 start 9 size 900\n3->0 size 7 start 0\ntrigger id 1 oneshot\n",
}

func TestLabelsMeanWhatTheySay(t *testing.T) {
	want := testkit.Must(traffic.NewMatrix("m", []traffic.Entry{
		{Src: 0, Dst: 1, Bytes: 9000}, {Src: 1, Dst: 3, Bytes: 900}, {Src: 3, Dst: 0, Bytes: 7},
	}))
	for name, text := range labelled {
		if got, err := matrix.Load(testkit.File(t, "m.csv", text)); err != nil || got.Digest() != want.Digest() {
			t.Errorf("%s: another matrix, or the error %v", name, err)
		}
	}
}

func TestDoubtfulLabelsAndNumbersAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		",r0,r1\nr0,0,1\nR0,1,0\n":                    `m.csv:3: the rows "r0" and "R0" are of the same rank`,
		",r0,r1,Mean\nr0,0,4,2\nr1,6,0,3\n":           `"Mean" is not a rank`,
		",web,db\nx,0,1\ny,1,0\n":                     "no column has the label of the row",
		"r1,0,1,1\nr0,1,0,1\nr2,1,1,0\n":              "the labels are out of order",
		"dst,r0,r1\nr0,0,1\nr1,2,0\n":                 "could head the rows or the columns",
		",5,7\n5,,2\n7,2,\n":                          "could be the ranks of the columns",
		"src,dst,bytes\n0,1,9.000\n0,2,900\n":         `m.csv:2: bytes: the point in "9.000"`,
		"src;dst;bytes\n0;1;9.125\n0;2;900\n":         "decimals or thousands",
		"NaN,15,20,3\n25,0,7,0\n0,1,0,12\n4,4,4,0\n":  `m.csv:1: column 1: "NaN" is not a number`,
		",15,20,3\n25,0,7,0\n0,1,0,12\n4,4,4,0\n":     "could be the ranks of the columns",
		",,1,2\n0,0,7,0\n1,1,0,12\n2,4,4,0\n":         "could be the ranks of the columns",
		"0,0,1,2\n0,0,5,0\n1,0,0,7\n2,9,0,0\n":        "could be ranks or values",
		"src,dst,size,count\n0,1,8,100\n":             "one message or of all",
		"Nodes 2\nConnections 2\n0->1 size 5\n":       "announces 2 connections, and has 1",
		"Nodes 2\nConnections 1\n0->2 size 5\n":       "m.csv:3: there is no node 2",
		"Nodes 2\nConnections 1\n0->1 start 0 size\n": "m.csv:3: \"0->1 start 0 size\" is not a flow",
	} {
		_, err := matrix.Load(testkit.File(t, "m.csv", text))
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
