package opensm_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/spaces/importers/opensm"
)

const site = `# QoS
qos TRUE
qos_max_vls 4
qos_high_limit 3
qos_vlarb_high 0:64
qos_vlarb_low 1:192,2:64,3:0
qos_sl2vl 0,1,2,2,2,2,2,2,1,1,1,1,1,1,1,1
qos_ca_max_vls 0
qos_ca_high_limit -1
qos_ca_vlarb_high (null)
sweep_interval 10
`

func read(text string) (opensm.Imported, error) {
	return opensm.Import(strings.NewReader(text), "o.conf", opensm.Options{})
}

func TestImportedTablesGiveTheirShares(t *testing.T) {
	const study = `topology: {family: mesh, dims: [1], p: 2}
workload: [{class: sl0, load: saturate}, {class: sl8, load: saturate}, {class: sl3, load: saturate}]
objectives: [cost]
`
	imported := testkit.Must(read(site))
	if imported.Warnings != nil {
		t.Errorf("warnings: %q", imported.Warnings)
	}
	// Three packets of 4 KiB from the high table, then one from the low, whose turns are three packets and one.
	got := testkit.Must(reference.Evaluate(t.Context(), study+imported.Section, nil, eval.Options{}))
	for vl, want := range []float64{0.75, 0.25 * 0.75, 0.25 * 0.25} {
		testkit.Near(t, got.Classes[vl].Name, got.Classes[vl].Metrics["delivered_share"], want, 0.005)
	}
}

func TestSpellingsOfOneFileAgree(t *testing.T) {
	want := testkit.Must(read(site)).Section
	for name, text := range map[string]string{
		"CRLF and a mark": "\ufeff" + strings.ReplaceAll(site, "\n", "\r\n"),
		"quotes":          strings.ReplaceAll(site, "TRUE", `"TRUE"`),
		"tabs":            strings.ReplaceAll(site, " ", "\t"),
		"spaces":          strings.NewReplacer(",", ", ", ":", ": ").Replace(site),
		"semicolons":      strings.ReplaceAll(site, ",", ";"),
		"hexadecimal":     strings.ReplaceAll(site, "192", "0xc0"),
		"each kind's own": strings.ReplaceAll(site, "qos_high_limit 3", "qos_high_limit 9\nqos_swe_high_limit 3") +
			"qos_ca_high_limit 3 # set again",
	} {
		if got, err := read(text); err != nil || got.Section != want {
			t.Errorf("%s: got %v\n%s", name, err, got.Section)
		}
	}
}

func TestWhatDiffersIsSaid(t *testing.T) {
	for extra, want := range map[string]string{
		"qos FALSE":                             "turns nothing on",
		"qos true":                              "OpenSM takes only TRUE",
		"qos_max_vls 2":                         "never applies it",
		"qos_config_vl_enabled FALSE":           "so it is ignored",
		"qos_sl2vl " + strings.Repeat("0,", 17): "17 VLs",
		"routing_engine torus-2QoS":             "ignores qos_sl2vl",
		"qos_vlarb_low 1:64,9:64":               "masks",
		"max_op_vls 2":                          "beyond the 2 that a port runs (max_op_vls 2)",
		"qos_sl2vl 0,1,15,3":                    "no weight: 2, 3",
		"qos_ca_vlarb_low 1:64,2:128":           `low: ["vl1:64", "vl2:128"]`,
		"qos_high_limit 4":                      "replaces line 4",
		"qos_vlarb_low " + manyEntries:          "only the first 8",
	} {
		if got := testkit.Must(read(site + extra)); !strings.Contains(got.Section+strings.Join(got.Warnings, "\n"),
			want) {
			t.Errorf("%.40s: got %+v, want %q", extra, got, want)
		}
	}
}

var manyEntries = strings.Repeat("1:4,2:4,", 33)

func TestBadInputNamesItsPlaceAndCause(t *testing.T) {
	for _, c := range []struct{ text, place, cause string }{
		{"sweep_interval 10", "o.conf:", "no qos option"},
		{"qos TRUE\nqos_vlarb_low 1:256", "o.conf:2:", "0 to 255"},
		{"qos TRUE\nqos_vlarb_low 1:064", "o.conf:2:", "octal"},
		{"qos TRUE\nqos_vlarb_low 15:4", "o.conf:2:", "0 to 14"},
		{"qos TRUE\nqos_vlarb_low 1,2", "o.conf:2:", "VL:weight"},
		{"qos TRUE\nqos_vlarb_lo 1:4", "o.conf:2:", `"qos_vlarb_low"`},
		{"qos TRUE\nQOS_VLARB_LOW 1:4", "o.conf:2:", "OpenSM ignores"},
		{"qos=TRUE", "o.conf:1:", "OpenSM ignores"},
		{"qos TRUE\nqos_vlarb_low 0:4 ,1:4", "o.conf:2:", `from " ,1:4" on`},
		{"qos TRUE\nqos_sl2vl 0,,1", "o.conf:2:", `from ",,1" on`},
		{"qos TRUE\nqos_vlarb_low 1:1_0", "o.conf:2:", "0 to 255"},
		{"qos TRUE\nmax_op_vls 0", "o.conf:2:", "1 to 255"},
		{"qos_sl2vl 0," + strings.Repeat(" ", 1024) + "1", "o.conf:1:", "first 1022 characters"},
		{"qos_vlarb_low 0:0\nqos_vlarb_high 0:0", "o.conf:", "nothing could be sent"},
		{strings.Repeat("#", opensm.MaxBytes+1), "o.conf", "limit"},
	} {
		if _, err := read(c.text); !input.IsError(err) || !strings.HasPrefix(err.Error(), c.place) ||
			!strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.40q: got %v, want bad input at %s about %s", c.text, err, c.place, c.cause)
		}
	}
}

func TestThePortsAndTheCommandLineCount(t *testing.T) {
	const file = "qos FALSE\nqos_vlarb_high 0:0\nqos_vlarb_low 0:1,1:2,9:3,0:4,0:5,0:6,0:7,0:8,1:9\n"
	for want, o := range map[string]opensm.Options{
		"# OpenSM's options turn no QoS on.\n": {},
		`"vl1:3", "vl0:4"`:                     {QoS: true},
		`"vl0:8"]`:                             {QoS: true},
		`"vl0:8", "vl1:9"]`:                    {QoS: true, VLArbCap: 16},
		`"vl9:3"`:                              {QoS: true, VLCap: 15},
		`low: ["vl0:1", "vl0:2", "vl0:3"]` + "\n": {QoS: true, VLCap: 1, VLArbCap: 3},
	} {
		got := testkit.Must(opensm.Import(strings.NewReader(file), "o.conf", o)).Section
		if !strings.Contains(got, want) {
			t.Errorf("%+v gives\n%swant %s", o, got, want)
		}
	}
	for _, o := range []opensm.Options{{VLCap: 3}, {VLArbCap: 65}} {
		if _, err := opensm.Import(strings.NewReader(file), "o.conf", o); !input.IsError(err) {
			t.Errorf("%+v gives %v, want bad input", o, err)
		}
	}
}
