// Package sleep is link power management, for every model: the policies that say after how much idle time a link starts
// to sleep, the states through which it then passes, and POWAR's count of links. None of them needs a timer.
//
// A policy is one file and one entry in the table of this file. No other code knows it by name.
package sleep

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// policies is the table of the values of power.policy.
var policies = []Policy{alwaysOn, pdt, perfBound, perfBoundCorrect}

// Policy is a value of power.policy: a rule for a link's threshold, which is the idle time after which it starts to
// sleep. It sets either Threshold or Learning. Its functions get settings that have their defaults and their profile.
type Policy struct {
	// Name is what a study writes, and Help says what the policy does.
	Name, Help string
	// Reads returns those of the keys that have an effect under the policy, and leaves the others zero. The keys
	// policy, profile and sleep need not be among them. The rest makes no new design, and is zero when the policy runs.
	Reads func(p model.Power) model.Power
	// ImpliedBy lists the keys that select the policy in a section that names none. The later in the table wins.
	ImpliedBy []string

	// Threshold returns the threshold, if all links have the same and it never changes.
	Threshold func(p *model.Power) unit.Time
	// Learning is set if each link finds its own.
	Learning *Learning
}

// Learning is the part of a policy under which each link finds its own threshold. The argument routeLinks is the mean
// number of links on a route.
type Learning struct {
	// New returns the learner of one link.
	New func(p *model.Power) Learner
	// First returns the threshold of a link that has seen no gap.
	First func(p *model.Power, routeLinks float64) unit.Time
	// Time returns about how long a link needs to learn. The warm-up, or the rehearsal of a job, lasts as long if it
	// can afford to.
	Time func(p *model.Power, routeLinks float64) unit.Time
	// Footprint returns the most bytes that one learner needs.
	Footprint func(p *model.Power) float64
	// Formula returns the threshold, in picoseconds, at which a link with such gaps settles. If it is nil, the analytic
	// model refuses the policy.
	Formula func(p *model.Power, routeLinks float64, gaps Gaps) float64
}

// Learner finds the threshold of one link. It draws no random numbers.
type Learner interface {
	// Learn is told of an idle gap that ends now, and returns the threshold for the next. The link has slept if the gap
	// is longer than the past's threshold.
	Learn(past Past, gap, now unit.Time) unit.Time
	// Mature is called when the time for learning is over, which may be less than Learning.Time. It returns the
	// threshold that the link is heading for, or just the past's. Gaps go on being told afterwards.
	Mature(past Past, now unit.Time) unit.Time
	// Rewind says that the clock starts again: the given time is 0 from here on.
	Rewind(now unit.Time)
}

// Past is what is known of every link that learns.
type Past struct {
	// Threshold is the one in force.
	Threshold unit.Time
	// Packets counts those that it has sent, or in the flow model the messages. RouteShares adds up 1/h over them,
	// where h is the number of links on the route.
	Packets, RouteShares float64
}

// Gaps describes the idle gaps of a link to a formula. Times are in picoseconds, and rates are gaps in a picosecond.
type Gaps struct {
	// The gaps within a burst, which are all that steady traffic has, are exponential.
	ShortRate, ShortMean float64
	// Those between bursts last for LongLeast, and an exponential time on top.
	LongRate, LongLeast, LongMean float64
}

// alwaysOn is the one policy with neither a threshold nor learning.
var alwaysOn = Policy{
	Name:  model.AlwaysOn,
	Help:  "no link ever sleeps",
	Reads: func(model.Power) model.Power { return model.Power{} },
}

// Policies returns all that there are.
func Policies() []Policy { return slices.Clone(policies) }

func indexOf(p *model.Power) int {
	name := cmp.Or(p.Policy, model.AlwaysOn)
	return slices.IndexFunc(policies, func(policy Policy) bool { return policy.Name == name })
}

// Check reports a policy that does not exist. All other functions take only settings that have passed it.
func Check(p *model.Power) error {
	if indexOf(p) >= 0 {
		return nil
	}
	var names []string
	for _, policy := range policies {
		names = append(names, policy.Name)
	}
	return input.Unknown("policy", p.Policy, names)
}

func policyOf(p *model.Power) *Policy { return &policies[indexOf(p)] }

// Canonical returns the settings without the keys that have no effect under their policy.
func Canonical(p model.Power) model.Power {
	used := policyOf(&p).Reads(p)
	used.Policy = p.Policy
	if p.Sleeps() {
		used.Profile = p.Profile
		used.Sleep = p.Sleep
	}
	return used
}

// Learns reports whether each link finds its own threshold.
func Learns(p *model.Power) bool { return policyOf(p).Learning != nil }

// FixedThreshold returns the threshold of links that sleep and do not learn, and reports whether they are such.
func FixedThreshold(p *model.Power) (threshold unit.Time, fixed bool) {
	policy := policyOf(p)
	if policy.Threshold == nil {
		return 0, false
	}
	return policy.Threshold(p), true
}

// SettlingTime returns about how long a link that can sleep takes to settle, on routes of so many links: to learn its
// threshold, if it does, and to reach its deepest mode when idle.
func SettlingTime(p *model.Power, routeLinks float64) unit.Time {
	policy := policyOf(p)
	if policy.Learning != nil {
		return descent(p.Profile) + policy.Learning.Time(p, routeLinks)
	}
	return descent(p.Profile) + policy.Threshold(p)
}

// Footprint returns the most bytes that a link needs for learning.
func Footprint(p *model.Power) float64 {
	if learning := policyOf(p).Learning; learning != nil {
		return learning.Footprint(p)
	}
	return 0
}

// HasFormula reports whether the analytic model can estimate links with these settings.
func HasFormula(p *model.Power) bool {
	learning := policyOf(p).Learning
	return learning == nil || learning.Formula != nil
}

// SteadyThreshold returns the threshold, in picoseconds, at which a link with such gaps settles. The link must be able
// to sleep, and its policy must have a formula.
func SteadyThreshold(p *model.Power, routeLinks float64, gaps Gaps) float64 {
	policy := policyOf(p)
	if policy.Learning != nil {
		return policy.Learning.Formula(p, routeLinks, gaps)
	}
	return float64(policy.Threshold(p))
}
