package traffic_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/simcore/traffic"
)

func TestAHostListPlacesRanksInTheOrderWritten(t *testing.T) {
	for text, want := range map[string][]int{
		"node[0-3,12],node20":   {0, 1, 2, 3, 12, 20},
		"node7, node[5, 1-2]":   {7, 5, 1, 2},
		"gpu-a100-[008-010]":    {8, 9, 10},
		"r1n10,r1n2,r1n[30-30]": {10, 2, 30},
	} {
		var got traffic.Placement
		if err := got.UnmarshalText([]byte(text)); err != nil || got.Rule != "" || !slices.Equal(got.Endpoints, want) {
			t.Errorf("%s gives %+v and %v, want the endpoints %v", text, got, err, want)
		}
	}
}

func TestAFaultyPlacementSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"spred":                        `did you mean "spread"`,
		"node[0-3":                     `"node[0-3" is not a host`,
		"node[0-3],":                   `"" is not a host`,
		"node1,login":                  `"login" is not a host`,
		"rack[0-1]n[0-3]":              "is not a host",
		"0-3":                          "is not a host",
		"node[]":                       `"" is not an endpoint`,
		"node[1-x]":                    `"1-x" is not an endpoint`,
		"node[-1]":                     `"-1" is not an endpoint`,
		"node[3-1]":                    "runs backwards",
		"node[0-3],node02":             "endpoint 2 twice",
		"a[0-1],b[2-3]":                `both "a" and "b"`,
		"node[0-99999999999999999999]": "not an endpoint from 0 to 16777215",
		"node[0-16777215]":             "more than 262144 hosts",
		"node[0-262143],node262144":    "more than 262144 hosts",
	} {
		if err := new(traffic.Placement).UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives the error %v, want one that says %s", text, err, want)
		}
	}
}
