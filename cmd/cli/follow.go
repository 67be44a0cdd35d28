package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/netdse/netdse/cmd/internal/slurm"
)

// follower shows what a submitted job prints.
type follower struct {
	app *app
	job slurm.Job
	box mailbox
	// out is the results folder.
	out string
	// relayed counts the bytes of the job's standard error that have been shown.
	relayed int64
	// state is the last that Slurm gave. It is asked again at nextQuery.
	state     slurm.State
	reason    string
	nextQuery time.Time
	// ended is set once the job, or Slurm, has said that the job has ended.
	ended bool
}

// follow ends as the job does. If the context ends first, it cancels the job.
func (f *follower) follow(ctx context.Context) error {
	const readEvery = 100 * time.Millisecond
	start := time.Now()
	for {
		// The state is older than the exit code, and that than the streams, so a job that has ended is read whole.
		code, finished := f.box.exitCode()
		relayed, err := f.box.relay(f.app.stderr, stderrFile, f.relayed)
		if err != nil {
			return errors.Join(err, f.cancel())
		}
		f.relayed = relayed
		switch {
		case finished:
			f.ended = true
			if _, err := f.box.relay(f.app.stdout, stdoutFile, 0); err != nil {
				return err
			}
			return exit{code: code}
		case f.state.Ended():
			f.ended = true
			return f.unfinished()
		}
		select {
		case <-ctx.Done():
			if err := f.cancel(); err != nil {
				f.app.sayf("warning: %v", err)
			}
			f.app.sayf(resumeAdvice, f.out)
			return ctx.Err()
		case <-time.After(readEvery):
			f.query(ctx, time.Since(start))
		}
	}
}

// query asks for the job's state if that is due: the longer the job has taken, the more seldom, to spare the
// controller.
func (f *follower) query(ctx context.Context, age time.Duration) {
	const soonest, latest = time.Second, 30 * time.Second
	if age < soonest || time.Now().Before(f.nextQuery) {
		return
	}
	state, reason, err := f.job.State(ctx)
	f.nextQuery = time.Now().Add(min(max(soonest, age/10), latest))
	switch {
	case ctx.Err() != nil:
	case err != nil: // the controller may be away for a while, and the job run on
		f.app.sayf("warning: the state of job %s is not known: %v", f.job.ID, err)
		f.nextQuery = time.Now().Add(latest)
	default:
		if state == slurm.Pending && reason != f.reason && reason != "None" {
			f.app.sayf("Job %s waits in the queue: %s.", f.job.ID, reason)
		}
		f.state = state
		f.reason = reason
	}
}

// unfinished is the outcome of a job that ended without an exit code of its own.
func (f *follower) unfinished() error {
	const resume = "run the same command to resume"
	switch {
	case f.state == slurm.Timeout:
		return exitf(exitInterrupted, "job %s reached its time limit; %s", f.job.ID, resume)
	case f.state.Stopped():
		return exitf(exitInterrupted, "job %s ended as %s; %s", f.job.ID, f.state, resume)
	case f.relayed == 0:
		return fmt.Errorf("job %s ended as %s without a word; its nodes must be able to write to %s",
			f.job.ID, f.state, f.box)
	}
	return fmt.Errorf("job %s ended as %s before it had finished; %s", f.job.ID, f.state, resume)
}

// cancel ends the job and waits for that, so that the results folder is free for the next run.
func (f *follower) cancel() error {
	const patience, askEvery = time.Minute, 250 * time.Millisecond
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	if err := f.job.Cancel(ctx); err != nil {
		return fmt.Errorf("job %s could not be cancelled: %w", f.job.ID, err)
	}
	f.app.sayf("Cancelled job %s.", f.job.ID)
	for pause := askEvery; ; pause += askEvery {
		time.Sleep(pause)
		state, _, err := f.job.State(ctx)
		if err != nil {
			return fmt.Errorf("job %s may still be ending: %w", f.job.ID, err)
		}
		if state.Ended() {
			f.ended = true
			return nil
		}
	}
}
