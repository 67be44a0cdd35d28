package eval

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/model"
)

// examine builds the network and walks its routes.
func (s subject) examine(ctx context.Context, sketch bool) (*inspection, error) {
	machine, err := s.machine()
	if err != nil {
		return nil, err
	}
	found := &inspection{structure: machine.Structure(), routes: make([]model.Routes, len(s.placements))}
	for i, placement := range s.placements {
		if found.routes[i], err = machine.Inspect(ctx, placement); err != nil {
			return nil, err
		}
	}
	if sketch {
		found.sketch = new(machine.Sketch())
	}
	return found, nil
}

func (v *evaluation) inspect() (err error) {
	v.inspection, err = v.inspections.get(v.ctx, v.inspectionKey(), func() (*inspection, error) {
		found, err := inspectionWork.on(v, v.options.Sketches)
		if err == nil && found.sketch != nil {
			found.sketch, err = v.sketches.get(v.ctx, digest(found.sketch), func() (*model.Sketch, error) { return found.sketch, nil })
		}
		return found, err
	})
	if err != nil {
		return err
	}
	return v.addInspection()
}

// addInspection adds its metrics, and the bill.
func (v *evaluation) addInspection() (err error) {
	s, r := v.structure, &v.result
	r.Sketch = v.sketch
	r.Intervals, r.Metrics = Values{}, Values{
		"endpoints": float64(s.Endpoints), "switches": float64(s.Chips), "links": float64(s.Links), "racks": float64(s.Racks),
		"radix": float64(s.Radix), "network_ports": float64(s.NetworkPorts),
		"diameter": float64(s.Diameter), "mean_distance": s.MeanDistance, "vcs_needed": float64(s.VCsNeeded),
	}
	r.Metrics["boxes"] = 0
	for _, boxes := range s.Boxes {
		r.Metrics["boxes"] += float64(boxes.Count)
	}
	for i, job := range v.jobs {
		o := newOutcome(job.Name)
		routes := v.routes[i]
		link := v.blueprint.EndpointRate()
		o.Metrics["throughput_bound"] = routes.Bound
		if !job.Workload.Ends() {
			timed := routes.In(v.placements[i].Model(v.Design.Simulation))
			o.Metrics["offered_load"] = routes.Offered(job.Workload, link)
			o.Metrics["zero_load_latency_ns"] = timed.ZeroLoadLatency(job.Workload, link)
		}
		o.Bottleneck = &routes.Bottleneck
		v.scenarios = append(v.scenarios, o)
	}
	if v.Design.QoS != nil {
		r.Metrics["table_bytes"] = v.blueprint.TableBytes()
	}
	v.combine()
	v.noteLimits()
	r.Estimates = slices.DeleteFunc(r.Estimates, func(name string) bool {
		_, applies := r.Metrics[name]
		return !applies
	})
	if v.bill, err = newBill(v.Design, s, v.blueprint.Hosts()); err != nil {
		return err
	}
	v.bill.hosts = v.Design.Computers(v.blueprint.XPUs())
	r.Metrics["cost_usd"], r.Metrics["peak_power_w"] = v.bill.usd, v.bill.watts
	r.Metrics["fabric_cost_usd"], r.Metrics["system_cost_usd"] = v.bill.fabricUSD, v.bill.systemUSD()
	if v.options.Parts {
		r.Parts, r.Table = v.bill.parts, v.blueprint.Table()
		r.Hosts = v.bill.hostsBought()
	}
	return nil
}

// addInspectedOnly adds what a simulation would otherwise measure, where it is known without one.
func (v *evaluation) addInspectedOnly() {
	for i, s := range v.scenarios {
		s.Metrics["hops"] = v.routes[i].Hops
		if !v.bill.sleeps {
			v.addPower(s, model.Estimate{Mean: v.bill.watts})
		}
	}
	v.combine()
}
