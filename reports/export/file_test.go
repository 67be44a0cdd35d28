package export_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/reports/export"
)

func fromFile(t *testing.T, text string) export.Source {
	return inspected(t, fmt.Sprintf("topology: {family: file, path: %q}", testkit.File(t, "network", text)))
}

// owned has two rates in one tier, and a host with a cable to each of two leaves.
const owned = `from,to,rate_gbps,latency_ns
host1,leafA,100,10
host2,leafA,100,10
host2,leafB,100,10
host3,leafB,200,10
leafA,spine,400,50
leafB,spine,800,70
`

func TestPlacesWithoutAHostAreInTheGraphAndNotInTheCableList(t *testing.T) {
	source := inspected(t, "topology: {family: fattree, radix: 8}\nendpoints: 50")
	graph, _ := exported(t, "graphml", source)
	back := inspected(t, fmt.Sprintf("endpoints: 50\ntopology: {family: file, path: %q}",
		testkit.File(t, "network", graph)))
	for _, metric := range []string{"endpoints", "switches", "links", "mean_distance", "cost_usd"} {
		sameMetric(t, "the graph", metric, back, source)
	}
	list, _ := exported(t, "cables", source)
	testkit.Near(t, "hosts in the cable list", fromFile(t, list).Result.Metrics["endpoints"], 50, 0)
}

func TestExportsKeepTheNamesAndRatesOfAFile(t *testing.T) {
	source := fromFile(t, owned)
	slurm, _ := exported(t, "slurm", source)
	contains(t, slurm, "SwitchName=s0 Nodes=host1,host2\nSwitchName=s1 Nodes=host2,host3\n"+
		"SwitchName=s2 Switches=s[0-1]\n")
	graph, _ := exported(t, "graphml", source)
	contains(t, graph, `<data key="device">spine</data>`, `<data key="host">host3</data>`)
	cables, _ := exported(t, "cables", source)
	gbps := map[string]float64{}
	for _, row := range testkit.Rows(t, testkit.File(t, "cables.csv", cables)) {
		gbps[row["from_name"]+"-"+row["to_name"]] += row.Number("rate_gbps")
	}
	const want = "map[host1-leafA:100 host2-leafA:100 host2-leafB:100 host3-leafB:200 leafA-spine:400 leafB-spine:800]"
	if got := fmt.Sprint(gbps); got != want {
		t.Errorf("the cables carry %s, want %s", got, want)
	}
	_, err := export.Write(t.Context(), new(strings.Builder), "anynet", source)
	if err == nil || !strings.Contains(err.Error(), "unequal rates") {
		t.Errorf("the anynet export gives %v", err)
	}
}
