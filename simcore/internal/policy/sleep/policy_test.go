package sleep

import (
	"reflect"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

const us = unit.Microsecond

// dual has the modes of a link whose times are easy to add up.
var dual = &model.Profile{Sleep: us, Wake: 2 * us, Deep: &model.DeepMode{After: 10 * us, Sleep: 3 * us, Wake: 5 * us}}

func everyKey(policy string) model.Power {
	return model.Power{
		Policy: policy, Profile: dual, Threshold: new(4 * us), Bound: 0.1, Ageing: "ring", Window: 50, Sleep: "cable",
	}
}

// newCable returns the state of the link of a lone endpoint, which stays idle from the given time on.
func newCable(p model.Power, lessons *Lessons, idleSince unit.Time) Cable {
	f := testkit.Must(fabric.NewBuilder(1, func(int) fabric.Chip { return fabric.Chip{Endpoints: 1} }).Fabric())
	setup := NewSetup(f, &model.Network{Power: p}, lessons, 2)
	return setup.NewCable(0, func(now unit.Time) unit.Time { return now - idleSince })
}

func TestEveryPolicyIsCompleteAndRunsOnItsOwnKeys(t *testing.T) {
	for i, policy := range Policies() {
		p := Canonical(everyKey(policy.Name))
		if policy.Help == "" || indexOf(&p) != i || Check(&p) != nil || !reflect.DeepEqual(Canonical(p), p) {
			t.Errorf("%s lacks its help, shares its name, or keeps other keys the second time", policy.Name)
		}
		if !p.Sleeps() {
			continue
		}
		if (policy.Threshold == nil) == (policy.Learning == nil) {
			t.Fatalf("%s must have either a threshold or learning", policy.Name)
		}
		lessons := new(Lessons)
		c := newCable(p, lessons, 0)
		for now := 100 * us; now < 10000*us; now += 100 * us {
			c.Count(0.5)
			c.Wake(now%(70*us), now)
		}
		lessons.Mature(10000 * us)
		lessons.EndRun(nil, 10000*us)
		if c.threshold < 0 || SettlingTime(&p, 2) < descent(dual) || Footprint(&p) < 0 {
			t.Errorf("%s has the threshold %s, and settles in %s", policy.Name, c.threshold, SettlingTime(&p, 2))
		}
		if HasFormula(&p) && !(SteadyThreshold(&p, 2, Gaps{ShortRate: 1e-8, ShortMean: 1e8}) >= 0) {
			t.Errorf("the formula of %s gives no threshold", policy.Name)
		}
	}
	if Check(&model.Power{Policy: "lottery"}) == nil || Check(&model.Power{}) != nil {
		t.Error("an unknown policy must be refused, and none at all is always-on")
	}
}

func TestOnlyTheKeysWithAnEffectAreKept(t *testing.T) {
	unaged := everyKey("perfbound")
	unaged.Ageing = "none"
	for _, c := range []struct{ given, want model.Power }{
		{given: everyKey("always-on"), want: model.Power{Policy: "always-on"}},
		{given: everyKey("pdt"), want: model.Power{Policy: "pdt", Profile: dual, Threshold: new(4 * us), Sleep: "cable"}},
		{given: unaged, want: model.Power{Policy: "perfbound", Profile: dual, Bound: 0.1, Ageing: "none", Sleep: "cable"}},
	} {
		if got := Canonical(c.given); !reflect.DeepEqual(got, c.want) {
			t.Errorf("got %+v, want %+v", got, c.want)
		}
	}
}

func TestACableWakesFromWhereverItHasGot(t *testing.T) {
	for idle, want := range map[unit.Time]struct {
		wait  unit.Time
		times Times
	}{
		4 * us:      {},
		4*us + us/4: {wait: 2*us + 3*us/4, times: Times{Entering: us, Waking: 2 * us}},
		15 * us:     {wait: 2 * us, times: Times{Entering: us, Low: 10 * us, Waking: 2 * us}},
		16 * us:     {wait: 7 * us, times: Times{Entering: 4 * us, Low: 10 * us, Waking: 5 * us}},
		100 * us:    {wait: 5 * us, times: Times{Entering: 4 * us, Low: 10 * us, Deep: 82 * us, Waking: 5 * us}},
	} {
		c := newCable(everyKey("pdt"), nil, 0)
		before := c.SpentIdle(idle, idle)
		slept := c.Wake(idle, idle)
		if wait := max(0, c.AwakeAt()-idle); slept != (want.wait > 0) || wait != want.wait {
			t.Errorf("after %s a packet waits for %s, want %s", idle, wait, want.wait)
		}
		if c.Spent(idle) != before || c.Spent(unit.Second) != want.times {
			t.Errorf("after %s it books %+v at once, and %+v in all", idle, c.Spent(idle), c.Spent(unit.Second))
		}
	}
}

func TestLessonsOutlastARun(t *testing.T) {
	p := Canonical(everyKey("perfbound"))
	lessons := new(Lessons)
	used := newCable(p, lessons, 10000*us)
	newCable(p, lessons, 0)
	if want := 100 * us; used.threshold != want { // 5 us of waking, on one of two links, are 10% of that
		t.Errorf("the first threshold is %s, want %s", used.threshold, want)
	}
	for now := 10 * us; now <= 10000*us; now += 10 * us {
		used.Count(0.5)
		used.Wake(9*us, now)
	}
	lessons.EndRun(nil, 10000*us)
	used = newCable(p, lessons, 0)
	unused := newCable(p, lessons, 0)
	if used.Asleep(9*us) || !used.Asleep(11*us) {
		t.Errorf("after gaps of 9us the next run starts with a threshold of %s", used.threshold)
	}
	if unused.SpentIdle(us, us).Minus(unused.SpentIdle(0, 0)) != (Times{Deep: us}) || unused.Brief() >= 0 {
		t.Errorf("a cable that was never used starts with a threshold of %s, and not in deep sleep", unused.threshold)
	}
}
