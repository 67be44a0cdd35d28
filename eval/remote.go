package eval

import (
	"context"
	"errors"

	"github.com/netdse/netdse/eval/internal/wire"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces/catalogue"
)

// Remote takes a task to Evaluator.Perform in another process of the same build and study, and returns the answer.
// The task takes about so many bytes of memory there. An error fails the designs that needed it, and is not stored.
type Remote func(ctx context.Context, task []byte, memory int64) (answer []byte, err error)

// send has a task done for a candidate, which must be the study's baseline or one of its designs.
func (remote Remote) send(ctx context.Context, c *Candidate, task wire.Task) (wire.Answer, error) {
	task.Genome = c.Design.Genome
	task.Key = c.inspectionKey()
	request, err := wire.Encode(task)
	if err != nil {
		return wire.Answer{}, fatal{err}
	}
	reply, err := remote(ctx, request, int64(c.blueprint.Footprint))
	if err != nil {
		return wire.Answer{}, err
	}
	answer, err := wire.Decode[wire.Answer](reply)
	if err != nil {
		return wire.Answer{}, fatal{err}
	}
	if answer.Failure != nil {
		return wire.Answer{}, errorOf(answer.Failure)
	}
	return answer, nil
}

var errOtherStudy = errors.New(
	"it makes another design of the same choices, so its study or files differ from the driver's")

// Perform answers a task of another process's Remote. Whatever is wrong with the design is part of the answer; an error
// is from the context, or says that the two processes do not have the same study and files.
func (e *Evaluator) Perform(ctx context.Context, request []byte) ([]byte, error) {
	task, err := wire.Decode[wire.Task](request)
	if err != nil {
		return nil, err
	}
	c := e.candidateOf(task.Genome)
	if c == nil || c.err != nil || c.inspectionKey() != task.Key {
		return nil, errOtherStudy
	}
	var answer wire.Answer
	err = guard(func() (err error) {
		answer, err = perform(ctx, newSubject(c), task)
		return err
	})
	if ending := runEnding(ctx, err); ending != nil {
		return nil, ending
	}
	if err != nil {
		answer = wire.Answer{Failure: failureOf(err)}
	}
	return wire.Encode(answer)
}

func perform(ctx context.Context, s *subject, task wire.Task) (wire.Answer, error) {
	if task.Work != wire.Simulate {
		return s.examine(ctx, task)
	}
	t := s.place(*task.Trial)
	if s.keyOf(t) != task.TrialKey {
		return wire.Answer{}, fatal{errOtherStudy}
	}
	counters, err := s.simulate(ctx, t)
	return wire.Answer{Counters: &counters}, err
}

// candidateOf returns the design that a genome picks, or the baseline for none. It is nil if there is no such design.
func (e *Evaluator) candidateOf(genome search.Genome) *Candidate {
	design := e.study.Baseline
	if genome != nil && len(genome) == len(e.study.Genes()) {
		design, _, _ = e.study.Design(genome) // the task's key shows any fault
	}
	if design == nil {
		return nil
	}
	return e.Resolve(design)
}

// Fingerprint is equal in two processes if they have read the same study, and the same contents from its files.
func (e *Evaluator) Fingerprint() string {
	type contents catalogue.Catalogue // whose own JSON may be only its path
	parts := []string{e.study.Text()}
	for _, design := range e.study.Sample() {
		parts = append(parts, e.Resolve(design).ID, digest(contents(design.Catalogue)))
	}
	return digest(parts)
}

func failureOf(err error) *wire.Failure {
	refusal, _ := errors.AsType[*model.Refusal](err)
	return &wire.Failure{Text: err.Error(), Refusal: refusal, BadInput: input.IsError(err)}
}

func errorOf(f *wire.Failure) error {
	switch {
	case f.BadInput:
		return input.Errorf("%s", f.Text)
	case f.Refusal != nil:
		return &model.Refusal{Cause: f.Refusal.Cause, Reason: f.Text, Miss: f.Refusal.Miss}
	}
	return errors.New(f.Text)
}
