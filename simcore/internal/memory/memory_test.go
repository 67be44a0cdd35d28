package memory

import (
	"context"
	"errors"
	"testing"

	"github.com/netdse/netdse/simcore/unit"
)

func TestNoBudgetExceedsItsLimitOrHalfOfTheMachine(t *testing.T) {
	small := NewBudget(unit.KiB)
	defer small.Close()
	if !small.Covers(unit.KiB) || small.Exceeded(unit.KiB) || !small.Exceeded(unit.KiB+1) {
		t.Errorf("a budget of 1 KiB is %+v", small)
	}
	all := NewBudget(Available())
	defer all.Close()
	if Available() <= 0 || !all.Exceeded(Available()/2+1) {
		t.Errorf("a budget of all %v is %+v", Available(), all)
	}
	var none *Budget
	if !none.Covers(Available()) || none.Exceeded(Available()) {
		t.Error("a nil budget has a limit")
	}
}

func TestOnlyOneRunAtATimeGoesBeyondItsShare(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	first := &Budget{limit: 100, share: 10}
	second := &Budget{limit: 100, share: 10}
	if ok, err := first.Extend(t.Context(), 50); !ok || err != nil || !first.Covers(100) {
		t.Fatalf("the first run gets %v, %v", ok, err)
	}
	if ok, err := second.Extend(ended, 10); !ok || err != nil {
		t.Errorf("within its share the second gets %v, %v", ok, err)
	}
	if ok, err := second.Extend(ended, 101); ok || err != nil {
		t.Errorf("beyond its limit the second gets %v, %v, want a refusal at once", ok, err)
	}
	if ok, err := second.Extend(ended, 50); ok || !errors.Is(err, context.Canceled) {
		t.Errorf("beside the first the second gets %v, %v, want it to wait", ok, err)
	}
	first.Close()
	if ok, err := second.Extend(t.Context(), 50); !ok || err != nil {
		t.Errorf("after the first the second gets %v, %v", ok, err)
	}
	second.Close()
}
