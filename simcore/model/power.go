package model

import (
	"encoding/json"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// Power says when links sleep.
type Power struct {
	Policy    string     `json:"policy" shorthand:"true" default:"always-on" options:"always-on,pdt" help:"pdt puts a link to sleep once it has been idle for the threshold"`
	Profile   *Profile   `json:"profile,omitempty" default:"400g-fast-wake" help:"the low-power mode: a name, or a mapping"`
	Threshold *unit.Time `json:"threshold,omitempty" default:"10us" help:"the idle time after which a link starts to sleep"`
	Sleep     string     `json:"sleep,omitempty" default:"cable" options:"cable,direction" help:"whether a cable sleeps only when both directions are idle"`
}

// Sleeps reports whether links ever sleep.
func (p Power) Sleeps() bool { return p.Policy == "pdt" }

// Profile is a link's low-power mode, after Energy Efficient Ethernet.
type Profile struct {
	// Name is empty for a user's own profile.
	Name string `json:"-"`
	// Hypothetical marks a mode that no standard defines.
	Hypothetical bool      `json:"-"`
	Sleep        unit.Time `json:"sleep" required:"true" max:"1s" help:"the time to enter low power, which cannot be cut short"`
	Wake         unit.Time `json:"wake" required:"true" max:"1s" help:"the time to leave it"`
	Ratio        float64   `json:"ratio" default:"0.1" min:"0" max:"1" help:"the draw in low power, as a fraction of the active draw"`
}

// Profiles returns the built-in profiles. docs/cost-and-power.md says where each figure comes from.
func Profiles() []Profile {
	const ns, us = unit.Nanosecond, unit.Microsecond
	return []Profile{
		{Name: "100base-tx", Sleep: 200 * us, Wake: 30 * us, Ratio: 0.1},
		{Name: "1000base-t", Sleep: 182 * us, Wake: 16500 * ns, Ratio: 0.1},
		{Name: "10gbase-t", Sleep: 2880 * ns, Wake: 4480 * ns, Ratio: 0.1},
		{Name: "100g-fast-wake", Sleep: 180 * ns, Wake: 340 * ns, Ratio: 0.7},
		{Name: "100g-deep-sleep", Sleep: 900 * ns, Wake: 5500 * ns, Ratio: 0.1},
		{Name: "400g-fast-wake", Sleep: 200 * ns, Wake: 375 * ns, Ratio: 0.4},
		{Name: "400g-deep-sleep", Sleep: 2 * us, Wake: 4480 * ns, Ratio: 0.1, Hypothetical: true},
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
