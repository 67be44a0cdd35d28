package testkit

import (
	"os"
	"testing"
)

// IsLong reports whether the tests run at full size, as they do under make test-long.
func IsLong() bool { return os.Getenv("NETDSE_LONG") != "" }

// Long skips a test that needs a large network or many seeds, unless IsLong.
func Long(t testing.TB) {
	t.Helper()
	if !IsLong() {
		t.Skip("it is slow; make test-long runs it")
	}
}
