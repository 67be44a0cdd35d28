package reference_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/reference"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces"
)

// BenchmarkUniform goes from a configuration to its result, for profiling.
func BenchmarkUniform(b *testing.B) {
	for _, run := range runs("latency") {
		if !strings.HasSuffix(run.Case, "_uniform") {
			continue
		}
		b.Run(fmt.Sprintf("%d/%s/%v", run.Endpoints, run.Case, run.Offered), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := reference.Simulate(b.Context(), run.Settings, nil, eval.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkFeatures runs the paths that BookSim's cases lack, so that the compiler's profile covers them too.
func BenchmarkFeatures(b *testing.B) {
	for name, text := range map[string]string{
		"classes": `{topology: {family: fattree, radix: 8, levels: 3}, power: {policy: pdt, threshold: 200ns}, simulation: {duration: 200us},
			qos: {scheduler: dtable, classes: [a, b]}, workload: [{class: a, load: 0.2}, {class: b, load: 0.2}]}`,
		"application": "{topology: {family: torus, dims: [4, 4, 4]}, power: perfbound, workload: {application: stencil}}",
	} {
		study := testkit.Must(spaces.Read(strings.NewReader(text), name, spaces.Options{}))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				e := testkit.Must(eval.New(study, eval.Options{Explain: true}))
				testkit.Must(e.Evaluate(b.Context(), e.Resolve(testkit.Must(study.Only()))))
			}
		})
	}
}
