// Package studykit lets the tests of the simulator state a design as a study does, with its defaults.
package studykit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdse/netdse/spaces"
)

// Design returns the one design of a study, whose text is formatted as by fmt.Sprintf.
func Design(t testing.TB, format string, args ...any) *spaces.Design {
	t.Helper()
	study, err := spaces.Read(strings.NewReader(fmt.Sprintf(format, args...)), "test", spaces.Options{})
	if err != nil {
		t.Fatal(err)
	}
	design, err := study.Only()
	if err != nil {
		t.Fatal(err)
	}
	return design
}
