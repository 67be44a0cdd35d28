package eval

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// run is one simulation, and whether the store lacked it.
type run struct {
	counters model.Counters
	fresh    bool
}

func (v *evaluation) runOnce(trial simcore.Trial) (model.Counters, error) {
	key, store := v.simulationKey(trial), v.options.Store
	done, err := v.simulations.get(v.ctx, key, func() (run, error) {
		if store != nil {
			if counters, ok := store.Load(key); ok {
				return run{counters: counters}, nil
			}
		}
		machine, err := v.machine()
		if err != nil {
			return run{}, err
		}
		counters, err := machine.Run(v.ctx, trial)
		if err == nil && store != nil {
			if err := store.Save(key, v.ID, counters); err != nil {
				return run{}, fatal{err}
			}
		}
		return run{counters, true}, err
	})
	v.result.Fresh = v.result.Fresh || done.fresh
	return done.counters, err
}

func (v *evaluation) simulate() error {
	r := &v.result
	r.Simulated = true
	for i, job := range v.jobs {
		trial := simcore.Trial{Job: job.Workload, Routes: v.routes[i], Simulation: v.Design.Simulation}
		var replicates []Scenario
		for n := range v.Design.Simulation.Replicates {
			first := i == 0 && n == 0
			trial.AllLinks, trial.Simulation.Seed = first && v.options.Links, v.Design.Simulation.Seed+n
			counters, err := v.runOnce(trial)
			if err != nil {
				return err
			}
			if r.note(counters.Notes...); trial.AllLinks {
				r.Links = counters.Links
			} else if first && v.options.Parts {
				r.Busiest = counters.Links
			}
			if replicates = append(replicates, v.measure(i, counters)); counters.Status != model.OK {
				replicates = replicates[n:]
				break
			}
		}
		average(&v.scenarios[i], replicates)
	}
	if v.options.Links && len(v.jobs)*v.Design.Simulation.Replicates > 1 {
		r.note("the use of links is that of the first scenario and replicate")
	}
	v.combine()
	return nil
}

func (s Scenario) set(name string, e model.Estimate, factor float64) {
	s.Metrics[name], s.Intervals[name] = e.Mean*factor, e.HalfWidth*factor
}

// measure turns the counters of one run of a job into metrics.
func (v *evaluation) measure(job int, c model.Counters) Scenario {
	s := Scenario{Status: c.Status, Reason: c.Reason, Metrics: Values{}, Intervals: Values{}}
	if c.Status != model.OK && c.Status != model.Saturated || c.Duration == 0 {
		return s
	}
	load, link := v.jobs[job].Workload.Load, v.blueprint.EndpointRate()
	s.set("hops", c.Hops, 1)
	s.set("accepted_load", c.Accepted, 1/float64(link))
	s.set("accepted_gbps", c.Accepted, 1/float64(unit.Gbps))
	delivered := c.Accepted
	if c.Status == model.OK && !load.Saturate {
		s.set("latency_ns", c.Latency, 1)
		s.set("latency_p99_ns", c.LatencyP99, 1)
		// A steady network delivers what it is offered, and that figure is free of the sample's noise.
		delivered = model.Estimate{Mean: float64(load.Of(link))}
	}
	power := v.bill.power(c)
	if v.addPower(s, power); delivered.Mean > 0 {
		const picojoules = 1e12
		relative := math.Hypot(power.HalfWidth/max(power.Mean, math.SmallestNonzeroFloat64), delivered.HalfWidth/delivered.Mean)
		s.set("energy_pj_per_bit", model.Estimate{Mean: 1, HalfWidth: relative}, picojoules*power.Mean/delivered.Mean/float64(v.routes[job].Senders))
		if relative == 0 {
			delete(s.Intervals, "energy_pj_per_bit")
		}
	}
	return s
}

func (v *evaluation) addPower(s Scenario, power model.Estimate) {
	const hoursInAYear = 8766
	catalogue := v.Design.Catalogue
	s.set("power_w", power, 1)
	s.set("tco_usd", power, catalogue.Years*hoursInAYear*catalogue.USDPerKWh/1000)
	s.Metrics["tco_usd"] += v.bill.usd
	s.set("energy_saving", model.Estimate{Mean: v.bill.watts - power.Mean, HalfWidth: power.HalfWidth}, 1/max(v.bill.watts, 1e-9))
	if len(v.bill.savings) == 0 { // nothing sleeps, so these are exact
		for _, name := range []string{"power_w", "tco_usd", "energy_saving"} {
			delete(s.Intervals, name)
		}
	}
}

// average adds the means of replicates to a scenario. Several give their interval by their spread.
func average(into *Scenario, replicates []Scenario) {
	first, n := replicates[0], float64(len(replicates))
	into.Status, into.Reason = first.Status, first.Reason
	for name := range first.Metrics {
		values := make([]float64, len(replicates))
		for i, replicate := range replicates {
			values[i] = replicate.Metrics[name]
		}
		mean, halfWidth := values[0], first.Intervals[name]
		if slices.Min(values) < slices.Max(values) {
			mean = stat.Mean(values, nil)
			halfWidth = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * stat.StdDev(values, nil) / math.Sqrt(n)
		}
		if _, estimated := first.Intervals[name]; estimated {
			into.Intervals[name] = halfWidth
		}
		into.Metrics[name] = mean
	}
}

// findSaturation bisects each job's load between none and the most that the network could carry.
func (v *evaluation) findSaturation() error {
	const finest, coarsest, mostTrials = 0.02, 0.05, 16
	resolution := max(finest, min(coarsest, v.Design.Simulation.Precision))
	for i, job := range v.jobs {
		trial := simcore.Trial{Job: job.Workload, Routes: v.routes[i], Simulation: v.Design.Simulation}
		trial.Simulation.Precision, trial.Simulation.Warmup, trial.Simulation.Duration = resolution, nil, 0
		carried, refused := 0.0, min(v.routes[i].Limit, 1/job.Workload.Burst.Peak())
		for trials := 0; refused-carried > resolution*refused && trials < mostTrials; trials++ {
			load := (carried + refused) / 2
			trial.Job.Load = traffic.Load{Fraction: load}
			counters := model.Counters{Status: model.Saturated}
			if err := v.blueprint.CheckJob(trial.Job); err == nil {
				if counters, err = v.runOnce(trial); err != nil {
					return err
				}
			}
			if counters.Status == model.OK {
				carried = load
			} else {
				refused = load
			}
		}
		// The last verdict can be wrong, so the interval reaches one step further than the bracket.
		found := model.Estimate{Mean: (carried + refused) / 2, HalfWidth: refused - carried}
		v.scenarios[i].set("saturation_load", found, 1)
		v.scenarios[i].set("saturation_gbps", found, float64(v.blueprint.EndpointRate()/unit.Gbps))
	}
	v.combine()
	return nil
}
