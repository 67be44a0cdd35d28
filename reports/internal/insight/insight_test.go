package insight

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
)

func TestEffectsUndoASearchsBias(t *testing.T) {
	// A search that takes the fast link mostly with the slow topology hides the link's effect from plain means.
	random := rand.New(rand.NewPCG(1, 2))
	parameters := []Parameter{
		{Name: "family", Levels: []string{"a", "b"}}, {Name: "rate", Levels: []string{"slow", "fast"}},
		{Name: "idle", Levels: []string{"x", "y", "z"}}, {Name: "taper", Levels: []string{"1", "2"}},
	}
	var latency Response
	for range 300 {
		family := random.IntN(2)
		taper := random.IntN(2)
		rate := family
		value := []float64{100, 400}[family]
		if random.IntN(8) == 0 {
			rate = 1 - rate
		}
		value *= []float64{1, 0.5}[rate]
		if family == 1 {
			taper = Absent
		} else {
			value *= []float64{1, 1.2}[taper]
		}
		for i, level := range []int{family, rate, random.IntN(3), taper} {
			parameters[i].Of = append(parameters[i].Of, level)
		}
		latency.Values = append(latency.Values, value)
		latency.HalfWidths = append(latency.HalfWidths, 1)
	}
	for index, want := range map[int]float64{1: 0.5, 2: 1, 3: 1.2} {
		got := Effects(parameters, index, []Response{latency})[0]
		testkit.Near(t, parameters[index].Name, got.Means[1]/got.Means[0], want, 1e-4)
		if got.None != (want == 1) || got.Rough {
			t.Errorf("%s: %+v", parameters[index].Name, got)
		}
	}
}

func TestNoEffectIsClaimedForALevelThatWasNeverCompared(t *testing.T) {
	parameters := []Parameter{
		{Levels: []string{"a", "b", "c"}, Of: []int{0, 1, 2, 2}},
		{Levels: []string{"x", "y"}, Of: []int{Absent, Absent, 0, 1}},
	}
	response := Response{Values: []float64{0, 0, 5, 7}, HalfWidths: make([]float64, 4)}
	if got := Effects(parameters, 0, []Response{response})[0]; got.None {
		t.Errorf("got %+v", got)
	}
}

func TestHistoryIsTheAreaWorkedOutByHand(t *testing.T) {
	// The reference point is (4, 4), and the last front covers 12.
	finds := []Find{
		{After: 3, Point: []float64{0, 2}},
		{After: 1, Point: []float64{3, 3}},
		{After: 4, Point: []float64{2, 0}},
	}
	got, ofBaseline := History(finds, 6, []float64{2, 2})
	want := [][2]float64{{1, 1.0 / 12}, {3, 8.0 / 12}, {4, 1}, {6, 1}}
	if !slices.Equal(got, want) || ofBaseline != 4.0/12 {
		t.Errorf("got %v and %v, want %v and a third", got, ofBaseline, want)
	}
}
