package eval

import (
	"context"
	"sync"
)

// memo computes the value of each key once. Callers that ask meanwhile wait for it. The zero value works, and forgets
// nothing.
type memo[T any] struct {
	// generation, if set, bounds the memo: it holds at least so many of the keys that were last asked for, and at most
	// twice as many.
	generation int

	mutex      sync.Mutex
	young, old map[string]func() (T, error)
}

func (m *memo[T]) get(ctx context.Context, key string, compute func() (T, error)) (T, error) {
	value, err := m.entry(key, compute)()
	if err != nil && ctx.Err() != nil { // an interruption says nothing about the key
		m.forget(key)
	}
	return value, err
}

func (m *memo[T]) entry(key string, compute func() (T, error)) func() (T, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if entry := m.young[key]; entry != nil {
		return entry
	}
	entry := m.old[key]
	if entry == nil {
		entry = sync.OnceValues(compute)
	}
	if m.young == nil || m.generation > 0 && len(m.young) >= m.generation {
		m.old = m.young
		m.young = map[string]func() (T, error){}
	}
	m.young[key] = entry
	return entry
}

func (m *memo[T]) forget(key string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	delete(m.young, key)
	delete(m.old, key)
}
