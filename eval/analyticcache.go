package eval

import (
	"sync"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// surveysKept is the size of each of the cache's two generations. A survey takes some tens of kilobytes.
const surveysKept = 2048

// surveyCache holds the surveys that were last asked for. A survey depends on its key alone, so forgetting one changes no result.
type surveyCache struct {
	mutex      sync.Mutex
	young, old map[string]func() (*simcore.Survey, error)
}

// outline returns what is known of a design, from the most generic survey that can stand for it.
func (s *surveyCache) outline(v *evaluation) (*simcore.Outline, error) {
	var own model.Particulars
	for {
		survey, err := s.get(v, own)
		lacks := model.Particulars{VCs: !own.VCs} // so that an error speaks of the design's own
		if err == nil {
			lacks = survey.Lacks(v.blueprint)
		}
		if lacks != (model.Particulars{}) && v.ctx.Err() == nil {
			own = model.Particulars{VCs: own.VCs || lacks.VCs, Rate: own.Rate || lacks.Rate}
			continue
		}
		if err != nil {
			return nil, err
		}
		return survey.For(v.blueprint, v.jobs), nil
	}
}

func (s *surveyCache) get(v *evaluation, own model.Particulars) (*simcore.Survey, error) {
	generic, scenarios := v.blueprint.Generic(v.jobs, own)
	key := surveyKey(v.Candidate, generic, scenarios)
	s.mutex.Lock()
	entry := s.young[key]
	if entry == nil {
		entry = s.old[key]
		if entry == nil {
			entry = sync.OnceValues(func() (*simcore.Survey, error) { return v.survey(generic, scenarios) })
		}
		if s.young == nil || len(s.young) >= surveysKept {
			s.old, s.young = s.young, map[string]func() (*simcore.Survey, error){}
		}
		s.young[key] = entry
	}
	s.mutex.Unlock()
	survey, err := entry()
	if err != nil && v.ctx.Err() != nil { // an interruption says nothing about the key
		s.mutex.Lock()
		delete(s.young, key)
		delete(s.old, key)
		s.mutex.Unlock()
	}
	return survey, err
}

func (v *evaluation) survey(generic *simcore.Blueprint, scenarios []traffic.Scenario) (*simcore.Survey, error) {
	weight := min(int64(v.blueprint.Footprint), v.memoryLimit)
	if err := v.memory.Acquire(v.ctx, weight); err != nil {
		return nil, err
	}
	defer v.memory.Release(weight)
	machine, err := generic.Build()
	if err != nil {
		return nil, err
	}
	return machine.Survey(v.ctx, scenarios)
}

func surveyKey(c *Candidate, generic *simcore.Blueprint, scenarios []traffic.Scenario) string {
	type survey struct {
		Network        networkKey
		Chassis        model.SwitchSizes
		Radix, Classes int
		Jobs           []jobKey
	}
	shape := generic.Shape
	key := survey{
		Network: networkKey{Shape: shape.Identity, Grid: shape.Grid, Group: shape.Group, Network: generic.Network},
		Chassis: generic.Chassis(), Radix: c.spareRadix(),
	}
	n := &key.Network
	key.Classes = n.QoS.Count()
	n.QoS = nil
	n.Topology.Params = nil
	n.Topology.Radix = 0
	for _, s := range scenarios {
		key.Jobs = append(key.Jobs, keysOf(s.Workload, 1)...)
	}
	return digest(key)
}
