package trial_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/studykit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/internal/analysis"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/internal/trial"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/spaces"
)

const (
	steady = "{load: 0.1}"
	ending = "{collective: all-reduce, size: 64KiB}"
)

func place(design *spaces.Design) *network.Placement {
	fitter := network.Fitter{Registry: network.Registry(simcore.Builtin()), EngineBytes: trial.EngineBytes}
	blueprint := testkit.Must(fitter.Fit(design.Network, nil, design.Simulation.Memory))
	return blueprint.Place(*design.Workload)
}

// placeFor returns a small design with a workload that the model takes.
func placeFor(t *testing.T, m *trial.Model, sections string) *network.Placement {
	workload := ending
	if m.Estimates {
		workload = steady
	}
	return place(studykit.Design(t, "{topology: {family: torus, dims: [4]}, workload: %s, %s}", workload, sections))
}

func refusalOf(err error) string {
	var refusal *model.Refusal
	if errors.As(err, &refusal) {
		return refusal.Reason
	}
	return ""
}

func optionsOf[Section any](field string) []string {
	declared, _ := reflect.TypeFor[Section]().FieldByName(field)
	return strings.Split(declared.Tag.Get("options"), ",")
}

func TestTheStudyOffersEveryModelAndNoOther(t *testing.T) {
	names := []string{model.Auto}
	for _, m := range trial.Models {
		names = append(names, m.Name)
		if m.Help == "" || m.Estimates != (m.New == nil) {
			t.Errorf("%s needs help, and an engine unless it estimates", m.Name)
		}
	}
	if offered := optionsOf[model.Simulation]("Model"); !slices.Equal(offered, names) {
		t.Errorf("simulation.model offers %v, and the models are %v", offered, names)
	}
}

func TestEveryModelRefusesAMechanismThatItDoesNotList(t *testing.T) {
	for key, change := range map[string]func(*model.Network){
		"switch.architecture": func(n *model.Network) { n.Switch.Architecture = "novel" },
		"qos.scheduler":       func(n *model.Network) { n.QoS.Scheduler = "novel" },
		"host.contention":     func(n *model.Network) { n.Host.Contention = "novel" },
	} {
		for _, m := range trial.Models {
			placement := placeFor(t, m, "qos: {classes: [a]}, host: {xpus: 2}")
			settings := model.Simulation{Model: m.Name}
			if err := trial.Check(placement, settings); err != nil {
				t.Fatalf("%s refuses the plain design: %v", m.Name, err)
			}
			change(&placement.Blueprint.Network)
			want := "the " + m.Name + " model does not have " + key + ": novel; nor does any other"
			if got := refusalOf(trial.Check(placement, settings)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestThePacketModelHasEveryMechanismThatAStudyMayName(t *testing.T) {
	supported := trial.Find(model.Packet).Supports
	for key, values := range map[string][]string{
		"switch.architecture": optionsOf[model.Switch]("Architecture"),
		"qos.scheduler":       optionsOf[model.QoS]("Scheduler"),
		"host.contention":     optionsOf[model.Host]("Contention"),
	} {
		for _, value := range values {
			if !slices.Contains(supported, trial.Feature(key+": "+value)) {
				t.Errorf("it lacks %s: %s", key, value)
			}
		}
	}
}

func TestOnlyModelsWithQueuesTakeASelector(t *testing.T) {
	for _, m := range trial.Models {
		placement := placeFor(t, m, "")
		placement.Blueprint.Algorithm.Choice = route.BySelector
		got := refusalOf(trial.Check(placement, model.Simulation{Model: m.Name}))
		if m.Name == model.Packet || m.Name == model.Flit {
			if got != "" {
				t.Errorf("%s refuses it: %s", m.Name, got)
			}
		} else if !strings.HasSuffix(got, "by a selector; use simulation.model: packet") {
			t.Errorf("%s says %q", m.Name, got)
		}
	}
}

func TestEachModelTakesTheWorkloadsThatItIsTrueTo(t *testing.T) {
	const bursts = "{load: 0.1, burst: {active: 1us, idle: 1us}}"
	for sections, want := range map[string]string{
		"workload: " + steady:                                       "packet flit analytic",
		"workload: " + ending:                                       "packet flit flow ideal",
		"workload: [" + ending + ", " + steady + "]":                "packet flit flow",
		"workload: [" + ending + ", " + bursts + "]":                "packet flit",
		"workload: [" + ending + ", " + steady + "], power: pdt":    "packet flit",
		"workload: [" + ending + ", " + steady + "], routing: ugal": "packet flit",
	} {
		placement := place(studykit.Design(t, "{topology: {family: torus, dims: [4]}, %s}", sections))
		var admitted []string
		for _, m := range trial.Models {
			if trial.Check(placement, model.Simulation{Model: m.Name}) == nil {
				admitted = append(admitted, m.Name)
			}
		}
		if got := strings.Join(admitted, " "); got != want {
			t.Errorf("%s: got %s, want %s", sections, got, want)
		}
	}
}

func TestRunsThatShareAPlacementDoNotAffectEachOther(t *testing.T) {
	for _, workload := range []string{steady, ending, "{application: stencil, jitter: 10%}"} {
		design := studykit.Design(t, `{topology: {family: torus, dims: [4], planes: 2}, host: {xpus: 2}, workload: %s,
			simulation: {precision: 20%%}}`, workload)
		placement := place(design)
		machine := testkit.Must(network.Build(placement.Blueprint))
		routes := testkit.Must(analysis.Routes(t.Context(), machine, placement))
		same := trial.Trial{Machine: machine, Placement: placement, Routes: routes, Simulation: design.Simulation}
		first := testkit.Must(trial.Run(t.Context(), same))
		second := testkit.Must(trial.Run(t.Context(), same))
		if first.Packets == 0 || !reflect.DeepEqual(first, second) {
			t.Errorf("%s: got %+v, and then %+v", workload, first.Traffic, second.Traffic)
		}
	}
}
