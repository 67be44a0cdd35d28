package spaces_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// claims holds what each example is meant to show.
var claims = map[string]func(*testing.T, *dse.Ranking){
	"cluster": fiveFamiliesTradeOff,
}

func TestEveryExampleShowsWhatItIsFor(t *testing.T) {
	for _, name := range spaces.Examples() {
		t.Run(name, func(t *testing.T) {
			claims[name](t, testkit.Must(dse.Run(t.Context(), testkit.Must(spaces.Example(name, spaces.Options{})), dse.Options{})))
		})
	}
}

func fiveFamiliesTradeOff(t *testing.T, ranking *dse.Ranking) {
	families := map[string]bool{}
	for _, d := range ranking.Designs {
		if d.Status == model.OK {
			families[d.Design.Topology.Family] = true
		}
	}
	if len(families) != 5 {
		t.Errorf("only these families have an ok design: %v", families)
	}
	for _, name := range ranking.Objectives {
		by := func(a, b eval.Result) int { return cmp.Compare(a.Metrics[name], b.Metrics[name]) }
		if best, worst := slices.MinFunc(ranking.Front(), by), slices.MaxFunc(ranking.Front(), by); worst.Metrics[name] < 1.2*best.Metrics[name] {
			t.Errorf("on the front %s only runs from %v to %v", name, best.Metrics[name], worst.Metrics[name])
		}
	}
}
