// Package eval turns a design into its result: feasibility, simulation, cost and energy.
package eval

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// Store keeps the counters of finished simulations. It must be safe for concurrent use.
type Store interface {
	Load(key string) (model.Counters, bool)
	// Save is also given the id of a design that needed the simulation.
	Save(key, design string, counters model.Counters) error
}

// Options tunes an Evaluator. The zero value works.
type Options struct {
	// Workers is how many designs are evaluated at once; by default one for each processor.
	Workers int
	// Store, if set, answers for the simulations that it holds, and is given the rest.
	Store Store
	// Remote, if set, builds and simulates the networks in other processes.
	Remote Remote
	// Screen dismisses a design as saturated, without a simulation, if its load exceeds a certain bound.
	Screen bool
	// StoredOnly simulates nothing. A design that the store lacks fails, with the cause NotStored.
	StoredOnly bool
	// Parts and Links add the parts list, and the use of every link, to each result.
	Parts, Links bool
	// Explain splits each latency by its causes, Sketches draws each topology, and Prices judges each simulated
	// design at the catalogue's low and high prices too.
	Explain, Sketches, Prices bool
}

// Evaluator evaluates the designs of one study. It is safe for concurrent use.
type Evaluator struct {
	options     Options
	study       *spaces.Study
	registry    simcore.Registry
	objectives  []Metric
	constraints []constraint
	// needsSaturation says that an objective or a constraint asks for the saturation load.
	needsSaturation bool

	memory      *semaphore.Weighted
	memoryLimit int64
	inspections memo[*inspection]
	simulations memo[run]
	sketches    memo[*model.Sketch]
	limits      limits
}

// New checks a study's objectives and constraints. An error is bad input.
func New(study *spaces.Study, o Options) (*Evaluator, error) {
	if o.Workers <= 0 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	first := study.Sample()[0]
	e := &Evaluator{options: o, study: study, registry: study.Registry, memoryLimit: int64(first.Simulation.Memory)}
	e.memory = semaphore.NewWeighted(e.memoryLimit)
	var err error
	offered := newOfferings(study.Sample())
	if e.objectives, err = findObjectives(study.Objectives, first, offered); err != nil {
		return nil, err
	}
	if e.constraints, err = compileConstraints(study, offered); err != nil {
		return nil, err
	}
	e.creditSize()
	e.needsSaturation = slices.ContainsFunc(e.objectives, func(m Metric) bool { return m.stage == swept }) ||
		slices.ContainsFunc(e.constraints, func(c constraint) bool { return c.stage == swept })
	return e, nil
}

// Objectives returns the metrics that the study's objectives stand for.
func (e *Evaluator) Objectives() []Metric { return slices.Clone(e.objectives) }

// Inspect builds, checks and prices a design without simulating it.
func (e *Evaluator) Inspect(ctx context.Context, c *Candidate) (Result, error) {
	return e.evaluate(ctx, c, inspecting)
}

// Evaluate inspects a design and, if it is feasible, simulates it. Whatever is wrong with the design is a status;
// an error is from the context, the store, or a constraint that cannot be evaluated.
func (e *Evaluator) Evaluate(ctx context.Context, c *Candidate) (Result, error) {
	return e.evaluate(ctx, c, judging)
}

// Reference is Evaluate for a design that others are compared with: it is simulated even if it breaks a constraint.
func (e *Evaluator) Reference(ctx context.Context, c *Candidate) (Result, error) {
	return e.evaluate(ctx, c, referring)
}

// All evaluates candidates on the pool of workers, and returns their results in the same order. It calls done,
// if that is set, from the workers.
func (e *Evaluator) All(ctx context.Context, candidates []*Candidate, done func(Result)) ([]Result, error) {
	return e.each(ctx, candidates, judging, done)
}

// Saturations is like All, but finds only what inspection gives and the saturation load, whatever the constraints.
func (e *Evaluator) Saturations(ctx context.Context, candidates []*Candidate, done func(Result)) ([]Result, error) {
	return e.each(ctx, candidates, saturating, done)
}

func (e *Evaluator) each(ctx context.Context, candidates []*Candidate, purpose purpose, done func(Result)) ([]Result, error) {
	// Designs that share an inspection would wait for each other, so one of each kind goes first.
	var first, later []int
	seen := map[string]bool{}
	for i, c := range candidates {
		key := ""
		if c.err == nil {
			key = c.inspectionKey()
		}
		if seen[key] {
			later = append(later, i)
		} else {
			first = append(first, i)
			seen[key] = true
		}
	}
	results := make([]Result, len(candidates))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(e.options.Workers)
	for _, i := range append(first, later...) {
		group.Go(func() (err error) {
			if results[i], err = e.evaluate(ctx, candidates[i], purpose); err == nil && done != nil {
				done(results[i])
			}
			return err
		})
	}
	return results, group.Wait()
}

// guard turns a panic, which may be in a family or a pattern that netdse did not write, into an error.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// memo computes the value of each key once. Callers that ask meanwhile wait for it.
type memo[T any] struct {
	mutex   sync.Mutex
	entries map[string]func() (T, error)
}

func (m *memo[T]) get(ctx context.Context, key string, compute func() (T, error)) (T, error) {
	m.mutex.Lock()
	if m.entries == nil {
		m.entries = map[string]func() (T, error){}
	}
	entry := m.entries[key]
	if entry == nil {
		entry = sync.OnceValues(compute)
		m.entries[key] = entry
	}
	m.mutex.Unlock()
	value, err := entry()
	if err != nil && ctx.Err() != nil { // an interruption says nothing about the key
		m.mutex.Lock()
		delete(m.entries, key)
		m.mutex.Unlock()
	}
	return value, err
}
