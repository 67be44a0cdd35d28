package ports_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/netdse/netdse/dse/ports"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/topology/twin"
)

func TestSplitsEqualTheReference(t *testing.T) {
	for _, want := range testkit.JSON[struct {
		K, N, Stage int
		Count       float64     `json:"num_configs"`
		Paths       float64     `json:"paths_through_switch"`
		Least       float64     `json:"cross_min"`
		Most        float64     `json:"cross_max"`
		DownVsUp    float64     `json:"cross_down_vs_up"`
		Mean        float64     `json:"cross_mean"`
		Best        []twin.Mask `json:"best_masks"`
		NumWorst    int         `json:"num_worst"`
		Complement  *float64    `json:"complement_min_max_over_switches"`
	}](t, "testdata/tswitch.json") {
		q := ports.Tree{K: want.K, N: want.N}
		r := testkit.Must(q.Split(t.Context()))
		s := r.Stages[want.Stage]
		got := want
		got.Count = r.Count
		got.Paths = s.Paths
		got.Least = s.Crossings
		got.Most = s.Worst
		got.DownVsUp = s.DownVsUp
		got.Mean = math.Round(100*s.Mean) / 100
		got.Best = nil
		got.NumWorst = 0
		turns := twin.Tree{K: want.K, Stages: want.N}.Uniform(want.Stage, 1)
		for mask := range twin.Wirings(want.K, false) {
			if crossings := turns.Cross(mask).Total(); crossings == s.Crossings {
				got.Best = append(got.Best, mask)
			} else if crossings == s.Worst {
				got.NumWorst++
			}
		}
		q.Traffic = "complement"
		if want.Complement != nil {
			got.Complement = &testkit.Must(q.Split(t.Context())).Stages[want.Stage].OwnSplit
		}
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(s.Chip0, want.Best[0].Split(want.K).Ports()) {
			t.Errorf("chip 0 has %v:\n got %+v\nwant %+v", s.Chip0, got, want)
		}
	}
}

func TestLocalSearchReachesTheClosedFormOnLargeSwitches(t *testing.T) {
	for _, k := range []float64{12, 18, 32} {
		r := testkit.Must(ports.Tree{K: int(k), N: 3}.Split(t.Context()))
		half := k * k * k * k / 2
		bestAndWorst := [][2]float64{{half, 2 * k * k * (k*k - 1)}, {half, 2 * k * k * (k*k - k)}, {0, half}}
		for stage, want := range bestAndWorst {
			if s := r.Stages[stage]; [2]float64{s.Crossings, s.Worst} != want || r.Method != ports.Local {
				t.Errorf("k=%v by %s: %+v, want a best and a worst of %v", k, r.Method, s, want)
			}
		}
	}
}
