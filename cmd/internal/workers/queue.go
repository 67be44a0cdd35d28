package workers

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// mostLosses is how often a task may be lost with a worker that had nothing else to do.
const mostLosses = 3

// task is an order that has not been answered.
type task struct {
	order  order
	memory int64
	done   chan outcome

	// mostTogether is the most tasks that its worker may hold with it, itself included; 0 is any number. Halving it at
	// each loss finds the task that kills workers, without blaming those that ran beside it.
	mostTogether int
	// lostOn is the node that lost it last, and lostAlone counts the workers that died with no other task.
	lostOn    string
	lostAlone int
}

type outcome struct {
	answer []byte
	err    error
}

// worker is the queue's view of a process that is ready.
type worker struct {
	node   string
	cpus   int
	memory int64
	orders chan order
	held   map[int]*task
	// pace is a running mean of the time that its tasks take; 0 until one has ended.
	pace time.Duration
}

const mostTasksPerCPU = 4

func newWorker(node Node) *worker {
	orders := make(chan order, mostTasksPerCPU*node.CPUs)
	return &worker{node: node.Name, cpus: node.CPUs, orders: orders, held: map[int]*task{}}
}

// takes reports whether the worker has room for a task. An idle one tries any, however large.
func (w *worker) takes(t *task) bool {
	if len(w.held) == 0 {
		return true
	}
	memory := t.memory
	for _, other := range w.held {
		if other.isCrowdedBy(len(w.held)) {
			return false
		}
		memory += other.memory
	}
	return !t.isCrowdedBy(len(w.held)) && memory <= w.memory
}

func (t *task) isCrowdedBy(others int) bool { return t.mostTogether > 0 && others >= t.mostTogether }

// full reports whether the worker has a task for each CPU, and those that it would finish while a message is on its
// way. More would leave it with a backlog when other nodes have run dry.
func (w *worker) full() bool {
	const transit = 50 * time.Millisecond // srun's sockets hold back the end of a long line for a delayed ACK
	room := w.cpus
	if w.pace > 0 {
		room += int(time.Duration(w.cpus) * transit / w.pace)
	}
	return len(w.held) >= min(room, cap(w.orders))
}

// queue hands tasks to workers as they have room. It is safe for concurrent use.
type queue struct {
	mutex   sync.Mutex
	lastID  int
	waiting []*task
	workers []*worker
}

func (q *queue) do(ctx context.Context, data []byte, memory int64) ([]byte, error) {
	t := &task{order: order{Task: data}, memory: memory, done: make(chan outcome, 1)}
	q.change(func() {
		q.lastID++
		t.order.ID = q.lastID
		q.waiting = append(q.waiting, t)
	})
	select {
	case o := <-t.done:
		return o.answer, o.err
	case <-ctx.Done():
		q.change(func() { q.waiting = slices.DeleteFunc(q.waiting, func(other *task) bool { return other == t }) })
		return nil, ctx.Err()
	}
}

// change makes a change under the lock, and then hands out all that fits.
func (q *queue) change(change func()) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	change()
	open := slices.DeleteFunc(slices.Clone(q.workers), (*worker).full)
	for i := 0; i < len(q.waiting) && len(open) > 0; {
		t := q.waiting[i]
		w := q.choose(open, t)
		if w == nil {
			i++
			continue
		}
		q.waiting = slices.Delete(q.waiting, i, i+1)
		w.held[t.order.ID] = t
		w.orders <- t.order
		open = slices.DeleteFunc(open, (*worker).full)
	}
}

// choose returns the least busy worker that has room for a task, or nil. While there is a choice, it passes over the
// node that lost the task last, and nodes that are too small for it.
func (q *queue) choose(open []*worker, t *task) (best *worker) {
	suits := func(w *worker) bool { return w.node != t.lostOn && t.memory <= w.memory }
	someSuits := slices.ContainsFunc(q.workers, suits)
	for _, w := range open {
		lessBusy := best == nil || len(w.held)*best.cpus < len(best.held)*w.cpus
		if (suits(w) || !someSuits) && lessBusy && w.takes(t) {
			best = w
		}
	}
	return best
}

func (q *queue) join(w *worker) {
	q.change(func() { q.workers = append(q.workers, w) })
}

func (q *queue) answer(w *worker, r reply) {
	const remembered = 8
	q.change(func() {
		if t := w.held[r.ID]; t != nil {
			delete(w.held, r.ID)
			w.pace = cmp.Or(w.pace, r.Took)
			w.pace += (r.Took - w.pace) / remembered
			t.done <- outcome{answer: r.Answer}
		}
	})
}

// leave takes a worker's tasks back, and returns how many it held. A cause says that it died, perhaps of one of them.
func (q *queue) leave(w *worker, cause error) (held int) {
	q.change(func() {
		q.workers = slices.DeleteFunc(q.workers, func(other *worker) bool { return other == w })
		held = len(w.held)
		var again []*task
		for _, id := range slices.Sorted(maps.Keys(w.held)) {
			t := w.held[id]
			if cause != nil {
				t.lose(w)
			}
			if t.lostAlone == mostLosses {
				t.done <- outcome{err: fmt.Errorf("%d workers died while they ran it alone; the last: %w", mostLosses, cause)}
			} else {
				again = append(again, t)
			}
		}
		q.waiting = append(again, q.waiting...)
	})
	return held
}

func (t *task) lose(w *worker) {
	switch {
	case len(w.held) == 1:
		t.lostAlone++
		t.mostTogether = 1
	case t.lostOn != "": // the first loss is more likely the node's doing, and should not slow it down
		t.mostTogether = len(w.held) / 2
	}
	t.lostOn = w.node
}
