package export_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/reports/export"
	"github.com/netdse/netdse/spaces"
)

const brief = "simulation={warmup: 2us, duration: 20us}"

func TestAnExportedStudySimulatesToTheSameNumbers(t *testing.T) {
	const cables = "cables: [{name: wire, rate: 400Gbps, reach: 100, usd: 7, watts: 1}]"
	matrix := testkit.File(t, "my m.csv", "0,1,2,0\n1,0,0,0\n0,0,0,3\n1,1,1,0\n")
	catalogue := testkit.File(t, "parts.yaml", cables)
	for name, study := range map[string]string{
		"fitted sizes": "endpoints: 20\ntopology: {family: fattree, radix: 8, taper: 2}\nrouting: ecmp",
		"ugal": "topology: {family: dragonfly, h: 1}\nrouting: {algorithm: ugal, bias: 0B}\n" +
			"link: {tiers: {global: {parallel: 2, rate: 100Gbps}}}",
		"scenarios": torus + "combine: worst\nscenarios: [{name: a, weight: 3, workload: {pattern: tornado}}, " +
			"{name: b, workload: {packet: [64B, 1KiB]}}]",
		"qos": torus + "qos: {scheduler: dtable, correction: false, classes: [{name: a, share: 30%, " +
			"mtu: 1KiB}, b]}\nworkload: {jobs: [{class: a}, {class: b, load: saturate}]}",
		"vlarb": torus + "qos: {scheduler: vlarb, classes: [{name: a, sls: [3]}, b], high: ['a:4'], low: " +
			"['b:64'], high_limit: 2}\nworkload: {class: sl3}",
		"an application": torus + "workload: {application: all-reduce, repeat: 2, compute: 0us, size: 16KiB, " +
			"placement: 'node[8-11,2],node0'}",
		"sleep and bursts": torus + "power: {policy: pdt, threshold: 0ns}\n" +
			"workload: {load: 1Gbps, burst: {active: 1us, idle: 4us}}",
		"a matrix":         "topology: {family: torus, dims: [4]}\nworkload: {matrix: " + strconv.Quote(matrix) + "}",
		"a catalogue file": torus + "catalogue: " + catalogue,
		"a catalogue":      torus + "catalogue: {port_share: 0, " + cables + "}",
		"the best wiring":  "topology: {family: ndt, n: 3, k: 3}",
		"a given wiring":   "topology: {family: ndt, n: 3, k: 3, ports: '0+ 1+ 2+'}",
		"per-node wirings": "topology: {family: ndt, n: 3, k: 3, ports: per-node}\nworkload: {pattern: complement}",
		"twin switches":    "topology: {family: xgft, m: [4, 4]}\nswitch: {architecture: twin, split: worst}",
		"a preset":         "endpoints: 16\ntopology: {family: fattree}\nswitch: {preset: omni-path}",
	} {
		t.Run(name, func(t *testing.T) {
			var set []string
			if !strings.Contains(study, "application") {
				set = []string{brief}
			}
			source := simulated(t, study, set...)
			text, warnings := exported(t, "study", source)
			got := simulated(t, text).Result
			want := source.Result
			sameFigures := maps.Equal(got.Metrics, want.Metrics) && reflect.DeepEqual(got.Breakdown, want.Breakdown)
			if !want.Simulated || warnings != "" || got.ID != want.ID || !sameFigures {
				t.Errorf("%s\n%s\ngives %s %v,\nwant %s %v %s",
					text, warnings, got.ID, got.Metrics, want.ID, want.Metrics, want.Reason)
			}
		})
	}
}

