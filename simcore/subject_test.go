package simcore_test

import (
	"fmt"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/studykit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

// subject is a network and a job, written as a study.
type subject struct {
	*simcore.Machine
	simcore.Trial
	Workload traffic.Workload
}

func fit(t *testing.T, format string, args ...any) *simcore.Blueprint {
	t.Helper()
	design := studykit.Design(t, format, args...)
	return testkit.Must(simcore.Builtin().Fit(design.Network, design.Jobs(), design.Simulation.Memory))
}

func tryBuild(t *testing.T, format string, args ...any) (subject, error) {
	t.Helper()
	return buildIn(t, simcore.Builtin(), studykit.Design(t, format, args...))
}

func buildIn(t *testing.T, registry simcore.Registry, design *spaces.Design) (subject, error) {
	t.Helper()
	blueprint, err := registry.Fit(design.Network, design.Jobs(), design.Simulation.Memory)
	if err != nil {
		return subject{}, err
	}
	s := subject{Workload: *design.Workload, Trial: simcore.Trial{Simulation: design.Simulation, AllLinks: true}}
	if s.Machine, err = blueprint.Build(); err == nil {
		s.Routes, err = s.Inspect(t.Context(), s.Place(s.Workload))
	}
	return s, err
}

func build(t *testing.T, format string, args ...any) subject {
	t.Helper()
	s, err := tryBuild(t, format, args...)
	if err != nil {
		t.Fatalf("%s: %v", fmt.Sprintf(format, args...), err)
	}
	return s
}

func (s subject) run(t *testing.T) model.Counters {
	t.Helper()
	counters, err := s.tryRun(t)
	if err != nil {
		t.Fatal(err)
	}
	return counters
}

// tryRun simulates the subject's workload as it stands.
func (s subject) tryRun(t *testing.T) (model.Counters, error) {
	return s.Simulate(t.Context(), s.Place(s.Workload), s.Trial)
}
