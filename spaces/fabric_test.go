package spaces_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

const twoLeaves = "host1 x 100Gbps 10ns\nhost2 x 100Gbps 10ns\nhost3 y 100Gbps 10ns\nhost4 y 100Gbps 10ns\n" +
	"x y 50Gbps 1us\n"

// besideFabric reads a study that lies beside the file net.txt, whose path it returns.
func besideFabric(t *testing.T, fabric, study string) (*spaces.Study, string, error) {
	path := testkit.File(t, "net.txt", fabric)
	studyPath := filepath.Join(filepath.Dir(path), "study.yaml")
	testkit.Must(0, os.WriteFile(studyPath, []byte(study), 0o666))
	s, err := spaces.Load(studyPath, spaces.Options{})
	return s, path, err
}

func inspectDesign(t *testing.T, s *spaces.Study, design *spaces.Design) eval.Result {
	e := testkit.Must(eval.New(s, eval.Options{}))
	return testkit.Must(e.Inspect(t.Context(), e.Resolve(design)))
}

func inspectFabric(t *testing.T, fabric, study string) eval.Result {
	t.Helper()
	s, path, err := besideFabric(t, fabric, study)
	if err != nil {
		t.Fatal(err)
	}
	testkit.Must(0, os.Remove(path)) // it has been read, once and for all
	return inspectDesign(t, s, testkit.Must(s.Only()))
}

const ofFile = "topology: {family: file, path: net.txt}\n"

func TestAFilesRatesAndDelaysAreThoseOfTheDesign(t *testing.T) {
	// Two thirds of the traffic of two endpoints cross the link of half their rate.
	stated := inspectFabric(t, twoLeaves, ofFile+"link: {rate: 400Gbps, latency: 1ns}")
	testkit.Near(t, "the bound", stated.Metrics["throughput_bound"], 0.5/(2*2.0/3), 1e-9)
	longer := inspectFabric(t, strings.Replace(twoLeaves, "1us", "4us", 1), ofFile)
	testkit.Near(t, "the added latency", longer.Metrics["zero_load_latency_ns"]-stated.Metrics["zero_load_latency_ns"],
		3000*2.0/3, 1e-6)
	doubled := inspectFabric(t, twoLeaves+"x y 50Gbps 1us\n", ofFile)
	overridden := inspectFabric(t, twoLeaves, ofFile+"link: {tiers: {fabric: {rate: 100Gbps}}}")
	for _, r := range []eval.Result{doubled, overridden} {
		testkit.Near(t, "the bound with twice the rate", r.Metrics["throughput_bound"], 1/(2*2.0/3), 1e-9)
	}
}

func TestADesignsIDHoldsTheContentsOfItsFileAndNotItsPath(t *testing.T) {
	id := inspectFabric(t, twoLeaves, ofFile).ID
	elsewhere := inspectFabric(t, "# a copy\n"+twoLeaves, "topology: {family: file, path: ./net.txt, format: CSV}").ID
	if elsewhere != id {
		t.Errorf("a copy has the id %s, want %s", elsewhere, id)
	}
	if inspectFabric(t, strings.Replace(twoLeaves, "50Gbps", "25Gbps", 1), ofFile).ID == id {
		t.Error("a changed file has the same id")
	}
}

func TestAGraphOfSwitchesGetsItsEndpoints(t *testing.T) {
	for study, want := range map[string]float64{ofFile: 3, ofFile + "endpoints: 10": 12,
		"topology: {family: file, path: net.txt, p: 5}": 15} {
		testkit.Near(t, study, inspectFabric(t, "0 1\n1 2\n2 0\n", study).Metrics["endpoints"], want, 0)
	}
}

func TestFaultsAroundAFileAreBadInput(t *testing.T) {
	for _, c := range []struct{ fabric, study, want string }{
		{twoLeaves + "z\n", ofFile, "net.txt:6: "},
		{twoLeaves + "z\n", "endpoints: 4\ntopology: {choose: [{family: torus}, {family: file, path: net.txt}]}",
			"net.txt:6: "},
		{twoLeaves + "z\n", "topology: {family: torus, dims: [4]}\nbaseline: {topology: {family: file, path: net.txt}}",
			"net.txt:6: "},
		{twoLeaves, "topology: {family: file, path: absent}", "absent: cannot read the file"},
		{twoLeaves, "topology: {family: file}", "study.yaml:1:11: topology: the family file needs a path"},
		{twoLeaves, "topology: {family: file, path: net.txt, format: anynett}", `did you mean "anynet"?`},
		{"3 2 1 0 2 X\n2\n0 2 1Gbps 1ns 0\n1 2 1Gbps 1ns 0\n", ofFile + "host: {xpus: 4}", "hosts have 2 xPUs"},
		{"router 0 node 0", "topology: {family: file, path: net.txt, p: 2}", "endpoints of its own"},
		{twoLeaves, ofFile + `workload: {placement: "host[4-5]"}`, `unknown host "host5"`},
	} {
		_, _, err := besideFabric(t, c.fabric, c.study)
		if !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %s", c.study, err, c.want)
		}
	}
}

func TestARefusalNamesTheGuessBehindIt(t *testing.T) {
	const guess = "the 2 of 3 nodes that have one cable are taken for endpoints"
	for _, study := range []string{"endpoints: 3", `workload: {placement: [0, 2]}`} {
		if r := inspectFabric(t, "0 1\n1 2\n", ofFile+study); r.Status == model.OK || !strings.Contains(r.Reason, guess) {
			t.Errorf("%s gives %s: %s", study, r.Status, r.Reason)
		}
	}
}

