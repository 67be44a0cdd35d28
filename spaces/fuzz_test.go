package spaces_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces"
)

// FuzzStudy covers the catalogue, quantities, expressions and --set too.
func FuzzStudy(f *testing.F) {
	for _, name := range []string{"cluster", "every-family", "collectives"} {
		f.Add(testkit.Must(spaces.ExampleText(name)), "search.seed=2")
	}
	f.Add("variables: {h: {from: 2, to: 4}}\ntopology: &t {family: dragonfly, p: {expr: h}, a: {expr: 2*h}}\n"+
		"variants: {a: {topology: {<<: *t}}}", "link.rate=1 GB/s")
	f.Add("topology:\n\tfamily: torus\n\tdims: 4x4\ncatalogue: {usd_per_kwh: 0.1}\n"+
		"constraints: [topology.p < 2 && cost_usd < 1e9]", "qos={classes: [a, b], table: ['a:1', b: 2]}")
	f.Add(`{"topology": {"family": "ndt", "n": 3, "k": 2, "ports": "0+ 0- 1+"}, "workload": [{"load": "1%", `+
		`"placement": "n[1-4]"}]}`, "workload.0.packet={from: 1KiB, to: 4KiB, times: 2}")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text, assignment string) {
		if strings.Contains(text+assignment, "/") && strings.Contains(text+assignment, "..") ||
			strings.Contains(text+assignment, "/dev") {
			t.Skip("it may name a file outside its folder")
		}
		study, err := spaces.Read(strings.NewReader(text), "study", spaces.Options{Set: []string{assignment}, Dir: dir})
		if err == nil {
			_, err = eval.New(study, eval.Options{})
		}
		if testkit.Refused(t, err) {
			return
		}
		again, err := spaces.Read(strings.NewReader(study.Text()), "its own text", spaces.Options{Dir: dir})
		if err != nil || again.Size() != study.Size() {
			t.Fatalf("%v, or another size, from\n%s", err, study.Text())
		}
	})
}
