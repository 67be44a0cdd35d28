package hostlist_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input/hostlist"
)

func FuzzExpand(f *testing.F) {
	f.Add("n[01-03,7],rack[1-2]-gpu[0-1] login")
	f.Fuzz(func(t *testing.T, list string) {
		names, err := hostlist.Expand(list)
		if err != nil {
			return
		}
		if again, err := hostlist.Expand(strings.Join(names, ",")); !slices.Equal(again, names) {
			t.Errorf("its names expand to %q and %v, want %q", again, err, names)
		}
	})
}
