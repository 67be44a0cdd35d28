package queueing_test

import (
	"math"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/queueing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// sending is the time of a packet, in picoseconds.
const sending = 1e6

// oneLink returns a design that is one link out of an endpoint, with a job in a class of its own for each load. That is
// an M/D/1 queue.
func oneLink(loads ...float64) *queueing.Design {
	d := &queueing.Design{
		Switch: model.Switch{Buffer: unit.MiB, Speedup: 1},
		Tiers:  []model.Tier{{VCs: 8, Power: &model.Power{}}},
		Speed:  1, RouteLinks: 1,
	}
	var all queueing.Load
	for class, load := range loads {
		d.Jobs = append(d.Jobs, queueing.Job{
			Rate: load / 1000, Senders: 1, Class: class, Bytes: 1000, Squares: 1e6, Overhead: 1, Piece: 1000,
		})
		all.Direct = append(all.Direct, 1)
	}
	all.Spread = all.Direct
	d.Groups = []queueing.Group{{
		Links: 1, Kind: fabric.Injection, Cables: 1, PsPerByte: 1000, Classes: 1,
		Out: all, Back: all, Turns: queueing.Turns{Rivalry: 1},
	}}
	return d
}

func schedule(d *queueing.Design, q model.QoS, packets ...int32) {
	q.Classes = []model.Class{{Name: "a"}, {Name: "b"}}
	d.Scheduler = queueing.NewScheduler(&q, nil, packets, d.Jobs)
}

func TestOneQueueWaitsAsPollaczekAndKhinchineSay(t *testing.T) {
	for _, load := range []float64{0.1, 0.5, 0.9} {
		r := oneLink(load).Estimate()
		testkit.Near(t, "the wait", r.Jobs[0].Queueing, sending*load/(2*(1-load)), 1e-3)
		testkit.Near(t, "the strain", r.Strain, load, 1e-12)
		testkit.Near(t, "the idle time", r.States[0].Idle, 1-load, 1e-12)
	}
	r := oneLink(1.25).Estimate()
	if !r.Jobs[0].Saturated || math.IsInf(r.Jobs[0].Queueing, 0) {
		t.Errorf("an overloaded link gives %+v", r.Jobs[0])
	}
	testkit.Near(t, "what it carries", r.Jobs[0].Rate, 1e-3, 1e-15)
}

func TestPrioritiesWaitAsCobhamSays(t *testing.T) {
	d := oneLink(0.3, 0.4)
	schedule(d, model.QoS{Scheduler: model.Priority})
	r := d.Estimate()
	testkit.Near(t, "the first class", r.Jobs[0].Queueing, sending*0.7/2/0.7, 1e-3)
	testkit.Near(t, "the second class", r.Jobs[1].Queueing, sending*0.7/2/0.7/0.3, 1e-3)
}

func TestOverloadedClassesGetTheirSchedulersShares(t *testing.T) {
	table := []model.Entry{{Class: "a", Weight: 48}, {Class: "b", Weight: 16}}
	for _, c := range []struct {
		q    model.QoS
		want float64
	}{
		{q: model.QoS{Scheduler: model.RoundRobin}, want: 0.5},
		{q: model.QoS{Scheduler: model.Priority}, want: 1},
		{q: model.QoS{Scheduler: model.SBT}, want: 0.8},
		{q: model.QoS{Scheduler: model.DTable, Table: table}, want: 0.75},
		// 3072 B and 1024 B start four packets and two.
		{q: model.QoS{Scheduler: model.VLArb, Arbitration: model.Arbitration{Low: table}}, want: 4.0 / 6},
	} {
		d := oneLink(1, 1)
		schedule(d, c.q, 80, 20)
		testkit.Near(t, c.q.Scheduler, d.Estimate().Jobs[0].Rate*1000, c.want, 1e-6)
	}
}

func TestCreditsLimitALongLink(t *testing.T) {
	d := oneLink(1)
	d.Tiers[0].VCs = 1
	d.Switch.Buffer = 2500 // two packets for each round trip of ten
	d.Groups[0].Latency = 5 * sending
	testkit.Near(t, "the load carried", d.Estimate().Jobs[0].Rate*1000, 0.2, 1e-12)
}

// A link that sleeps at once, and takes no time to, is a queue with a set-up time (Welch, 1964).
func TestASleepingLinkIsAQueueWithASetUpTime(t *testing.T) {
	const load, wake = 0.2, 3 * sending
	const arrivals = load / sending
	d := oneLink(load)
	d.Tiers[0].Power = &model.Power{Policy: "pdt", Profile: &model.Profile{Wake: wake}, Threshold: new(unit.Time(0))}
	r := d.Estimate()
	testkit.Near(t, "the added wait", r.Jobs[0].Wake, (2*wake+arrivals*wake*wake)/(2*(1+arrivals*wake)), 1e-3)
	testkit.Near(t, "low power", r.States[0].LowPower, (1-load)/(1+arrivals*wake), 1e-12)
}

func TestALinkThatLearnsKeepsItsBound(t *testing.T) {
	d := oneLink(0.1)
	d.Tiers[0].Power = &model.Power{Policy: "perfbound", Profile: &model.Profile{Wake: 3 * sending}, Bound: 0.01}
	testkit.Near(t, "the time spent waking", d.Estimate().States[0].Waking, 0.01, 0.0002)
}
