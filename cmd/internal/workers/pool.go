package workers

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// Node is a machine on which one worker process runs at a time.
type Node struct {
	Name string
	CPUs int
	// Command returns a command that leads to Serve there, and that ends with the context.
	Command func(ctx context.Context) *exec.Cmd
}

// Pool keeps a worker running on each of some nodes.
type Pool struct {
	Nodes []Node
	// Setup is given to each worker, which must then show the same Identity.
	Setup    []byte
	Identity Identity
	// Warn is told of each worker that is lost or refused. It may be called from several goroutines at once.
	Warn func(message string)
	// Patience is how long a worker may be silent, and Pause the wait after one that came to nothing. They have defaults.
	Patience, Pause time.Duration
}

// Do has a worker do a task that takes about so many bytes of memory, and sends it again if the worker is lost.
// It fails when the context ends, or when the task has killed several workers.
type Do func(ctx context.Context, task []byte, memory int64) (answer []byte, err error)

// Run starts the workers, calls work, and stops them. If no node is left that can run a worker, it ends the context
// of work, and returns why.
func (p Pool) Run(ctx context.Context, work func(context.Context, Do) error) error {
	program, err := programDigest()
	if err != nil {
		return err
	}
	if p.Patience == 0 {
		p.Patience = 30 * heartbeat
	}
	if p.Pause == 0 {
		p.Pause = time.Second
	}
	r := &running{pool: p, own: offer{Identity: p.Identity, Program: program}}
	working, end := context.WithCancelCause(ctx)
	var keepers sync.WaitGroup
	var abandoned atomic.Int64
	for _, node := range p.Nodes {
		keepers.Go(func() {
			err := r.keep(working, node)
			if err == nil {
				return
			}
			if abandoned.Add(1) == int64(len(p.Nodes)) {
				end(fmt.Errorf("no worker is left: %w", err))
			} else {
				p.Warn(fmt.Sprintf("%v; the other nodes take over", err))
			}
		})
	}
	err = work(working, r.queue.do)
	if err != nil && ctx.Err() == nil && errors.Is(err, working.Err()) {
		err = context.Cause(working)
	}
	end(nil)
	keepers.Wait()
	return err
}

// running is a pool while it runs.
type running struct {
	pool  Pool
	own   offer
	queue queue
}

// keep starts a node's worker again whenever it is lost. It returns why it gave up, or nil when the context ends.
func (r *running) keep(ctx context.Context, node Node) error {
	const mostFutileStarts = 3
	for futile := 0; ; {
		life := r.attend(ctx, node)
		if life.answered+life.held > 0 {
			futile = 0 // the tasks' own bound applies
		} else {
			futile++
		}
		switch {
		case ctx.Err() != nil:
			return nil //nolint:nilerr // the worker was told to stop
		case life.refused:
			return fmt.Errorf("the worker on %s is refused: %w", node.Name, life.end)
		case futile == mostFutileStarts:
			return fmt.Errorf("the worker on %s failed %d times in a row: %w", node.Name, futile, life.end)
		}
		const lost = "the worker on %s was lost with %d task(s) in hand, and is started again: %v"
		r.pool.Warn(fmt.Sprintf(lost, node.Name, life.held, life.end))
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Duration(futile) * r.pool.Pause):
		}
	}
}
