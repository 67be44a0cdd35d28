package matrix_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces/internal/matrix"
)

func TestEveryWayOfSavingGivesOneMatrix(t *testing.T) {
	want := testkit.Must(traffic.NewMatrix("m", []traffic.Entry{{Src: 0, Dst: 1, Bytes: 1500},
		{Src: 1, Dst: 3, Bytes: 2.5}, {Src: 3, Dst: 2, Bytes: 7}}))
	for name, text := range map[string]string{
		"list":        "src,dst,bytes\n0,1,1500\n1,3,2.5\n3,2,7\n",
		"other order": "Bytes\tTo\tFrom\r\n1500\t1\t0\r\n2.5\t3\t1\r\n7\t2\t3",
		"titled": "\ufeffTraffic of run 3;;\n;;\nSource;Destination;Size (B)\n0;1;1500\n\n1;3;2,5\n" +
			"3;2;7\n;;\n",
		"repeated pair":   "src,dst,bytes\n0,1,1000\n1,3,2.5\n3,2,7\n0,1,500\n",
		"thousands":       "src,dst,bytes\n0,1,\"1,500\"\n1,3,2.5\n3,2,7\n",
		"dense":           "0,1500,0,0\n0,0,0,2.5\n0,0,0,0\n0,0,7,0\n",
		"dense, labelled": ",0,1,2,3\n0,,1500,,\n1,,,,2.5\n2,,,,\n3,,,7,\n",
		"dense, spaces":   "# bytes\n0 1.5e3 0 0\n0  0 0 2.5\n0 0 0 0\n0 0 7 0\n",
	} {
		if got, err := matrix.Load(testkit.File(t, "m.csv", text)); err != nil || got.Digest() != want.Digest() {
			t.Errorf("%s: another matrix, or the error %v", name, err)
		}
	}
}

func TestADoubtfulFileIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"src,dst\n0,1\n":                    "m.csv:1: a list needs",
		"src,dst,bytes\n0,1,-4\n":           "m.csv:2: bytes",
		"src,dst,bytes\n0,1,4\n0.5,1,4\n":   "m.csv:3: src",
		"src;dst;bytes\n0;1;1,500\n":        "decimals or thousands",
		"0,1,5\n1,2,5\n2,0,5\n":             "3 by 3 table or a list",
		"0,1,1,1\n1,0,1,1\n":                "2 rows and 4 columns",
		"src,dst,bytes\n#REF!,1,4\n0,1,4\n": "m.csv:2: src",
		"hello\n":                           "no row of numbers",
	} {
		if _, err := matrix.Load(testkit.File(t, "m.csv", text)); !input.IsError(err) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
