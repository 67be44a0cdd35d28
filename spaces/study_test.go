package spaces_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/spaces"
)

func read(text string, set ...string) (*spaces.Study, error) {
	return spaces.Read(strings.NewReader(text), "s.yaml", spaces.Options{Set: set})
}

// values lists, for each design of a space, the values at some paths.
func values(t *testing.T, study *spaces.Study, paths string) (rows []string) {
	t.Helper()
	testkit.Must(search.Grid(t.Context(), search.Problem{
		Genes: study.Genes(),
		Identify: func(genome search.Genome) search.Identity {
			design, active, err := study.Design(genome)
			if err != nil {
				rows = append(rows, "invalid")
				return search.Identity{Active: active}
			}
			var row []string
			for path := range strings.FieldsSeq(paths) {
				row = append(row, eval.Settings(design)[path].String())
			}
			rows = append(rows, strings.Join(strings.Fields(strings.Join(row, " ")), " "))
			return search.Identity{Active: active}
		},
		Evaluate: func(_ context.Context, batch []search.Genome) ([]search.Score, error) {
			return make([]search.Score, len(batch)), nil
		},
	}, search.Options{}))
	slices.Sort(rows)
	return rows
}

const ring = "topology: {family: torus, dims: [4]}\n"

func TestAStudyGivesItsDesigns(t *testing.T) {
	for name, c := range map[string]struct {
		study, paths, want string
		set                []string
	}{
		"defaults": {study: ring, paths: "switch.vcs link.rate routing.algorithm workload.pattern",
			want: "8 400Gbps minimal uniform"},
		"steps": {study: ring + "switch: {vcs: {from: 2, to: 7, step: 2}}", paths: "switch.vcs", want: "2|4|6"},
		"factors": {study: ring + "switch: {buffer: {from: 8KiB, to: 32 KiB, times: 2}}", paths: "switch.buffer",
			want: "16KiB|32KiB|8KiB"},
		"real steps": {study: ring + "workload: {load: {from: 0.1, to: 0.3, step: 0.1}}", paths: "workload.load",
			want: "0.1|0.2|0.3"},
		"a plain list": {study: "topology: {family: mesh, dims: [2, {choose: [3, 4]}]}", paths: "topology.dims",
			want: "2x3|2x4"},
		"all": {study: "topology: {family: ndt, n: 2, k: 4, ports: {choose: all}}", paths: "topology.ports",
			want: "0+ 0-|0+ 1+|0+ 1-"},
		"units": {study: ring + "link: {rate: 50 GB/s, latency: 1.5µs}", paths: "link.rate link.latency",
			want: "400Gbps 1.5us"},
		"any case": {study: "Topology: {Family: Flattened-Butterfly, DIMS: 4x4}\nrouting: DOR",
			paths: "topology.family topology.dims routing.algorithm", want: "hyperx 4x4 minimal"},
		"JSON": {study: `{"topology": {"family": "mesh", "dims": {"choose": [[2], [3]]}}}`,
			paths: "topology.dims", want: "2|3"},
		"branches": {
			study: "topology: {choose: [{family: torus, dims: [4], p: {from: 1, to: 2}}, {family: dragonfly, h: 2}]}",
			paths: "topology.family topology.p topology.h", want: "dragonfly 2|torus 1|torus 2",
		},
		"variables": {
			study: "variables: {h: {choose: [1, 2]}}\ntopology: {family: dragonfly, h: {expr: h}, p: {expr: h}, a: " +
				"{expr: 2 * h}}",
			paths: "topology.h topology.a", want: "1 2|2 4",
		},
		"a computed value out of range": {
			study: ring + "variables: {v: {choose: [1, 40]}}\nswitch: {vcs: {expr: 2 * v}}",
			paths: "switch.vcs", want: "2|invalid",
		},
		"variants": {
			study: ring + "switch: {vcs: 4}\nvariants: {plain: {}, fly: {topology: {family: dragonfly, h: 1}, " +
				"routing: ugal}}",
			paths: "topology.family topology.dims routing.algorithm switch.vcs", want: "dragonfly ugal 4|torus 4 " +
				"minimal 4",
		},
		"presets": {
			study: ring + "switch: {preset: {choose: all}, vcs: 4}", paths: "link.rate topology.radix " +
				"switch.architecture switch.vcs",
			want: "100Gbps 48 hierarchical 4|400Gbps 64 crossbar 4",
		},
		"set adds": {study: ring, set: []string{"link.tiers.dim0.parallel=2"},
			paths: "link.tiers.dim0.parallel", want: "2"},
		"set indexes": {study: "topology: {family: mesh, dims: [2, 3]}", set: []string{"topology.dims.1=5"},
			paths: "topology.dims", want: "2x5"},
		"set fixes a choice": {study: ring + "switch: {vcs: {choose: [2, 4]}}", set: []string{"switch.vcs=3"},
			paths: "switch.vcs", want: "3"},
		"set opens a choice": {study: ring, set: []string{"switch.vcs={choose: [2, 4]}"}, paths: "switch.vcs",
			want: "2|4"},
		"set reaches options": {study: "topology: {choose: [{family: mesh, dims: [2]}, {family: torus, dims: [3]}]}",
			set: []string{"topology.p=2"}, paths: "topology.p", want: "2|2"},
	} {
		t.Run(name, func(t *testing.T) {
			study, err := read(c.study, c.set...)
			if err != nil {
				t.Fatal(err)
			}
			got := values(t, study, c.paths)
			if strings.Join(got, "|") != c.want || study.Size() != float64(len(got)) {
				t.Errorf("got %q in a space of %v, want %q", got, study.Size(), c.want)
			}
			if again := values(t, testkit.Must(read(study.Text())), c.paths); !slices.Equal(again, got) {
				t.Errorf("its own text gives %q", again)
			}
		})
	}
}

