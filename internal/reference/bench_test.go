package reference_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/reference"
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
