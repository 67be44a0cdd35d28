package simcore_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

const fiveClasses = `classes: [
	{name: c0, share: 10%, distance: 2, mtu: 128B},
	{name: c1, share: 30%, distance: 4, mtu: 256B},
	{name: c2, share: 50%, distance: 8, mtu: 512B},
	{name: c3, share: 5%, distance: 16, mtu: 1KiB},
	{name: c4, share: rest, distance: 16, mtu: 1KiB}]`

// ports puts the contention at one NIC, at one switch output that each class reaches by its own input, or at the last
// link of a fat tree in which every other endpoint sends every class to one.
var ports = map[string]struct {
	network string
	senders func(class int) string
}{
	"nic": {network: "topology: {family: mesh, dims: [1], p: 2}", senders: func(int) string { return "" }},
	"switch": {
		network: "topology: {family: mesh, dims: [1], p: 9}",
		senders: func(class int) string { return fmt.Sprintf("%s, placement: [0, %d]", incast, class+1) },
	},
	"incast": {network: "topology: {family: fattree, radix: 4, levels: 3}", senders: func(int) string { return incast }},
}

const incast = ", pattern: hotspot, hotspots: [0], fraction: 100%"

// checkShares saturates each class that has a packet size, at each kind of port.
func checkShares(t *testing.T, qos string, packets []string, want []float64) {
	for name, port := range ports {
		var jobs []string
		for class, packet := range packets {
			if packet != "" {
				job := fmt.Sprintf("{class: c%d, load: saturate, packet: %s%s}", class, packet, port.senders(class))
				jobs = append(jobs, job)
			}
		}
		c := build(t, "{%s, qos: {%s}, workload: {jobs: [%s]}}", port.network, qos, strings.Join(jobs, ", ")).run(t)
		total := c.Accepted.Mean * float64(c.Senders)
		if c.Status != model.OK || total < 0.999*400e9 || name != "nic" && total > 1.001*400e9 {
			t.Errorf("%s: %s, carrying %v b/s", name, c.Status, total)
		}
		for class, share := range want {
			got := c.Classes[class].Accepted.Mean * float64(c.Classes[class].Senders) / total
			testkit.Near(t, fmt.Sprintf("%s: the share of class %d", name, class), got, share, 0.005)
		}
	}
}

func groupRows(rows []testkit.Row, columns ...string) map[string][]testkit.Row {
	groups := map[string][]testkit.Row{}
	for _, row := range rows {
		var key string
		for _, column := range columns {
			key += row[column] + "/"
		}
		groups[key] = append(groups[key], row)
	}
	return groups
}

func TestEverySchedulerGivesTheExactShares(t *testing.T) {
	schedulers := map[string]string{
		"round-robin": "round-robin", "sbt-packets": "sbt", "table-overrun": "vlarb",
		"dtable": "dtable", "dtable-uncorrected": "dtable, correction: false",
	}
	for name, rows := range groupRows(testkit.Rows(t, "testdata/qos_shares.csv"), "case", "scheduler") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			classes := fiveClasses
			if weight, ok := map[string]int{"two-equal": 64, "two-small-weight": 4}[rows[0]["case"]]; ok {
				classes = fmt.Sprintf(`classes: [c0, c1], table: ["c0:%d", {c1: %[1]d}], low: ["c0:%[1]d", "c1:%[1]d"]`, weight)
			}
			var packets []string
			var want []float64
			for _, row := range rows {
				var most int
				packet := ""
				if _, err := fmt.Sscanf(row["packet_credits"], "U(1..%d)", &most); err == nil {
					var sizes []string
					for credits := range most {
						sizes = append(sizes, fmt.Sprint(64*(credits+1), "B"))
					}
					packet = "[" + strings.Join(sizes, ", ") + "]"
				} else if row.Number("target") > 0 {
					packet = fmt.Sprint(64*row.Number("packet_credits"), "B")
				}
				packets = append(packets, packet)
				want = append(want, row.Number("exact"))
			}
			checkShares(t, "scheduler: "+schedulers[rows[0]["scheduler"]]+", "+classes, packets, want)
		})
	}
}

func TestInfiniBandsTablesGiveTheExactShares(t *testing.T) {
	list := func(entries string) string { return `["c` + strings.ReplaceAll(entries, " ", `", "c`) + `"]` }
	for name, rows := range groupRows(testkit.Rows(t, "testdata/ib_vlarb.csv"), "high_limit", "packet_bytes") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var want []float64
			for _, row := range rows {
				want = append(want, row.Number("exact"))
			}
			row := rows[0]
			qos := fmt.Sprintf("scheduler: vlarb, classes: [c0, c1, c2, c3, c4, c5, c6, c7], "+
				"high: %s, low: %s, high_limit: %s", list(row["high"]), list(row["low"]), row["high_limit"])
			checkShares(t, qos, slices.Repeat([]string{row["packet_bytes"] + "B"}, len(rows)), want)
		})
	}
}

func TestSharesDoNotFollowPacketSizes(t *testing.T) {
	checkShares(t, "scheduler: dtable, classes: [c0, c1]", []string{"256B", "4KiB"}, []float64{0.5, 0.5})
	checkShares(t, "scheduler: priority, classes: [c0, c1]", []string{"256B", "4KiB"}, []float64{1, 0})
	// Cut to their MTUs, these are the packets of the five-class example.
	large := slices.Repeat([]string{"2KiB"}, 5)
	checkShares(t, "scheduler: dtable, "+fiveClasses, large, []float64{0.1, 0.3, 0.5, 0.05, 0.05})
}

