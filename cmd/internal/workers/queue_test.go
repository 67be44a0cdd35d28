package workers

import (
	"testing"
	"time"
)

func (q *queue) add(count int, memory int64) {
	q.change(func() {
		for range count {
			q.lastID++
			q.waiting = append(q.waiting, &task{order: order{ID: q.lastID}, memory: memory, done: make(chan outcome, 1)})
		}
	})
}

func joined(q *queue, name string, cpus int, memory int64) *worker {
	w := newWorker(Node{Name: name, CPUs: cpus})
	w.memory = memory
	q.join(w)
	return w
}

func TestOnlyShortTasksAreSentAhead(t *testing.T) {
	t.Parallel()
	for took, want := range map[time.Duration]int{time.Minute: 10, 100 * time.Millisecond: 15,
		time.Microsecond: 10 * mostTasksPerCPU} {
		var q queue
		w := joined(&q, "a", 10, 1000)
		q.add(100, 1)
		q.answer(w, reply{ID: (<-w.orders).ID, Took: took})
		if got := len(w.held); got != want {
			t.Errorf("10 CPUs hold %d tasks of %s, want %d", got, took, want)
		}
	}
}

func TestALargeTaskWaitsForTheNodeThatItFits(t *testing.T) {
	t.Parallel()
	var q queue
	small := joined(&q, "small", 4, 10)
	large := joined(&q, "large", 4, 100)
	q.add(2, 60)
	q.add(2, 6)
	if len(small.held) != 1 || len(large.held) != 2 || len(q.waiting) != 1 || q.waiting[0].memory != 60 {
		t.Errorf("the small node holds %d tasks, the large one %d, and %d wait; want 1, 2 and a large one",
			len(small.held), len(large.held), len(q.waiting))
	}
}
