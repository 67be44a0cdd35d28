package simcore

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/internal/analysis"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/internal/trial"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// Generic returns the network and the scenarios whose Survey serves this design, and all that differ from it only in
// their rate, buffers, virtual channels, switch timing, link sleep or schedulers, or in the load, sizes and timing of
// steady packets.
func (b *Blueprint) Generic(scenarios []traffic.Scenario, own model.Particulars) (*Blueprint, []traffic.Scenario) {
	generic, scenarios := analysis.Generic(b.fitted, scenarios, own)
	return newBlueprint(generic), scenarios
}

// Survey is the structure of a generic network, and its routes with the loads that the analytic model needs. It is
// small, and immutable.
type Survey struct{ found *analysis.Survey }

// Survey walks the routes of each scenario.
func (m *Machine) Survey(ctx context.Context, scenarios []traffic.Scenario) (*Survey, error) {
	found, err := analysis.NewSurvey(ctx, m.built, scenarios)
	if err != nil {
		return nil, err
	}
	return &Survey{found: found}, nil
}

// Lacks returns the settings of a network in which the survey of its generic one cannot stand for it.
func (s *Survey) Lacks(b *Blueprint) model.Particulars { return s.found.Lacks(b.fitted) }

// Outline is what a survey tells of one design.
type Outline struct {
	Structure model.Structure
	// Routes holds those of each scenario.
	Routes []model.Routes

	survey    *analysis.Survey
	blueprint *network.Blueprint
	scenarios []traffic.Scenario
}

// For returns the outline of a design for which the survey lacks nothing.
func (s *Survey) For(b *Blueprint, scenarios []traffic.Scenario) *Outline {
	o := &Outline{survey: s.found, blueprint: b.fitted, scenarios: scenarios}
	o.Structure, o.Routes = s.found.For(b.fitted, scenarios)
	return o
}

// CanEstimate reports whether the analytic model has every feature of the design, in all its scenarios.
func (o *Outline) CanEstimate() bool {
	analytic := trial.Find(model.Analytic)
	return !slices.ContainsFunc(o.scenarios, func(s traffic.Scenario) bool {
		return analytic.CheckFeatures(o.blueprint, s.Workload) != nil
	})
}

// Estimate returns the analytic model's counters for a scenario of a design that it can estimate, and the load as a
// multiple of what it takes the network to carry. Nothing counts as saturated: a network that is has the figures of one
// at the brink.
func (o *Outline) Estimate(scenario int, explain bool) (_ model.Counters, strain float64) {
	estimator := o.survey.Estimator(o.blueprint, scenario, o.scenarios[scenario].Workload, o.Routes[scenario])
	estimator.AtAnyLoad = true
	estimator.Explain = explain
	return estimator.Estimate()
}
