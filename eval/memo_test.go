package eval

import (
	"context"
	"errors"
	"testing"
)

// counting asks a memo for each letter, and returns those that it had to compute.
func counting(ctx context.Context, m *memo[int], letters string, failure error) (computed string) {
	for _, letter := range letters {
		_, _ = m.get(ctx, string(letter), func() (int, error) {
			computed += string(letter)
			return 0, failure
		})
	}
	return computed
}

func TestABoundedMemoKeepsWhatWasLastAskedFor(t *testing.T) {
	if got := counting(t.Context(), &memo[int]{generation: 2}, "abcadeab", nil); got != "abcdeb" {
		t.Errorf("it computed %s, want abcdeb", got)
	}
}

func TestAMemoKeepsAFailureButNotAnInterruption(t *testing.T) {
	if got := counting(t.Context(), new(memo[int]), "aa", errors.New("no such network")); got != "a" {
		t.Errorf("after a failure it computed %s, want a", got)
	}
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if got := counting(interrupted, new(memo[int]), "aa", context.Canceled); got != "aa" {
		t.Errorf("after an interruption it computed %s, want aa", got)
	}
}
