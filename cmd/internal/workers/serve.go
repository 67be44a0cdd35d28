package workers

import (
	"bufio"
	"context"
	"errors"
	"io"
	"time"
)

// Service is what a worker does, once it is set up.
type Service struct {
	Identity Identity
	// Memory is the bytes that its tasks may take together.
	Memory int64
	// Perform answers a task, and is called for several at once. An error says that this worker is unfit for the work.
	Perform func(ctx context.Context, task []byte) (answer []byte, err error)
}

// Serve is the life of a worker process. It returns when its input ends or the context does, without waiting for
// the tasks in hand: nobody is left to take their answers. Like a file, out must be safe for concurrent use.
func Serve(ctx context.Context, in io.Reader, out io.Writer, setUp func(setup []byte) (Service, error)) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := server{ctx: ctx, end: end, out: out}
	go func() { end(s.takeOrders(bufio.NewReader(in), setUp)) }()
	for {
		select {
		case <-time.After(heartbeat):
			s.reply(reply{})
		case <-ctx.Done():
			if err := context.Cause(ctx); !errors.Is(err, io.EOF) {
				return err
			}
			return nil
		}
	}
}

type server struct {
	ctx context.Context
	end context.CancelCauseFunc
	out io.Writer
}

func (s server) takeOrders(in *bufio.Reader, setUp func([]byte) (Service, error)) error {
	first, err := receive[order](in)
	if err != nil {
		return err
	}
	program, err := programDigest()
	if err != nil {
		return err
	}
	service, err := setUp(first.Setup)
	if err != nil {
		s.reply(reply{Unfit: err.Error()})
		return err
	}
	s.reply(reply{Ready: &offer{Identity: service.Identity, Program: program, Memory: service.Memory}})
	for {
		next, err := receive[order](in)
		if err != nil {
			return err
		}
		go func() {
			start := time.Now()
			if answer, err := service.Perform(s.ctx, next.Task); err != nil {
				s.reply(reply{Unfit: err.Error()})
			} else {
				s.reply(reply{ID: next.ID, Answer: answer, Took: time.Since(start)})
			}
		}()
	}
}

func (s server) reply(message reply) {
	if s.ctx.Err() != nil { // a task that was interrupted has no answer
		return
	}
	if err := send(s.out, message); err != nil {
		s.end(err)
	}
}
