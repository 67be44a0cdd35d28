package eval

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/netdse/netdse/eval/cost"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore/model"
)

// Outcome is a design's result for one scenario, traffic class or job. In JSON its metrics stand beside its name.
type Outcome struct {
	Name      string       `json:"name"`
	Status    model.Status `json:"status"`
	Reason    string       `json:"reason,omitempty"`
	Metrics   Values       `json:"-"`
	Intervals Values       `json:"intervals,omitempty"`
	// Breakdown is set for a scenario.
	Breakdown
}

// Breakdown holds the parts of a result, or of one of its scenarios.
type Breakdown struct {
	Classes []Outcome `json:"classes,omitempty"`
	Jobs    []Outcome `json:"jobs,omitempty"`
	// Energy adds up to power_w or, with the nodes of a workload that ends, to system_energy_j.
	Energy []cost.Draw `json:"energy,omitempty"`
	// Bottleneck names the links that set throughput_bound.
	Bottleneck   *model.Bottleneck   `json:"bottleneck,omitempty"`
	LatencyParts *model.LatencyParts `json:"latency_parts,omitempty"`
}

func newOutcome(name string) Outcome {
	return Outcome{Name: name, Status: model.OK, Metrics: Values{}, Intervals: Values{}}
}

// MarshalJSON writes the outcome with its metrics beside its name.
func (o Outcome) MarshalJSON() ([]byte, error) {
	type fixed Outcome
	object, err := json.Marshal(fixed(o))
	if err != nil || len(o.Metrics) == 0 {
		return object, err
	}
	values, err := json.Marshal(o.Metrics)
	if err != nil {
		return nil, err
	}
	object[len(object)-1] = ','
	return append(object, values[1:]...), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (o *Outcome) UnmarshalJSON(data []byte) error {
	type fixed Outcome
	var keys map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(data, &keys), json.Unmarshal(data, (*fixed)(o))); err != nil {
		return err
	}
	o.Metrics = Values{}
	for name, raw := range keys {
		var value float64
		if json.Unmarshal(raw, &value) == nil {
			o.Metrics[name] = value
		}
	}
	return nil
}

// Outcomes returns the result's scenarios, classes and jobs, and those of its scenarios, each named by its path, such
// as "class.voice" or "scenario.night.job.backup".
func (r Result) Outcomes() (all []Outcome) {
	var add func(prefix string, list []Outcome)
	add = func(prefix string, list []Outcome) {
		for _, o := range list {
			o.Name = prefix + o.Name
			all = append(all, o)
			add(o.Name+".class.", o.Classes)
			add(o.Name+".job.", o.Jobs)
		}
	}
	add("class.", r.Classes)
	add("job.", r.Jobs)
	add("scenario.", r.Scenarios)
	return all
}

// identifier spells a name so that an expression can hold it: a hyphen there would be a minus.
var identifier = strings.NewReplacer("-", "_", " ", "_").Replace

// Value returns the metric that a path names, if the result has it.
func (r Result) Value(path string) (float64, bool) {
	values, _, name := r.Find(path)
	value, ok := values[name]
	return value, ok
}

// Find returns where to look for what a path such as "class.voice.latency_ns" names, and the metric to look for.
func (r Result) Find(path string) (values, intervals Values, name string) {
	owner, name := metric.Split(path)
	if name == path {
		return r.Metrics, r.Intervals, name
	}
	for _, o := range r.Outcomes() {
		if identifier(o.Name) != identifier(owner) {
			continue
		}
		if !metric.Find(name).FollowsWorkload() { // that of the network, which all scenarios share
			return r.Metrics, r.Intervals, name
		}
		return o.Metrics, o.Intervals, name
	}
	return nil, nil, name
}
