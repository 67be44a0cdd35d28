package declared

import (
	"fmt"

	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore/model"
)

// Metric is one figure of a result.
type Metric struct {
	Name, Unit string
	// Better is "lower" or "higher".
	Better string
	Help   string
}

// Metrics returns all the metrics.
func Metrics() []Metric {
	var metrics []Metric
	for _, m := range metric.All() {
		better := "lower"
		if m.Maximise {
			better = "higher"
		}
		metrics = append(metrics, Metric{Name: m.Name, Unit: m.Unit, Better: better, Help: m.Help})
	}
	return metrics
}

// Profile is a low-power mode of a link.
type Profile struct {
	Name, Sleep, Wake, Ratio string
	// Deep describes the second mode of a dual profile, and Note says if no standard defines the profile.
	Deep, Note string
}

// Profiles returns the built-in profiles.
func Profiles() []Profile {
	var profiles []Profile
	for _, p := range model.Profiles() {
		profile := Profile{Name: p.Name, Sleep: p.Sleep.String(), Wake: p.Wake.String(), Ratio: fmt.Sprint(p.Ratio)}
		if d := p.Deep; d != nil {
			profile.Deep = fmt.Sprintf("after %s: sleep %s, wake %s, ratio %g", d.After, d.Sleep, d.Wake, d.Ratio)
		}
		if p.Hypothetical {
			profile.Note = "hypothetical"
		}
		profiles = append(profiles, profile)
	}
	return profiles
}
