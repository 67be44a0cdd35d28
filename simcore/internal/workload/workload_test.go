package workload

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// steady places uniform traffic on the endpoints 10 and 11, with a packet of 1000 B every microsecond on average.
func steady(job traffic.Job) *Placed {
	job.Packet = traffic.Sizes{Sizes: []unit.Bytes{1000}}
	demand := traffic.Demand{Pattern: traffic.Uniform(program.Ranks{Count: 2}), Endpoint: []int32{10, 11}}
	return &Placed{Demand: demand, Job: job, Rate: 8 * unit.Gbps}
}

// creations returns the times of a rank's next messages.
func creations(c Cursor, rank int32, count int) []unit.Time {
	times := make([]unit.Time, count)
	for i := range times {
		times[i] = c.Next(rank).Created
	}
	return times
}

func TestGapsHaveTheMeanAndTheSpreadOfTheirArrivals(t *testing.T) {
	const count = 20_000
	for arrivals, deviation := range map[string]float64{
		"poisson":   1,
		"bernoulli": math.Sqrt(1 - 0.25), // geometric, with one success in four slots
		"periodic":  0,
	} {
		times := creations(steady(traffic.Job{Arrivals: arrivals, Slot: 250 * unit.Nanosecond}).Start(1), 0, count+1)
		var sum, squares float64
		for i := range count {
			gap := float64(times[i+1]-times[i]) / float64(unit.Microsecond)
			sum += gap
			squares += gap * gap
		}
		mean := sum / count
		testkit.Near(t, arrivals+": the mean gap", mean, 1, 0.03)
		testkit.Near(t, arrivals+": its deviation", math.Sqrt(squares/count-mean*mean), deviation, 0.04)
	}
}

func TestBurstsKeepTheMeanRateAndTheirSilences(t *testing.T) {
	const count, start = 20_000, 5 * unit.Microsecond
	burst := &traffic.Burst{Active: 10 * unit.Microsecond, Idle: 30 * unit.Microsecond}
	times := creations(steady(traffic.Job{Burst: burst, Start: start}).Start(1), 0, count)
	for _, at := range times {
		if at < start || (at-start)%burst.Period() >= burst.Active {
			t.Fatalf("a packet is created at %s, in a silence", at)
		}
	}
	testkit.Near(t, "the mean gap", float64(times[count-1])/count/float64(unit.Microsecond), 1, 0.03)
}

func TestARanksPacketsDependOnlyOnItselfAndTheSeed(t *testing.T) {
	job := steady(traffic.Job{})
	alone := job.Start(1)
	interleaved := job.Start(1)
	for range 10 {
		interleaved.Next(1)
		want := alone.Next(0)
		if got := interleaved.Next(0); got != want || got.Dst != 11 || got.Bytes != 1000 {
			t.Fatalf("got %+v, want %+v, of 1000 B to endpoint 11", got, want)
		}
	}
	if job.Start(1).Next(0) == job.Start(2).Next(0) {
		t.Error("two seeds give the same packet")
	}
}

func TestABackloggedSourceAlwaysHasAPacket(t *testing.T) {
	job := traffic.Job{Load: traffic.Load{Saturate: true}, Start: unit.Microsecond}
	if times := creations(steady(job).Start(1), 0, 100); times[99] != job.Start {
		t.Errorf("the hundredth packet is created at %s", times[99])
	}
}

func TestEachFurtherPieceLosesRoomToItsHeader(t *testing.T) {
	job := Placed{MTU: 1000, Header: 100}
	for bytes, want := range map[float64]float64{1: 1, 1000: 1, 1001: 2, 1900: 2, 1901: 3} {
		if got := job.Pieces(bytes); got != want {
			t.Errorf("%v bytes are cut into %v packets, want %v", bytes, got, want)
		}
	}
}

func TestAnEndpointOfTwoJobsIsOneSender(t *testing.T) {
	other := steady(traffic.Job{})
	other.Endpoint = []int32{11, 12}
	if got := Senders([]*Placed{steady(traffic.Job{}), other}); got != 3 {
		t.Errorf("got %d senders, want 3", got)
	}
}

func TestAnOutboxKeepsItsOrder(t *testing.T) {
	var o Outbox
	o.Put(Message{Created: 1})
	o.Put(Message{Created: 2})
	first := o.Take()
	o.Put(Message{Created: 3})
	got := [...]unit.Time{first.Created, o.Take().Created, o.Take().Created, o.Take().Created}
	if want := [...]unit.Time{1, 2, 3, unit.Never}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachKindOfArrivalsThatAStudyMayNameHasItsOwnSpacing(t *testing.T) {
	declared, _ := reflect.TypeFor[traffic.Job]().FieldByName("Arrivals")
	names := map[spacing]string{}
	for name := range strings.SplitSeq(declared.Tag.Get("options"), ",") {
		s := spacingOf(&traffic.Job{Arrivals: name})
		if other, taken := names[s]; taken {
			t.Errorf("%s arrivals are spaced as %s ones", name, other)
		}
		names[s] = name
	}
}
