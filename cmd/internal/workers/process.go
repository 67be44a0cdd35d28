package workers

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// grace is how long a process has to end after its input has, and then again after SIGTERM.
const grace = 5 * time.Second

// life is what became of one worker process.
type life struct {
	// held counts the tasks that it had not answered.
	answered, held int
	// refused says that it is unfit for the work, and end why it ended.
	refused bool
	end     error
}

// attend runs one worker process, from its start to its end.
func (r *running) attend(ctx context.Context, node Node) life {
	// The end of its input stops a worker. A signal is for one that does not notice.
	alive, terminate := context.WithCancel(context.WithoutCancel(ctx))
	defer terminate()
	command := node.Command(alive)
	var complaints complaints
	command.Stderr = &complaints
	command.WaitDelay = grace
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := cmp.Or(inErr, outErr, command.Start()); err != nil {
		return life{end: err}
	}
	stop := func() {
		_ = in.Close() // it may be closed already
		time.AfterFunc(grace, terminate)
		time.AfterFunc(2*grace, func() { _ = out.Close() })
	}
	defer context.AfterFunc(ctx, stop)()
	w := newWorker(node)
	defer close(w.orders)
	go r.feed(w, in)

	silence := time.AfterFunc(r.pool.Patience, func() { _ = out.Close() })
	l := r.listen(w, bufio.NewReader(out), func() { silence.Reset(r.pool.Patience) })
	if !silence.Stop() {
		l.end = fmt.Errorf("it was silent for %s", r.pool.Patience)
		terminate()
	}
	stop()
	if l.refused {
		r.queue.leave(w, nil)
	}
	_, _ = io.Copy(io.Discard, out) // so that it does not wait to write
	exit := command.Wait()
	if errors.Is(l.end, io.EOF) {
		l.end = complaints.explain(exit)
	}
	if !l.refused {
		l.held = r.queue.leave(w, l.end)
	}
	return l
}

// feed writes a worker's orders. A failure shows on the side that reads.
func (r *running) feed(w *worker, in io.Writer) {
	_ = send(in, order{Setup: r.pool.Setup})
	for next := range w.orders {
		_ = send(in, next)
	}
}

// listen takes a worker's replies for as long as they can be trusted.
func (r *running) listen(w *worker, out *bufio.Reader, heard func()) (l life) {
	for {
		message, err := receive[reply](out)
		if err != nil {
			l.end = err
			return l
		}
		heard()
		if message.Ready != nil {
			message.Unfit = message.Ready.mismatch(r.own)
		}
		switch {
		case message.Unfit != "":
			l.refused = true
			l.end = errors.New(message.Unfit)
			return l
		case message.Ready != nil:
			w.memory = message.Ready.Memory
			r.queue.join(w)
		case message.ID != 0:
			l.answered++
			r.queue.answer(w, message)
		}
	}
}

// complaints keeps the last few lines of a process's standard error that may say why it ended.
type complaints struct {
	partial []byte
	lines   []string
}

var telling = regexp.MustCompile(`^(panic|fatal error|runtime|netdse|\S+: (error|fatal)): `)

func (c *complaints) Write(data []byte) (int, error) {
	const mostLines, longest = 3, 500
	for piece := range bytes.Lines(data) {
		c.partial = append(c.partial, piece[:min(len(piece), longest-len(c.partial))]...)
		if !bytes.HasSuffix(piece, []byte("\n")) {
			continue
		}
		if telling.Match(c.partial) {
			c.lines = append(c.lines[max(0, len(c.lines)+1-mostLines):], strings.TrimSpace(string(c.partial)))
		}
		c.partial = c.partial[:0]
	}
	return len(data), nil
}

func (c *complaints) explain(exit error) error {
	if len(c.lines) > 0 {
		return errors.New(strings.Join(c.lines, "; "))
	}
	return cmp.Or(exit, errors.New("it ended unasked"))
}
