package eval

import (
	"fmt"
	"sync"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// run is one simulation, and whether the store lacked it.
type run struct {
	counters model.Counters
	fresh    bool
}

// subject is a network to simulate.
type subject struct {
	*Candidate
	// machine builds it when it is first needed.
	machine func() (*simcore.Machine, error)
	// placements holds the workload of each scenario.
	placements []simcore.Placement
}

func newSubject(c *Candidate) subject {
	s := subject{Candidate: c, machine: sync.OnceValues(c.blueprint.Build)}
	for _, scenario := range c.Design.Jobs() {
		s.placements = append(s.placements, c.blueprint.Place(scenario.Workload))
	}
	return s
}

// placedTrial is all that one simulation of a network needs.
type placedTrial struct {
	simcore.Trial
	placement simcore.Placement
}

func (v *evaluation) runOnce(s subject, trial placedTrial) (model.Counters, error) {
	key := s.simulationKey(trial)
	store := v.options.Store
	done, err := v.simulations.get(v.ctx, key, func() (run, error) {
		if store != nil {
			if counters, ok := store.Load(key); ok {
				return run{counters: counters}, nil
			}
		}
		if v.options.StoredOnly {
			return run{}, &model.Refusal{Cause: NotStored, Reason: NotStored, Miss: 1}
		}
		counters, err := v.runAnywhere(s, trial)
		if err == nil && store != nil {
			if err := store.Save(key, v.ID, counters); err != nil {
				return run{}, fatal{err}
			}
		}
		return run{counters, true}, err
	})
	v.result.Fresh = v.result.Fresh || done.fresh
	v.result.Work += done.counters.Traversals
	return done.counters, err
}

// runAlwaysOn returns the run that sleep is measured against, for a workload that ends. Where the design has no link
// that sleeps, that is its own.
func (v *evaluation) runAlwaysOn(awake subject, trial placedTrial, own model.Counters) (model.Counters, error) {
	if own.Runtime == 0 || !v.bill.sleeps && v.blueprint.Algorithm.Choice != route.Sparing {
		return own, nil
	}
	trial.AllLinks = false
	trial.Explain = false
	if own.Scale > 0 { // a slowdown of one per cent would be lost in the difference between two methods
		trial.Like = model.Method{Model: own.Model, Scale: own.Scale}
	}
	counters, err := v.runOnce(awake, trial)
	if err == nil && counters.Runtime == 0 {
		err = fmt.Errorf("there is no run to compare with: with links always on, %s", counters.Reason)
	}
	return counters, err
}

// findSaturation bisects each scenario's load between none and the most that the network could carry.
func (v *evaluation) findSaturation() error {
	const finest, coarsest, mostTrials = 0.02, 0.05, 16
	resolution := max(finest, min(coarsest, v.Design.Simulation.Precision))
	for i, job := range v.jobs {
		w := job.Workload
		link := v.blueprint.EndpointRate()
		if w.Ends() {
			continue
		}
		trial := placedTrial{Trial: simcore.Trial{Routes: v.routes[i], Simulation: v.Design.Simulation}}
		trial.Simulation.Precision = resolution
		trial.Simulation.Warmup = nil
		trial.Simulation.Duration = 0
		loads := newDial(w, v.routes[i], link)
		carried := min(loads.least, loads.most)
		refused := loads.most
		for trials := 0; refused-carried > resolution*refused && trials < mostTrials; trials++ {
			load := (carried + refused) / 2
			trial.placement = v.blueprint.Place(loads.at(load))
			counters := model.Counters{Status: model.Saturated}
			if err := trial.placement.Check(); err == nil {
				if counters, err = v.runOnce(v.subject, trial); err != nil {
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
		v.scenarios[i].set("saturation_gbps", found, float64(link/unit.Gbps))
	}
	v.combine()
	return nil
}