func TestOneServerOfSimAIHasItsInsideAndNoNetwork(t *testing.T) {
	const links = "0 2 1200Gbps 30ns 0\n1 2 1200Gbps 30ns 0\n0 3 1200Gbps 30ns 0\n1 3 1200Gbps 30ns 0\n"
	alone := inspectFabric(t, "4 2 2 0 4 X\n2 3\n"+links, ofFile).Metrics
	cabled := inspectFabric(t, "5 2 2 1 6 X\n2 3 4\n"+links+"0 4 100Gbps 1us 0\n1 4 100Gbps 1us 0\n", ofFile).Metrics
	if alone["cost_usd"] == 0 || alone["fabric_cost_usd"] != 0 {
		t.Errorf("the server costs %g, of which its network %g", alone["cost_usd"], alone["fabric_cost_usd"])
	}
	testkit.Near(t, "the inside", alone["cost_usd"], cabled["cost_usd"]-cabled["fabric_cost_usd"], 1e-9)
}

func TestABaselineFromAFileTakesNoKeysOfTheOtherTopologies(t *testing.T) {
	const baseline = "endpoints: 4\nbaseline: {topology: {family: file, path: net.txt}}\n"
	for _, topology := range []string{
		"{family: torus, n: 1, p: 2, radix: 2}", "{family: {choose: [torus, hyperx]}, p: 4, radix: {choose: [2, 8]}}",
		"{family: {choose: all}, radix: 2}",
		"{choose: [{family: torus, radix: 2}, {family: mesh, radix: 2}]}",
	} {
		s, _, err := besideFabric(t, twoLeaves, baseline+"topology: "+topology)
		if err != nil {
			t.Fatal(err)
		}
		if r := inspectDesign(t, s, s.Baseline); r.Status != model.OK || r.Metrics["switches"] != 2 {
			t.Errorf("beside %s the baseline is %s, %s: %v", topology, r.Status, r.Reason, r.Metrics)
		}
		if err := s.CheckFair(); err == nil || !strings.Contains(err.Error(), "rate differs between designs") {
			t.Errorf("a tenth of 100 Gb/s and a tenth of 400 Gb/s give %v", err)
		}
	}
}

func TestAllFamiliesAreThoseThatSizeThemselves(t *testing.T) {
	s := testkit.Must(spaces.Read(strings.NewReader("endpoints: 8192\ntopology: {family: {choose: all}, radix: 64}"),
		"all", spaces.Options{}))
	for _, family := range s.Registry.Families {
		chosen := slices.ContainsFunc(s.Sample(), func(d *spaces.Design) bool { return d.Topology.Family == family.Name })
		if chosen == family.Explicit || family.Name == "file" && chosen {
			t.Errorf("%s is chosen: %v", family.Name, chosen)
		}
	}
}

func TestAHostListStandsForTheSameEndpointsInEveryDesign(t *testing.T) {
	const study = "topology: {family: torus, dims: [4]}\nbaseline: {topology: {family: file, path: net.txt}}\n" +
		"workload: {placement: %q}"
	for list, want := range map[string][]int{"host[3-4],host1": {2, 3, 0}, "node[1-2]": {1, 2}} {
		s, _, err := besideFabric(t, twoLeaves, fmt.Sprintf(study, list))
		if err != nil {
			t.Fatal(err)
		}
		for _, design := range []*spaces.Design{s.Baseline, testkit.Must(s.Only())} {
			if got := design.Workload.Placement.Endpoints; !slices.Equal(got, want) {
				t.Errorf("%s on %s is %v, want %v", list, design.Topology.Family, got, want)
			}
		}
	}
}

func TestTheRealClusterIsRankedAsTheBaseline(t *testing.T) {
	study := fmt.Sprintf(`
endpoints: 542
topology: {family: {choose: [fattree, hyperx]}, radix: 64}
routing: adaptive
workload: {load: 100Gbps}
baseline: {topology: {family: file, path: %q}}
`, testkit.Sample(t, "fabrics/ndr-leafspine-40switch.ibnetdiscover"))
	ours := testkit.Must(spaces.Read(strings.NewReader(study), "ours", spaces.Options{}))
	ranking := testkit.Must(dse.Run(t.Context(), ours, dse.Options{}))
	baseline := ranking.Baseline()
	if baseline.Status != model.OK || baseline.Rank == 0 || len(ranking.Designs) != 3 {
		t.Fatalf("the baseline is %s, at rank %d of %d", baseline.Status, baseline.Rank, len(ranking.Designs))
	}
	for metric, want := range map[string]float64{"endpoints": 542, "switches": 40, "links": 532, "radix": 64,
		"diameter": 2} {
		testkit.Near(t, metric, baseline.Metrics[metric], want, 0)
	}
	// Its leaves are little more than half full, so a fat tree of the same switch needs fewer.
	for _, d := range ranking.Designs {
		if d.Design.Topology.Family == "fattree" && d.VsBaseline["cost_usd"] >= 0 {
			t.Errorf("%s costs %+.2f against the baseline", d.Label, d.VsBaseline["cost_usd"])
		}
	}
}
