package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
)

// scenariosOf returns a result's scenarios, or its one workload as a scenario without a name.
func scenariosOf(r eval.Result) []eval.Outcome {
	if r.Scenarios != nil {
		return r.Scenarios
	}
	return []eval.Outcome{{Status: r.Status, Metrics: r.Metrics, Intervals: r.Intervals, Breakdown: r.Breakdown}}
}

// bottlenecks returns a paragraph for each scenario on the links that limit its throughput.
func bottlenecks(r eval.Result) (paragraphs []string) {
	for _, s := range scenariosOf(r) {
		b := s.Bottleneck
		if b == nil {
			continue
		}
		lead, about := "Bottleneck", ""
		if s.Name != "" {
			lead += " in " + s.Name
		}
		if slices.Contains(r.Estimates, "throughput_bound") {
			about = "about "
		}
		text := fmt.Sprintf("%s: %s of tier %s%s, full at a load of %s%s.",
			lead, counted(b.Links, "directed link"), b.Tier, examplesOf(b), about, rounded(s.Metrics["throughput_bound"]))
		if b.Also != nil {
			text += " So are links of " + listed(b.Also) + "."
		} else if b.Tier == fabric.EndpointTier {
			text += " No link between switches fills first."
		}
		if offered := s.Metrics["offered_load"]; s.Status == model.Saturated && offered < s.Metrics["throughput_bound"] {
			text += fmt.Sprintf(" The load of %s is below that, so what limits it is contention inside the switches, credits, or links that wake.", rounded(offered))
		}
		paragraphs = append(paragraphs, text)
	}
	return paragraphs
}

// examplesOf names some of the links in brackets; "" if they have no names, as those inside hosts have not.
func examplesOf(b *model.Bottleneck) string {
	switch examples := strings.Join(b.Examples, ", "); {
	case examples == "":
		return ""
	case b.Links > len(b.Examples):
		return " (" + examples + ", …)"
	default:
		return " (" + examples + ")"
	}
}

// latencyTable splits the latency of the whole, and of each scenario, class and job, by its causes.
func latencyTable(r eval.Result) grid {
	g := grid{header: []string{"latency (ns)", "wire", "switch", "serialisation", "queueing", "wake-up"}}
	for _, o := range append([]eval.Outcome{{Name: "all", Breakdown: r.Breakdown}}, r.Outcomes()...) {
		if p := o.LatencyParts; p != nil {
			total := p.Wire + p.Switch + p.Serialisation + p.Queueing + p.Wake
			if total == 0 {
				continue
			}
			g.add(append([]string{o.Name}, mapped([]float64{p.Wire, p.Switch, p.Serialisation, p.Queueing, p.Wake}, func(ns float64) string {
				return fmt.Sprintf("%s (%.0f%%)", fixed(ns, min(1, decimals(total))), 100*ns/total)
			})...)...)
		}
	}
	return g
}
