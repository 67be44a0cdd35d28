package hostlist

import (
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	for list, want := range map[string]string{
		"login":                  "login",
		"n[08-10, 3], n1":        "n08 n09 n10 n3 n1",
		"r[1-2]-n[9-10].cluster": "r1-n9.cluster r1-n10.cluster r2-n9.cluster r2-n10.cluster",
		"n[3-1]":                 "rising range",
		"n[1":                    "is not a host",
		"n1,":                    "is not a host",
		"n[0-999]x[0-999]":       "more than 262144 hosts",
	} {
		names, err := Expand(list)
		if got := strings.Join(names, " "); err == nil && got != want ||
			err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %q and %v, want %q", list, got, err, want)
		}
	}
}
