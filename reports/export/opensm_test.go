package export_test

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/reports/export"
	"github.com/netdse/netdse/spaces/importers/opensm"
)

const oneSwitch = "topology: {family: xgft, m: [6]}\n"

func capped(source export.Source, entries int) export.Source {
	source.VLArbCap = entries
	return source
}

func TestSchedulersThatInfiniBandHasAreWrittenAsTheyAre(t *testing.T) {
	for qos, want := range map[string]string{
		"{classes: [a, b, c]}": `
max_op_vls 3
qos_high_limit 0
qos_vlarb_high 0:0
qos_vlarb_low 0:1,1:1,2:1
qos_sl2vl 0,1,2,2,2,2,2,2,2,2,2,2,2,2,2,2
`,
		"{scheduler: priority, classes: [a, {name: b, sls: [0, 15]}]}": `
max_op_vls 2
qos_high_limit 255
qos_vlarb_high 0:255
qos_vlarb_low 1:255
qos_sl2vl 1,0,1,1,1,1,1,1,1,1,1,1,1,1,1,1
`,
		"{scheduler: vlarb, classes: [a, b], high: ['b:4', 'a:0'], low: ['a:255', 'b:64'], high_limit: 6, " +
			"nic: {low: ['a:1', 'b:2']}}": `
max_op_vls 2
qos_high_limit 6
qos_vlarb_high 1:4
qos_vlarb_low 0:255,1:64
qos_sl2vl 0,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1
qos_ca_high_limit 0
qos_ca_vlarb_high 0:0
qos_ca_vlarb_low 0:1,1:2
`,
	} {
		text, _ := exported(t, "opensm", inspected(t, oneSwitch+"qos: "+qos))
		if got := settings(text, "#"); got != "qos TRUE"+want {
			t.Errorf("%s gives\n%swant\n%s", qos, got, want)
		}
		section := testkit.Must(opensm.Import(strings.NewReader(text), "export", opensm.Options{})).Section
		again, _ := exported(t, "opensm", inspected(t, oneSwitch+section))
		if settings(again, "#") != settings(text, "#") {
			t.Errorf("imported and exported again, %s gives\n%s", qos, again)
		}
	}
}

func TestARoutingThatNeedsSeveralVCsIsWarnedOf(t *testing.T) {
	_, warnings := exported(t, "opensm", inspected(t, torus+"qos: {classes: [a, b]}"))
	contains(t, warnings, "needs 2 VCs for each class")
}

// The tables are imported again and simulated on a full link, which checks the shares that the warning gives.
func TestARebuiltTableGivesTheSharesThatItsWarningSays(t *testing.T) {
	const five = "classes: [{name: a, share: 10%, distance: 2, mtu: 128B}, " +
		"{name: b, share: 30%, distance: 4, mtu: 256B}, {name: c, share: 50%, distance: 8, mtu: 512B}, " +
		"{name: d, share: 5%, distance: 16, mtu: 1KiB}, {name: e, share: 5%, distance: 16, mtu: 1KiB}]"
	sizes := []int{128, 256, 512, 1024, 1024}
	for _, c := range []struct {
		qos     string
		packets []int
		// want is from the schedulers' definitions, in percent.
		want []float64
	}{
		{"scheduler: dtable, " + five, sizes, []float64{10, 30, 50, 5, 5}},
		{"scheduler: sbt, " + five, sizes, []float64{2.86, 17.14, 57.14, 11.43, 11.43}},
		{"scheduler: vlarb, " + five, sizes, []float64{10.14, 28.99, 49.28, 5.80, 5.80}},
		{"scheduler: sbt, classes: [{name: a, share: 97%}, b]", []int{4096, 4096}, []float64{97, 3}},
		{"scheduler: dtable, classes: [a, b], table: ['a:4', 'b:4']", []int{256, 4096}, []float64{50, 50}},
		{"scheduler: dtable, classes: [{name: a, share: 50%, distance: 8}, {name: b, distance: 2}]", []int{4096, 4096},
			[]float64{50, 50}},
		{"scheduler: dtable, classes: [a, b], table: ['a:9000', 'b:1000']", []int{4096, 1500}, []float64{90, 10}},
	} {
		incast := func(class func(int) string) string {
			var jobs []string
			for i, size := range c.packets {
				jobs = append(jobs, fmt.Sprintf("{class: %s, packet: %dB, pattern: hotspot, load: saturate, "+
					"placement: [0, %d]}", class(i), size, i+1))
			}
			return oneSwitch + "workload: {jobs: [" + strings.Join(jobs, ", ") +
				"]}\nsimulation: {warmup: 10us, duration: 1ms}\nobjectives: [cost]\n"
		}
		byName := incast(func(i int) string { return string(rune('a' + i)) })
		byLevel := incast(func(i int) string { return fmt.Sprint("sl", i) })
		text, warnings := exported(t, "opensm", capped(inspected(t, byName+"qos: {"+c.qos+"}"), 63))
		imported := testkit.Must(opensm.Import(strings.NewReader(text), "export", opensm.Options{VLArbCap: 63}))
		said := regexp.MustCompile(`" (\S+)% \(design (\S+)%`).FindAllStringSubmatch(warnings, -1)
		if imported.Warnings != nil || len(said) != len(c.want) {
			t.Fatalf("%s\n%s\n%s\n%v", c.qos, text, warnings, imported.Warnings)
		}
		for i, class := range simulated(t, byLevel+imported.Section).Result.Classes {
			share := testkit.Must(strconv.ParseFloat(said[i][1], 64))
			design := testkit.Must(strconv.ParseFloat(said[i][2], 64))
			testkit.Near(t, c.qos+": the design's share", design, c.want[i], 0.011)
			testkit.Near(t, c.qos+": the table's share", share, c.want[i], 0.5)
			testkit.Near(t, c.qos+": the simulated share", 100*class.Metrics["delivered_share"], share, 0.3)
		}
	}
}

func TestARebuiltTableKeepsTheDistances(t *testing.T) {
	const study = oneSwitch + `workload: {packet: 256B}
qos:
  scheduler: dtable
  classes:
    - {name: a, share: 20%, distance: 4, mtu: 256B}
    - {name: b, share: 50%, distance: 2, mtu: 256B}
    - {name: c, distance: 4, mtu: 1KiB}
`
	text, _ := exported(t, "opensm", capped(inspected(t, study), 64))
	entries := strings.Split(regexp.MustCompile(`qos_vlarb_low (.*)`).FindStringSubmatch(text)[1], ",")
	for i, entry := range entries {
		entries[i], _, _ = strings.Cut(entry, ":")
	}
	if want := slices.Repeat([]string{"1", "0", "1", "2"}, 8); !slices.Equal(entries, want) {
		t.Errorf("the VLs take turns as %v, want %v", entries, want)
	}
}

func TestClassesThatOutnumberTheEntriesAreRefused(t *testing.T) {
	for _, scheduler := range []string{"round-robin", "dtable", "sbt"} {
		source := capped(inspected(t, oneSwitch+"qos: {classes: [a, b, c], scheduler: "+scheduler+"}"), 2)
		_, err := export.Write(t.Context(), io.Discard, "opensm", source)
		contains(t, fmt.Sprint(err), "3 classes need an entry each, and a port's table takes 2")
	}
}
