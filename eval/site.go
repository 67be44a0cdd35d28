package eval

import (
	"context"

	"github.com/netdse/netdse/eval/internal/wire"
	"github.com/netdse/netdse/simcore/model"
)

// site is where the work on one subject is done: in another process if there is one, and otherwise in this. An
// evaluation builds nothing but through it.
type site struct {
	subject     *subject
	options     *Options
	simulations *memo[simulation]

	// fresh and work are those of Result.
	fresh bool
	work  int64
}

// simulation is the outcome of a trial, and whether the store lacked it.
type simulation struct {
	counters model.Counters
	fresh    bool
}

// do does any work but a simulation.
func (s *site) do(ctx context.Context, task wire.Task) (wire.Answer, error) {
	if s.options.Remote == nil {
		return s.subject.examine(ctx, task)
	}
	return s.options.Remote.send(ctx, s.subject.candidate, task)
}

// simulate returns the counters of a trial. It runs it only if no other design has, and the store lacks it.
func (s *site) simulate(ctx context.Context, t trial) (model.Counters, error) {
	key := s.subject.keyOf(t)
	done, err := s.simulations.get(ctx, key, func() (simulation, error) { return s.loadOrRun(ctx, t, key) })
	s.fresh = s.fresh || done.fresh
	s.work += done.counters.Traversals
	return done.counters, err
}

func (s *site) loadOrRun(ctx context.Context, t trial, key string) (simulation, error) {
	store := s.options.Store
	if store != nil {
		if counters, ok := store.Load(key); ok {
			return simulation{counters: counters}, nil
		}
	}
	if s.options.StoredOnly {
		return simulation{}, &model.Refusal{Cause: NotStored, Reason: NotStored, Miss: 1}
	}
	counters, err := s.run(ctx, t, key)
	if err == nil && store != nil {
		if err := store.Save(key, s.subject.candidate.ID, counters); err != nil {
			return simulation{}, fatal{err}
		}
	}
	return simulation{counters: counters, fresh: true}, err
}

func (s *site) run(ctx context.Context, t trial, key string) (model.Counters, error) {
	if s.options.Remote == nil {
		return s.subject.simulate(ctx, t)
	}
	task := wire.Task{Work: wire.Simulate, Trial: &t.spec, TrialKey: key}
	answer, err := s.options.Remote.send(ctx, s.subject.candidate, task)
	if err != nil {
		return model.Counters{}, err
	}
	return *answer.Counters, nil
}
