package opensm_test

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/ibsim"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

const oneAdapter = "Switch 2 \"s\"\n[1] \"a\"[1]\n\nHca 1 \"a\"\n[1] \"s\"[1]\n"

const fourLanes = `qos_high_limit 0
qos_vlarb_high 0:0
qos_vlarb_low 0:16,1:32,2:64,3:128
qos_sl2vl 0,1,2,3,0,1,2,3,0,1,2,3,0,1,2,3
`

// qosOf returns the qos section of a study that has an import added to it.
func qosOf(options string) *model.QoS {
	text := "topology: {family: xgft, m: [2]}\nobjectives: [cost]\n" + testkit.Must(read(options)).Section
	study := testkit.Must(spaces.Read(strings.NewReader(text), "study", spaces.Options{}))
	return testkit.Must(study.Only()).QoS
}

// held returns what a port should hold, by a section and one of its pairs of tables.
func held(q *model.QoS, tables model.Arbitration) ibsim.QoS {
	entries := func(table []model.Entry) (entries []ibsim.Entry) {
		for _, e := range table {
			entries = append(entries, ibsim.Entry{VL: testkit.Must(q.Find(e.Class)), Weight: e.Weight})
		}
		return entries
	}
	port := ibsim.QoS{Low: entries(tables.Low), High: entries(tables.High), SL2VL: slices.Repeat([]int{15}, 16)}
	for vl, class := range q.Classes {
		for _, sl := range class.SLs {
			port.SL2VL[sl] = vl
		}
	}
	return port
}

func sameQoS(t *testing.T, port string, imported, written ibsim.QoS) {
	t.Helper()
	if !reflect.DeepEqual(imported, written) {
		t.Errorf("the import gives %s %v, and OpenSM %v", port, imported, written)
	}
}

func TestAnImportEqualsWhatOpenSMWritesToThePorts(t *testing.T) {
	for name, c := range map[string]struct {
		options string
		classes int
	}{
		"qos_max_vls":   {options: "qos TRUE\nqos_max_vls 2\n" + fourLanes, classes: 4},
		"max_op_vls":    {options: "qos TRUE\nmax_op_vls 2\n" + fourLanes, classes: 2},
		"a short sl2vl": {options: "qos TRUE\nqos_vlarb_high 0:0\nqos_vlarb_low 0:16,1:32\nqos_sl2vl 0,1\n", classes: 2},
		"the defaults":  {options: "qos TRUE\n", classes: 8},
		"long lists, high VLs and other spellings": {classes: 3, options: "qos 'TRUE'\r\nmax_op_vls 8\n" +
			"qos_vlarb_low 0:0, 9: 0x20;10:3 0:4,0:5,0:6,0:7,0:8,1:9\nqos_ca_vlarb_high 1:7,\n" +
			"qos_sl2vl 0,9,10,15,0,0,0,0,0,0,0,0,0,0,0,1,2\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q := qosOf(c.options)
			if len(q.Classes) != c.classes {
				t.Errorf("got %d classes, want %d", len(q.Classes), c.classes)
			}
			fabric := ibsim.Start(t, oneAdapter, c.options)
			fabric.Sweep() // the first sweep writes a switch's tables before it limits the switch's VLs
			sameQoS(t, "a switch", held(q, q.Arbitration), fabric.SwitchQoS())
			sameQoS(t, "an adapter", held(q, *cmp.Or(q.NIC, &q.Arbitration)), fabric.AdapterQoS())
		})
	}
}

func TestOnlyTRUETurnsQoSOn(t *testing.T) {
	const options = "qos true\n" + fourLanes
	if q := qosOf(options); q != nil {
		t.Errorf("got %+v, want no qos section", q)
	}
	got := ibsim.Start(t, oneAdapter, options).AdapterQoS()
	if untouched := ibsim.Start(t, oneAdapter, "").AdapterQoS(); !reflect.DeepEqual(got, untouched) {
		t.Errorf("OpenSM writes %v over %v", got, untouched)
	}
}
