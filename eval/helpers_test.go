package eval_test

import (
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
)

// figure returns a metric, and ends the test if it is absent, so that it cannot pass as 0.
func figure(t testing.TB, values eval.Values, name string) float64 {
	t.Helper()
	value, has := values[name]
	if !has {
		t.Fatalf("there is no %s among %v", name, values)
	}
	return value
}

// sized returns the size of a test: the larger in a long run.
func sized[T any](usual, long T) T {
	if testkit.IsLong() {
		return long
	}
	return usual
}
