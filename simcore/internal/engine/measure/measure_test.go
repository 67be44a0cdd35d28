package measure_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/engine/enginetest"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/engine/packet"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

const (
	us = unit.Microsecond
	// gap is the time between two packets of a rank at the rate of newServer's job.
	gap = us
)

// server is an engine whose answers are known. Each of two ranks creates a packet after every gap, and sends one at a
// time. A packet that has been sent is delivered at once, with a delay added to its latency.
type server struct {
	job     engine.Job
	sending unit.Time
	delay   func(now unit.Time) unit.Time
	// created is the time of both ranks' oldest packets, and freeAt when they can send.
	created, freeAt unit.Time

	cycle  string
	strays int64
	err    error
}

func newServer(sending unit.Time, delay func(now unit.Time) unit.Time) *server {
	return &server{job: enginetest.Uniform(2, 8*unit.Gbps), sending: sending, delay: delay}
}

func noDelay(unit.Time) unit.Time { return 0 }

// noise returns exponential delays with a mean of 10 us.
func noise(seed uint64) func(unit.Time) unit.Time {
	rng := rand.New(rand.NewPCG(seed, 1))
	return func(unit.Time) unit.Time { return unit.Time(float64(10*us) * rng.ExpFloat64()) }
}

func (s *server) RunUntil(_ context.Context, limit unit.Time) error {
	for max(s.created, s.freeAt) < limit {
		s.freeAt = max(s.created, s.freeAt) + s.sending
		for range 2 {
			s.job.Meter.Inject(s.created)
			s.job.Meter.Deliver(s.created, s.freeAt+s.delay(s.created), enginetest.MTU, 3)
		}
		s.created += gap
	}
	return s.err
}

func (s *server) Reached() unit.Time             { return s.freeAt }
func (s *server) Oldest(int, int32) unit.Time    { return s.created }
func (s *server) Buffered() int64                { return s.strays }
func (s *server) Deadlock() string               { return s.cycle }
func (s *server) LowTime(now unit.Time) float64  { return float64(now) / 4 }
func (s *server) Mark(unit.Time)                 {}
func (s *server) Usage(unit.Time) []model.States { return []model.States{{}} }

func (s *server) settings(precision float64) measure.Settings {
	return measure.Settings{Jobs: []engine.Job{s.job}, Simulation: model.Simulation{Precision: precision}, Transit: us}
}

func run(t *testing.T, e engine.Engine, settings measure.Settings) model.Counters {
	t.Helper()
	counters, _, err := measure.Run(t.Context(), e, settings)
	if err != nil {
		t.Fatal(err)
	}
	return counters
}

func TestAConstantLatencyIsMeasuredExactlyInTheFirstWindow(t *testing.T) {
	s := newServer(gap/2, noDelay)
	c := run(t, s, s.settings(0.02))
	// A batch is 1000 packets of two ranks. One is the warm-up, and twelve are the window.
	if c.Status != model.OK || c.Packets != 12000 || c.Notes != nil {
		t.Errorf("it is %s after %d packets, with the notes %q", c.Status, c.Packets, c.Notes)
	}
	testkit.Near(t, "the warm-up", float64(c.Warmup), float64(500*us), 1)
	if want := (model.Estimate{Mean: 500}); c.Latency != want || c.LatencyP99 != want {
		t.Errorf("the latency is %v and its p99 %v, want %v", c.Latency, c.LatencyP99, want)
	}
	testkit.Near(t, "the accepted rate", c.Accepted.Mean, 8e9, 1e6)
	testkit.Near(t, "hops", c.Hops.Mean, 2, 0)
	testkit.Near(t, "low power", c.LowPower.Mean, 0.25, 1e-12)
}

func TestARunGoesOnUntilItHasThePrecisionAskedFor(t *testing.T) {
	for _, precision := range []float64{0.02, 0.01, 0.004} {
		s := newServer(gap/2, noise(1))
		c := run(t, s, s.settings(precision))
		if c.Latency.HalfWidth > precision*c.Latency.Mean || c.Notes != nil {
			t.Errorf("at %v the latency is %v, with the notes %q", precision, c.Latency, c.Notes)
		}
		// Independent samples need (2.2 s / (precision * mean))^2 packets, and the window grows by doubling.
		root := 2.2 * 10 / 10.5 / precision
		needed := root * root
		if got := float64(c.Packets); got < needed/3 || got > 3*needed {
			t.Errorf("at %v it takes %v packets, want about %.0f", precision, got, needed)
		}
	}
}

func TestIntervalsHoldTheTrueMeanNineteenTimesInTwenty(t *testing.T) {
	const seeds = 100
	covered := 0
	for seed := range uint64(seeds) {
		s := newServer(gap/2, noise(seed))
		if c := run(t, s, s.settings(0.05)); math.Abs(c.Latency.Mean-10500) <= c.Latency.HalfWidth {
			covered++
		}
	}
	if covered < 88 || covered == seeds { // a true 95% does either once in 130 tries
		t.Errorf("%d of %d intervals hold the mean", covered, seeds)
	}
}

