package model_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

func TestCanonicalSectionsKeepOnlyTheKeysThatHaveAnEffect(t *testing.T) {
	routing := model.Routing{Ties: route.Parity, Bias: new(unit.KiB), ThresholdOn: new(0.5), Period: unit.Microsecond}
	chip := model.Switch{Latency: 80, Flit: model.DefaultFlit, Split: "worst", GroupPorts: 4}
	grouped := chip
	grouped.Architecture = model.Hierarchical
	draws := []param.Decl{{Name: "draws", Default: param.Int(2)}}
	tiers := model.Link{Tiers: map[string]model.Tier{"level2": {Parallel: 2}, "global": {Parallel: 3}}}
	same(t, "a plain routing", routing.Canonical(route.Algorithm{Name: "a"}, false), model.Routing{Algorithm: "a"})
	same(t, "a routing with ties and detours",
		routing.Canonical(route.Algorithm{Name: "a", Detour: route.DetourIfCongested}, true),
		model.Routing{Algorithm: "a", Ties: route.Parity, Bias: new(unit.KiB)})
	same(t, "a sparing routing of the graph",
		routing.Canonical(route.Algorithm{Name: "a", Paths: route.UpThenDown, Choice: route.Sparing}, true),
		model.Routing{Algorithm: "a", ThresholdOn: new(0.5), Period: unit.Microsecond})
	same(t, "a routing's own default", routing.Canonical(route.Algorithm{Params: draws}, false).Params.Int("draws"), 2)
	same(t, "a crossbar", chip.Canonical(), model.Switch{Latency: 80})
	same(t, "a hierarchical switch", grouped.Canonical(),
		model.Switch{Latency: 80, Architecture: model.Hierarchical, GroupPorts: 4, GroupLatency: new(unit.Time(50))})
	same(t, "a tree's tiers", tiers.Canonical([]string{"level#"}, nil).Tiers,
		map[string]model.Tier{"level2": {Parallel: 2}})
	same(t, "the tiers that were given", len(tiers.Tiers), 2)
	same(t, "a host of one xPU", (&model.Host{XPUs: 1, Bandwidth: unit.Gbps}).Canonical(false), nil)
	same(t, "a host's NICs", (&model.Host{XPUs: 4}).Canonical(false), &model.Host{XPUs: 4, NICs: 4})
	same(t, "no faults", (&model.Faults{Seed: new(3)}).Canonical(), nil)
	same(t, "one plane", model.Topology{Planes: 1}.Canonical().Planes, 0)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestASimulationDependsOnAProfilesTimesAndNotOnItsNameOrDraw(t *testing.T) {
	simulated := func(profile model.Profile) model.Network {
		n := model.Network{Power: model.Power{Policy: "pdt", Profile: &profile}}
		return n.Simulated(model.WithoutDraws)
	}
	named := model.Profile{Name: "standard", Sleep: 1, Wake: 2, Ratio: 0.1}
	if !reflect.DeepEqual(simulated(named), simulated(model.Profile{Sleep: 1, Wake: 2, Ratio: 0.7})) {
		t.Error("another name and draw make another simulation")
	}
	if reflect.DeepEqual(simulated(named), simulated(model.Profile{Sleep: 1, Wake: 3, Ratio: 0.1})) {
		t.Error("another time to wake makes the same simulation")
	}
}

func TestARoutingsOwnKeysSurviveJSON(t *testing.T) {
	const text = `{"algorithm":"best-of","ties":"split","draws":3}`
	var routing model.Routing
	testkit.Must(0, json.Unmarshal([]byte(text), &routing))
	if got := string(testkit.Must(json.Marshal(routing))); got != text || routing.Params.Int("draws") != 3 {
		t.Errorf("got %s, want %s", got, text)
	}
}

// 2,500 bytes go as pieces of 1,000, 1,000 and 700, since the two further ones each carry a header of 100.
func TestAPathTimesThePiecesOfAPacket(t *testing.T) {
	path := model.Path{HeadLatency: 5000, PicosecondsPerByte: 20, MTU: 1000, Header: 100}
	job := traffic.Job{Packet: traffic.Sizes{Sizes: []unit.Bytes{2500}}}
	same(t, "the latency", path.ZeroLoadLatency(job), 5000+2700*20)
}