func TestBadInputNamesItsPlaceAndCause(t *testing.T) {
	bomb := "a: &a [1,1,1,1,1,1,1,1,1]\n"
	for c := 'b'; c < 'm'; c++ {
		bomb += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+",", 8) + "1]\n"
	}
	for _, c := range []struct{ study, place, cause string }{
		{"", "s.yaml", "empty"},
		{"switch: {vcs: 2}", "s.yaml:1", "topology is missing"},
		{ring + "swich: {}", "s.yaml:2:1", `"switch"`},
		{ring + "switch: {vcs: 2, vcs: 4}", "s.yaml:2:", "vcs"},
		{ring + "switch: {latency: 100}", "s.yaml:2:19", "unit"},
		{ring + "switch: {vcs: [2, 4]}", "s.yaml:2:15", "choose"},
		{ring + "switch: {vcs: {choose: [2, 400]}}", "s.yaml:2:28", "limit of 64"},
		{ring + "switch: {vcs: {chose: [2]}}", "s.yaml:2:", `"choose"`},
		{ring + "switch: {vcs: {from: 1, to: 1e9}}", "s.yaml:2:", "limit"},
		{ring + "switch: {vcs: {expr: 2 * w}}", "s.yaml:2:", "variable"},
		{ring + "variables: {a: {expr: b}, b: {expr: a}}", "s.yaml:2:", "depends on itself"},
		{ring + "link: {tiers: {global: {rate: 1Gbps}}}", "s.yaml:2:16", "tier"},
		{ring + "workload: {load: 500Gbps}", "s.yaml:2:18", "above the endpoint's link"},
		{ring + "workload: {matrix: absent.csv}", "s.yaml:2:20", "absent.csv"},
		{ring + "switch: {vcs: {choose: [2, 4]}}\nbaseline: {routing: minimal}", "s.yaml:3:", "leaves open"},
		{ring + "workload: {application: stencil, load: 0.1}", "s.yaml:2:40", "steady traffic"},
		{ring + "workload: {repeat: 3}", "s.yaml:2:20", "key of a job that ends"},
		{ring + "workload: {load: 0.1, jobs: [{}]}", "s.yaml:2:12", "beside jobs"},
		{ring + "workload: [{name: a}, {name: A}]", "s.yaml:2:", "two jobs"},
		{ring + "workload: {application: stencil, size: 100GiB, repeat: 1000}\nsimulation: {model: packet}",
			"s.yaml:2:", "limit"},
		{ring + "qos: {classes: [voice]}\nworkload: {class: vioce}", "s.yaml:3:19", `"voice"`},
		{ring + "qos: {classes: [{name: a, share: 30}]}", "s.yaml:2:34", "30%"},
		{ring + "qos: {scheduler: dtable, classes: [a], table: ['b:4']}", "s.yaml:2:", "b:4"},
		{ring + "routing: {algorithm: powar, threshold_on: 0.3}", "s.yaml:2:", "twice"},
		{ring + "power: {policy: pdt, profile: {sleep: 1us}}", "s.yaml:2:", "wake"},
		{"topology: {family: taurus}", "s.yaml:1:20", `"torus"`},
		{"topology: {family: torus, dims: [4], taper: 2}", "s.yaml:1:38", "taper"},
		{"topology: {family: ndt, n: 3, k: 4, ports: 0+ 1+}", "s.yaml:1:", "each card has 3"},
		{"topology: {family: torus, dims: [4000, 4000, 4000]}", "s.yaml:1:", "too large"},
		{"topology: {family: torus", "s.yaml:1:", ""},
		{bomb, "s.yaml", "limit"},
		{strings.Repeat("[", 100_000), "s.yaml", "limit"},
	} {
		_, err := read(c.study)
		if !input.IsError(err) || !strings.HasPrefix(err.Error(), c.place) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.80q: got %v, want bad input at %s about %s", c.study, err, c.place, c.cause)
		}
	}
}

