package eval

import (
	"context"
	"errors"
	"slices"

	"github.com/netdse/netdse/eval/internal/wire"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/catalogue"
)

// Remote takes a task to Evaluator.Perform in another process of the same build and study, and returns the answer.
// The task takes about so many bytes of memory there. An error fails the designs that needed it, and is not stored.
type Remote func(ctx context.Context, task []byte, memory int64) (answer []byte, err error)

// operation is work for which a network has to be built. Its argument and its result are plain data, so that another
// process can do it. An evaluation builds nothing but through one of these.
type operation[A, R any] struct {
	name string
	do   func(subject, context.Context, A) (R, error)
}

var (
	inspectionWork = operation[bool, *inspection]{"inspection", subject.examine}
	simulationWork = operation[sentTrial, model.Counters]{"simulation", subject.runSent}
	bisectionWork  = operation[none, [2]unit.Rate]{"bisection", subject.bisection}
	worstWork      = operation[none, model.Congestion]{"worst permutation", subject.worstPermutation}
	damageWork     = operation[none, damage]{"damage", subject.damage}

	operations = []performer{inspectionWork, simulationWork, bisectionWork, worstWork, damageWork}
)

type none struct{}

type performer interface {
	called() string
	perform(ctx context.Context, s subject, argument []byte) ([]byte, error)
}

// task is one operation on one design.
type task struct {
	Work string
	// Genome picks the study's design, or if nil its baseline. Key is what the sender made of that.
	Genome   search.Genome
	Key      string
	Argument []byte
}

type answer struct {
	Result  []byte
	Failure *failure
}

func (w operation[A, R]) called() string { return w.name }

// on does the operation on an evaluation's design: in another process, if there is one.
func (w operation[A, R]) on(v *evaluation, argument A) (result R, err error) {
	if v.options.Remote == nil {
		return w.do(v.subject, v.ctx, argument)
	}
	t := task{Work: w.name, Genome: v.Design.Genome, Key: v.inspectionKey()}
	var argumentErr error
	t.Argument, argumentErr = wire.Pack(argument)
	data, err := wire.Pack(t)
	if err := errors.Join(argumentErr, err); err != nil {
		return result, fatal{err}
	}
	if data, err = v.options.Remote(v.ctx, data, int64(v.blueprint.Footprint)); err != nil {
		return result, err
	}
	a, err := wire.Unpack[answer](data)
	if a.Failure != nil {
		return result, a.Failure.err()
	}
	result, resultErr := wire.Unpack[R](a.Result)
	if err := errors.Join(err, resultErr); err != nil {
		return result, fatal{err}
	}
	return result, nil
}

func (w operation[A, R]) perform(ctx context.Context, s subject, data []byte) ([]byte, error) {
	argument, err := wire.Unpack[A](data)
	if err != nil {
		return nil, fatal{err}
	}
	result, err := w.do(s, ctx, argument)
	if err != nil {
		return nil, err
	}
	if data, err = wire.Pack(result); err != nil {
		return nil, fatal{err}
	}
	return data, nil
}

var errOtherStudy = errors.New("it makes another design of the same choices, so its study or files differ from the driver's")

// Perform answers a task of another process's Remote. Whatever is wrong with the design is part of the answer; an error
// is from the context, or says that the two processes do not have the same study and files.
func (e *Evaluator) Perform(ctx context.Context, data []byte) ([]byte, error) {
	t, err := wire.Unpack[task](data)
	if err != nil {
		return nil, err
	}
	c := e.candidateOf(t)
	i := slices.IndexFunc(operations, func(w performer) bool { return w.called() == t.Work })
	if c == nil || c.err != nil || c.inspectionKey() != t.Key {
		return nil, errOtherStudy
	}
	var a answer
	err = guard(func() (err error) {
		a.Result, err = operations[i].perform(ctx, newSubject(c), t.Argument)
		return err
	})
	var ending fatal
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.As(err, &ending):
		return nil, ending.error
	case err != nil:
		a.Failure = newFailure(err)
	}
	return wire.Pack(a)
}

func (e *Evaluator) candidateOf(t task) *Candidate {
	design := e.study.Baseline
	if t.Genome != nil && len(t.Genome) == len(e.study.Genes()) {
		design, _, _ = e.study.Design(t.Genome) // the key shows any fault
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

// failure is an error, with what decides a design's status.
type failure struct {
	Text       string
	Infeasible *model.Refusal
	BadInput   bool
}

func newFailure(err error) *failure {
	f := &failure{Text: err.Error(), BadInput: input.IsError(err)}
	errors.As(err, &f.Infeasible)
	return f
}

func (f *failure) err() error {
	switch {
	case f.BadInput:
		return input.Errorf("%s", f.Text)
	case f.Infeasible != nil:
		return &model.Refusal{Cause: f.Infeasible.Cause, Reason: f.Text, Miss: f.Infeasible.Miss}
	}
	return errors.New(f.Text)
}