func TestTheExamplesDesignsKeepTheirIDs(t *testing.T) {
	for _, name := range spaces.Examples() {
		study := testkit.Must(spaces.Example(name, spaces.Options{}))
		e := testkit.Must(eval.New(study, eval.Options{}))
		sample := study.Sample()
		for _, design := range []*spaces.Design{sample[0], sample[len(sample)/2], sample[len(sample)-1]} {
			c := e.Resolve(design)
			if _, warnings := exported(t, "study", stored(eval.Result{ID: c.ID, Design: c.Design})); warnings != "" {
				t.Errorf("%s: %s\n%s", name, warnings, c.Design.Text())
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const template = `{"topology": {"family": "xgft", "m": [2, 2]},
		"catalogue": {"cables": [{"name": %s, "rate": "400Gbps", "reach": 100, "usd": 1, "watts": 0}]}%s}`
	named := func(name string, withClasses bool) export.Source {
		quoted := string(testkit.Must(json.Marshal(name)))
		qos := ""
		if withClasses {
			qos = fmt.Sprintf(`, "qos": {"scheduler": "dtable", "classes": [{"name": %[1]s}, {"name": "other"}]},
				"workload": {"class": %[1]s}`, quoted)
		}
		source := inspected(t, fmt.Sprintf(template, quoted, qos))
		source.Name = name
		source.Result.Label = name
		source.Objectives = nil
		return source
	}
	comments := map[string]string{"booksim": "//", "anynet": "#", "ns3": "#", "opensm": "#", "slurm": "#"}
	files := func(name string, source export.Source) map[string]string {
		texts := map[string]string{}
		for format := range comments {
			if format == "booksim" { // which has no classes
				texts[format], _ = exported(t, format, named(name, false))
			} else {
				texts[format], _ = exported(t, format, source)
			}
		}
		return texts
	}
	plain := files("plain", named("plain", true))
	for _, name := range []string{
		"</script><b>", "=1+1", "a|b", `say "hi" it's`, `back\slash \N \`, "two\nqos FALSE;\r\nk = 9;",
		"]]> &amp; <!-- */", "a: {b, [c]} # d", "%s%d", "true", "0x1F", "1e3",
		"tab\tbell\a\u2028é", strings.Repeat("long ", 4000) + "end",
	} {
		source := named(name, true)
		for format, got := range files(name, source) {
			want := plain[format]
			sameSettings := settings(got, comments[format]) == settings(want, comments[format])
			if !sameSettings || strings.ContainsAny(got, "\r\a") || len(got) > len(want)+1000 {
				t.Errorf("the name %.40q changes the %s file to:\n%s", name, format, got)
			}
		}
		text, _ := exported(t, "study", source)
		study := testkit.Must(spaces.Read(strings.NewReader(text), "export", spaces.Options{}))
		d := testkit.Must(study.Only())
		if study.Name != name || d.QoS.Classes[0].Name != name || d.Catalogue.Cables[0].Name != name {
			t.Errorf("the name %.40q does not come back from:\n%.2000s", name, text)
		}
		text, _ = exported(t, "cables", source)
		want := name
		if name[0] == '=' {
			want = "'" + name
		}
		rows := testkit.Must(csv.NewReader(strings.NewReader(text)).ReadAll())
		if len(rows) != 9 || rows[1][8] != strings.ReplaceAll(want, "\r\n", "\n") {
			t.Errorf("the medium %.40q gives the cables:\n%.2000s", name, text)
		}
		inXML := strings.ReplaceAll(name, "\a", "\uFFFD") // which has no bell
		if g := graphML(t, source); g.Data[0].Value != inXML || len(g.Nodes) != 8 {
			t.Errorf("the name %.40q comes back from GraphML as %.40q", name, g.Data[0].Value)
		}
		t.Run("dot", func(t *testing.T) {
			start := name[:min(len(name), strings.IndexAny(name+"\n", "\n\t"), 100)]
			nodes, edges, label := graphviz(t, source)
			if nodes != 8 || edges != 8 || !strings.HasPrefix(label, start) {
				t.Errorf("the name %.40q gives %d nodes, %d edges and the label %.40q", name, nodes, edges, label)
			}
		})
	}
}
