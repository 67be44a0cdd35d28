package cli

import (
	"errors"
	"fmt"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
)

// The exit codes.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitInfeasible  = 3
	exitInterrupted = 130
)

// exit is an outcome that has its own exit code. It has no message if that has been said.
type exit struct {
	code    int
	message string
}

func (e exit) Error() string { return e.message }

func exitf(code int, format string, args ...any) error {
	return exit{code: code, message: fmt.Sprintf(format, args...)}
}

// exitCodeOf returns the code with which an error ends the program.
func exitCodeOf(err error) int {
	var outcome exit
	switch {
	case input.IsError(err):
		return exitBadInput
	case errors.As(err, &outcome):
		return outcome.code
	}
	return exitFailed
}

// beyondLimits reports whether a limit of the simulation, and nothing in the design's merit, left it without figures.
func beyondLimits(r eval.Result) bool {
	return r.Status == model.Infeasible && (r.Cause == model.TooLarge || r.Cause == model.TooLong)
}

// outcomeOf returns nil for a design that has figures, as a saturated one has.
func outcomeOf(r eval.Result) error {
	switch r.Status {
	case model.OK, model.Saturated:
		return nil
	case model.Infeasible:
		return exitf(exitInfeasible, "the design is %s: %s", r.Status, r.Reason)
	case model.Failed:
		return exitf(exitFailed, "the evaluation failed: %s", r.Reason)
	default:
		return exitf(exitFailed, "the design is %s: %s", r.Status, r.Reason)
	}
}

// outcomeOfRanking returns nil if some design is feasible.
func outcomeOfRanking(ranking *dse.Ranking) error {
	if len(ranking.NearestMisses) == 0 {
		return nil
	}
	nearest := ranking.NearestMisses[0]
	if nearest.Status == model.Deadlocked {
		return outcomeOf(nearest)
	}
	return exitf(exitInfeasible, "no design is feasible; the nearest is %s: %s", nearest.Label, nearest.Reason)
}

// outcomeOfSweep is that of its first point, unless some point could be simulated.
func outcomeOfSweep(curves *dse.Curves) error {
	for _, curve := range curves.Curves {
		for _, point := range curve.Points {
			if outcomeOf(point.Result) == nil {
				return nil
			}
		}
	}
	return outcomeOf(curves.Curves[0].Points[0].Result)
}