func TestABacklogIsToldFromSaturation(t *testing.T) {
	clearing := newServer(gap*9/10, noDelay)
	clearing.freeAt = 500 * us // which it has caught up with after 5 ms
	c := run(t, clearing, clearing.settings(0.02))
	if c.Status != model.OK || c.Latency.Mean != 900 {
		t.Errorf("after a backlog it is %s with a latency of %v ns, want 900", c.Status, c.Latency.Mean)
	}
	slow := newServer(gap*11/10, noDelay)
	c = run(t, slow, slow.settings(0.02))
	if c.Status != model.Saturated || !c.Saturated || c.Latency.Mean != 0 {
		t.Errorf("a server that is too slow is %s with a latency of %v ns", c.Status, c.Latency.Mean)
	}
	testkit.Near(t, "what it accepts", c.Accepted.Mean, 8e9/1.1, 1e7)
}

func TestALatencyThatNeverSettlesEndsWithTheBudgetAndSaysSo(t *testing.T) {
	s := newServer(gap/2, func(now unit.Time) unit.Time { return now / 1000 })
	c := run(t, s, s.settings(0.05))
	if c.Status != model.OK || len(c.Notes) != 1 || !strings.Contains(c.Notes[0], "budget") {
		t.Errorf("it is %s, with the notes %q", c.Status, c.Notes)
	}
	if c.Latency.HalfWidth < 0.05*c.Latency.Mean {
		t.Errorf("the latency %v claims a precision that it has not", c.Latency)
	}
}

func TestAFixedWindowIsMeasuredAsItIsGiven(t *testing.T) {
	for duration, want := range map[unit.Time]model.Status{100 * us: model.OK, gap / 4: model.Failed} {
		s := newServer(gap/2, noDelay)
		settings := s.settings(0.02)
		settings.Simulation.Warmup = new(7*us + gap/2)
		settings.Simulation.Duration = duration
		c := run(t, s, settings)
		if c.Status != want || c.Warmup != int64(7*us+gap/2) || c.Duration != int64(duration) {
			t.Errorf("%s: it is %s, from %d ps for %d", duration, c.Status, c.Warmup, c.Duration)
		}
		if want := int64(2 * (duration / gap)); c.Packets != want {
			t.Errorf("%s: %d packets, want %d", duration, c.Packets, want)
		}
	}
}

func TestARunThatGoesWrongSaysHow(t *testing.T) {
	for name, c := range map[string]struct {
		spoil      func(*server)
		overloaded bool
		status     model.Status
		text       string
	}{
		"deadlock":      {spoil: func(s *server) { s.cycle = "a->b" }, status: model.Deadlocked, text: "each other: a->b"},
		"overload":      {spoil: func(*server) {}, overloaded: true, status: model.Saturated, text: "more than it can"},
		"a stray":       {spoil: func(s *server) { s.strays = 1 }, text: "but 1 are in buffers"},
		"out of memory": {spoil: func(s *server) { s.err = engine.ErrFull }, text: engine.ErrFull.Error()},
		"overload out of memory": {
			spoil: func(s *server) { s.err = engine.ErrFull }, overloaded: true, status: model.Saturated, text: "more than",
		},
	} {
		s := newServer(gap/2, noDelay)
		c.spoil(s)
		settings := s.settings(0.02)
		settings.Overloaded = c.overloaded
		counters, _, err := measure.Run(t.Context(), s, settings)
		text := counters.Reason
		if err != nil {
			text = err.Error()
		}
		if counters.Status != c.status || !strings.Contains(text, c.text) {
			t.Errorf("%s: it is %q with %q, want %q with %q", name, counters.Status, text, c.status, c.text)
		}
	}
}

func TestAnApplicationIsMeasuredToItsEnd(t *testing.T) {
	c := enginetest.Pair(fabric.Switch, 1, 1)
	job, _ := enginetest.NewScatter(2, workload.Message{Dst: 1, Bytes: 1_000_000})
	c.Jobs = []engine.Job{job}
	settings := measure.Settings{Jobs: c.Jobs, Simulation: model.Simulation{Precision: 0.02}, Transit: us}
	got := run(t, packet.New(c), settings)
	want := int64(3*enginetest.LinkLatency + 2*enginetest.SwitchLatency + unit.Millisecond)
	if got.Status != model.OK || got.Runtime != want || got.Duration != want || got.Packets != 1 {
		t.Errorf("it is %s after %d ps and %d messages, want one in %d", got.Status, got.Runtime, got.Packets, want)
	}
}

func TestAnApplicationThatGetsNowhereIsTooLongToSimulate(t *testing.T) {
	s := newServer(gap/2, noDelay)
	s.job, _ = enginetest.NewScatter(2, workload.Message{Dst: 1, Bytes: 1})
	s.created = unit.Never
	if _, _, err := measure.Run(t.Context(), s, s.settings(0.02)); !errors.Is(err, measure.ErrTooLong) {
		t.Errorf("got %v, want ErrTooLong", err)
	}
}
