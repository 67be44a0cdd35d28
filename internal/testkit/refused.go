package testkit

import (
	"testing"

	"github.com/netdse/netdse/internal/input"
)

// Refused reports whether a reader gave an error, and fails the test if that is not marked as bad input.
func Refused(t testing.TB, err error) bool {
	t.Helper()
	if err != nil && !input.IsError(err) {
		t.Fatalf("%v is not marked as bad input", err)
	}
	return err != nil
}