func TestUnequalWorkIsNotFair(t *testing.T) {
	const rates = "link: {rate: {choose: [100Gbps, 200Gbps]}}\n"
	for text, fair := range map[string]bool{
		"workload: {load: {choose: [0.1, 0.2]}}":         false,
		"endpoints: {choose: [2, 4]}":                    false,
		rates + "workload: {load: 0.1}":                  false,
		rates + "workload: {load: 10Gbps}":               true,
		"workload: {packet: {choose: [1KiB, 4KiB]}}":     true,
		"simulation: {precision: {choose: [0.01, 0.1]}}": false,
	} {
		if err := testkit.Must(read(ring + text)).CheckFair(); (err == nil) != fair {
			t.Errorf("%q: got %v, want fair = %v", text, err, fair)
		}
	}
}

func TestADesignsJSONAndTextAreAStudyOfThatDesign(t *testing.T) {
	for _, name := range spaces.Examples() {
		for _, design := range testkit.Must(spaces.Example(name, spaces.Options{})).Sample() {
			want := string(testkit.Must(json.Marshal(design)))
			for _, text := range []string{want, design.Text()} {
				again, err := read(text)
				if err != nil {
					t.Fatalf("%s: %v", text, err)
				}
				if got := string(testkit.Must(json.Marshal(testkit.Must(again.Only())))); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		}
	}
}

func TestPathsAreRelativeToTheStudy(t *testing.T) {
	path := testkit.File(t, "s.yaml", ring+"workload: {matrix: m.csv}")
	matrix := filepath.Join(filepath.Dir(path), "m.csv")
	if err := os.WriteFile(matrix, []byte("src,dst,bytes\n0,1,5\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if text := testkit.Must(spaces.Load(path, spaces.Options{})).Text(); !strings.Contains(text, matrix) {
		t.Errorf("the study's text lacks %s:\n%s", matrix, text)
	}
}
