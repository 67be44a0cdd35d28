package model

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// Power says when links sleep. Each policy declares which of the other keys it reads.
type Power struct {
	Policy    string     `json:"policy" shorthand:"true" default:"always-on" words:"sleep-policies" help:"the rule for when an idle link starts to sleep"`
	Profile   *Profile   `json:"profile,omitempty" help:"the low-power mode: a name, or a mapping; by default the one for each tier's rate"`
	Threshold *unit.Time `json:"threshold,omitempty" default:"10us" max:"1000s" help:"under pdt, the idle time after which a link starts to sleep"`
	Bound     float64    `json:"bound,omitempty" default:"0.01" min:"1e-6" max:"1" help:"under perfbound, the share of time that the links of a route may spend waking, together"`
	Ageing    string     `json:"ageing,omitempty" default:"none" options:"none,clear,ring" help:"how perfbound forgets idle gaps: none keeps all, clear drops them after each window, and ring keeps the latest window"`
	Window    int        `json:"window,omitempty" default:"1000" min:"1" max:"1000000" help:"under perfbound, the number of idle gaps in a window of ageing"`
	Sleep     string     `json:"sleep,omitempty" default:"cable" options:"cable,direction" help:"whether a cable sleeps as a whole, when both directions are idle, or each direction by itself"`
}

// AlwaysOn is the one policy under which no link sleeps.
const AlwaysOn = "always-on"

// Sleeps reports whether links ever sleep.
func (p Power) Sleeps() bool { return p.Policy != "" && p.Policy != AlwaysOn }

// SleepsInPairs reports whether the two directions of a cable sleep together.
func (p Power) SleepsInPairs() bool { return p.Sleep == "cable" }

// Profile is a link's low-power mode, after Energy Efficient Ethernet.
type Profile struct {
	// Name is empty for a user's own profile.
	Name string `json:"-"`
	// Links is the rates for which a built-in profile is meant.
	Links RateRange `json:"-"`
	// Hypothetical marks a mode that no standard defines.
	Hypothetical bool      `json:"-"`
	Sleep        unit.Time `json:"sleep" required:"true" max:"1s" help:"the time to enter low power, which cannot be cut short"`
	Wake         unit.Time `json:"wake" required:"true" max:"1s" help:"the time to wake from low power"`
	Ratio        float64   `json:"ratio" default:"0.1" min:"0" max:"1" help:"the draw in low power, as a fraction of the active draw"`
	Deep         *DeepMode `json:"deep,omitempty" help:"for dual mode: a second, deeper mode"`
}

// RateRange is the rates from From up to, but not including, Below. A Below of 0 is no limit.
type RateRange struct{ From, Below unit.Rate }

// String describes the range in words.
func (r RateRange) String() string {
	switch {
	case r.Below == 0:
		return r.From.String() + " and more"
	case r.From == 0:
		return "less than " + r.Below.String()
	}
	return r.From.String() + " to less than " + r.Below.String()
}

// Suits reports whether the profile is meant for links of a rate. A user's own is meant for any.
func (p Profile) Suits(rate unit.Rate) bool {
	return rate >= p.Links.From && (p.Links.Below == 0 || rate < p.Links.Below)
}

// ProfileFor returns the default for links of a rate: the standard mode that is quickest to leave.
func ProfileFor(rate unit.Rate) Profile {
	profiles := builtinProfiles()
	return profiles[slices.IndexFunc(profiles, func(p Profile) bool { return p.Suits(rate) })]
}

var builtinProfiles = sync.OnceValue(Profiles)

// DeepMode is the second mode of a dual-mode link.
type DeepMode struct {
	After unit.Time `json:"after" required:"true" max:"1000s" help:"the time in the first mode after which the link goes deeper"`
	Sleep unit.Time `json:"sleep" required:"true" max:"1s" help:"the time from the first mode to this one"`
	Wake  unit.Time `json:"wake" required:"true" max:"1s" help:"the time to wake from the deeper mode"`
	Ratio float64   `json:"ratio" default:"0.1" min:"0" max:"1" help:"the draw in the deeper mode, as a fraction of the active draw"`
}

// LongestWake returns the time to leave the mode that is slowest to leave.
func (p Profile) LongestWake() unit.Time {
	if p.Deep != nil {
		return max(p.Wake, p.Deep.Wake)
	}
	return p.Wake
}

// Profiles returns the built-in profiles. docs/reference/power.md says where each figure comes from.
func Profiles() []Profile {
	const ns, us = unit.Nanosecond, unit.Microsecond
	// Each generation of links reaches up to the next. Its default profile is listed first.
	fast := RateRange{Below: unit.Gbps}
	gigabit := RateRange{From: unit.Gbps, Below: 2.5 * unit.Gbps}
	tens := RateRange{From: gigabit.Below, Below: 25 * unit.Gbps}
	hundred := RateRange{From: 25 * unit.Gbps, Below: 200 * unit.Gbps}
	hundreds := RateRange{From: hundred.Below}
	return []Profile{
		{Name: "100base-tx", Links: fast, Sleep: 200 * us, Wake: 30 * us, Ratio: 0.1},
		{Name: "1000base-t", Links: gigabit, Sleep: 182 * us, Wake: 16500 * ns, Ratio: 0.1},
		{Name: "10gbase-t", Links: tens, Sleep: 2880 * ns, Wake: 4480 * ns, Ratio: 0.1},
		{Name: "100g-fast-wake", Links: hundred, Sleep: 180 * ns, Wake: 340 * ns, Ratio: 0.7},
		{Name: "100g-deep-sleep", Links: hundred, Sleep: 900 * ns, Wake: 5500 * ns, Ratio: 0.1},
		{
			Name: "100g-dual", Links: hundred, Sleep: 180 * ns, Wake: 340 * ns, Ratio: 0.7,
			Deep: &DeepMode{After: 3500 * ns, Sleep: 720 * ns, Wake: 5500 * ns, Ratio: 0.1},
		},
		{Name: "400g-fast-wake", Links: hundreds, Sleep: 200 * ns, Wake: 375 * ns, Ratio: 0.4},
		{Name: "400g-deep-sleep", Links: hundreds, Sleep: 2 * us, Wake: 4480 * ns, Ratio: 0.1, Hypothetical: true},
		{
			Name: "400g-dual", Links: hundreds, Sleep: 200 * ns, Wake: 375 * ns, Ratio: 0.4, Hypothetical: true,
			Deep: &DeepMode{After: 3500 * ns, Sleep: 1800 * ns, Wake: 4480 * ns, Ratio: 0.1},
		},
	}
}

// UnmarshalText reads the name of a built-in profile.
func (p *Profile) UnmarshalText(text []byte) error {
	profiles := Profiles()
	names := make([]string, len(profiles))
	for i, profile := range profiles {
		names[i] = profile.Name
	}
	i, err := input.Match("profile", string(text), names)
	*p = profiles[i]
	return err
}

// MarshalJSON writes a built-in profile by name and any other as a mapping.
func (p Profile) MarshalJSON() ([]byte, error) {
	if p.Name != "" {
		return json.Marshal(p.Name)
	}
	type keys Profile
	return json.Marshal(keys(p))
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Profile) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return p.UnmarshalText(data[1 : len(data)-1])
	}
	type keys Profile
	return json.Unmarshal(data, (*keys)(p))
}