func TestTheBuiltTableEqualsTheReference(t *testing.T) {
	const study = "{topology: {family: mesh, dims: [2]}, qos: {scheduler: dtable, correction: %v, %s}}"
	for column, correction := range map[string]bool{"weight": true, "weight_before": false} {
		var want []model.Entry
		for _, row := range testkit.Rows(t, "testdata/dtable_table.csv") {
			want = append(want, model.Entry{Class: "c" + row["sl"], Weight: int(row.Number(column))})
		}
		if got := build(t, study, correction, fiveClasses).Table(); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", column, got, want)
		}
	}
	testkit.Near(t, "the table's bytes", build(t, study, true, fiveClasses).TableBytes(), 176+20.0/8, 0)
	totals := map[string]int{}
	const thirds = `{topology: {family: mesh, dims: [2]},
		qos: {scheduler: dtable, max_weight: 4, mean_weight: 3, classes: [
		{name: a, share: 0.33334, distance: 2, mtu: 64B},
		{name: b, share: 0.33333, distance: 4, mtu: 128B},
		{name: c, share: 0.33333, distance: 4, mtu: 192B}]}}`
	for _, e := range build(t, thirds).Table() {
		totals[e.Class] += e.Weight
	}
	if want := map[string]int{"a": 405, "b": 405, "c": 405}; !maps.Equal(totals, want) {
		t.Errorf("the totals are %v, want %v", totals, want)
	}
}

func TestARequestThatCannotBeMetSaysWhy(t *testing.T) {
	for qos, want := range map[string]string{
		"[{name: a, share: 0.6, distance: 16, mtu: 1KiB}, {name: b, mtu: 1KiB}]": "range 0.03125 to 0.25",
		"[{name: a, share: 0.1, distance: 2}, b]":                                "range 0.25 to 1",
		"[{name: a, share: 0.6}, {name: b, share: 0.5}]":                         "add up to 1.1",
		"[{name: a, distance: 1}, b]":                                            "need 129 entries",
		"[{name: a, distance: 3}, b]":                                            "power of two",
		"[a, b, c, d, e, f, g, h, i]":                                            "9 classes needs 9 VCs",
	} {
		_, err := tryBuild(t, "{topology: {family: mesh, dims: [2]}, qos: {scheduler: dtable, classes: %s}}", qos)
		if !errors.As(err, new(*model.Refusal)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", qos, err, want)
		}
	}
	ring := build(t, "{topology: {family: torus, dims: [6]}, qos: {classes: [a, b, c, d, e]}}")
	if unsafe := ring.Routes.Unsafe; unsafe == nil || !strings.Contains(unsafe.Reason, "needs 10 VCs") {
		t.Errorf("five classes on a ring: %v", unsafe)
	}
}

func TestAnUrgentClassWaitsAsInAPriorityQueue(t *testing.T) {
	// Cobham (1954): with service time s, the first class waits s*load/2/(1-load1), and the second that over 1-load.
	c := build(t, `{topology: {family: mesh, dims: [1], p: 2}, switch: {latency: 0ns},
		link: {rate: 8Gbps, latency: 0ns},
		qos: {scheduler: priority, classes: [a, b]},
		workload: [{class: a, load: 0.3, packet: 1000B}, {class: b, load: 0.4, packet: 1000B}],
		simulation: {precision: 1%%}}`).run(t)
	testkit.Near(t, "the first class's latency", c.Classes[0].Latency.Mean, 1000+500, 15)
	testkit.Near(t, "the second class's latency", c.Classes[1].Latency.Mean, 1000+500/0.3, 50)
}

func TestOnlyTheClassThatIsNotCarriedSaturates(t *testing.T) {
	const study = `{topology: {family: mesh, dims: [1], p: 2}, qos: {scheduler: dtable, classes: [a, b]},
		workload: [{class: a, load: 0.3}, {class: b, load: %v}]}`
	for load, want := range map[string]model.Status{"0.9": model.Saturated, "saturate": model.OK} {
		c := build(t, study, load).run(t)
		a, b := c.Classes[0], c.Classes[1]
		carried := !a.Saturated && a.Latency.Mean != 0
		if c.Status != want || !carried || b.Latency.Mean != 0 || b.Saturated != (want == model.Saturated) {
			t.Errorf("load %s: %s with %+v", load, c.Status, c.Classes)
		}
		testkit.Near(t, "what the other class gets", b.Accepted.Mean/400e9, 0.7, 0.02)
	}
}

func TestAHierarchicalSwitchIsQuickerWithinAGroupAndContendsBetweenThem(t *testing.T) {
	const study = `{topology: {family: mesh, dims: [1], p: 8}, switch: {architecture: hierarchical%s},
		link: {latency: 0ns}, workload: {%s}}`
	for placement, want := range map[string]float64{"[0, 3]": 62.5, "[3, 4]": 100} {
		c := build(t, study, "", "load: 0.1, arrivals: periodic, placement: "+placement).run(t)
		testkit.Near(t, "the latency on "+placement, c.Latency.Mean, want+81.92, 1e-6)
	}
	for centre, want := range map[string]float64{
		"": 1, ", central_links: 1, central_speedup: 1": 0.25, ", central_links: 2, central_speedup: 1.5": 0.75,
	} {
		for _, l := range build(t, study, centre, "load: saturate, pattern: complement").run(t).Links {
			if l.Kind == "ejection" {
				testkit.Near(t, fmt.Sprintf("with%s, what %s receives", centre, l.To), l.Utilisation, want, 0.01)
			}
		}
	}
}
