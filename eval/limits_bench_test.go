package eval_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// BenchmarkInspect100k inspects 100,000 endpoints in every family that sizes itself. Its peak-MiB is the most that the
// process has held so far, so a single case gives its own.
func BenchmarkInspect100k(b *testing.B) {
	cases := [][2]string{{"sparse-jellyfish", "jellyfish, p: 1, degree: 6"}}
	for _, family := range simcore.Builtin().Families {
		if !family.Explicit {
			cases = append(cases, [2]string{family.Name, family.Name + ", radix: 144"}) // which pdn needs
		}
	}
	for _, c := range cases {
		for _, routing := range []string{"minimal", "ugal"} {
			b.Run(c[0]+"/"+routing, func(b *testing.B) {
				text := fmt.Sprintf("{endpoints: 100000, topology: {family: %s}, routing: %s, switch: {vcs: 16}}", c[1], routing)
				for b.Loop() {
					study := testkit.Must(spaces.Read(strings.NewReader(text), "benchmark", spaces.Options{}))
					e := testkit.Must(eval.New(study, eval.Options{Parts: true}))
					if r := testkit.Must(e.Inspect(b.Context(), e.Resolve(testkit.Must(study.Only())))); r.Status != model.OK {
						b.Fatal(r.Reason)
					}
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys>>20), "peak-MiB")
			})
		}
	}
}
