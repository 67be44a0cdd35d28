package engine_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

func TestTheWindowHoldsThePacketsCreatedInItWheneverTheyArrive(t *testing.T) {
	var m engine.Meter
	m.OpenWindow(100)
	for _, created := range []unit.Time{99, 100, 199} {
		m.Inject(created)
	}
	m.CloseWindow(200)
	m.Inject(200)
	if m.Outstanding() != 2 || m.Undelivered() != 4 {
		t.Errorf("%d of %d packets are of the window, want 2 of 4", m.Outstanding(), m.Undelivered())
	}
	m.Deliver(99, 150, 1, 1)
	m.Deliver(100, 110, 10, 2)
	m.Deliver(199, 499, 100, 4)
	m.Deliver(200, 210, 1000, 1)
	w := &m.Window
	if w.Packets != 2 || w.Bytes != 110 || w.Hops != 1+3 || w.Latency != 10+300 || m.Outstanding() != 0 {
		t.Errorf("the window has %v packets, %v bytes, %v hops and %v ps", w.Packets, w.Bytes, w.Hops, w.Latency)
	}
	if m.Batch.Packets != 4 || m.Batch.Bytes != 1111 || m.Traversals() != 8 {
		t.Errorf("the batch has %v packets and %v bytes, after %d switches", m.Batch.Packets, m.Batch.Bytes, m.Traversals())
	}
}

func TestACutPacketCountsOnceAndItsPiecesInTheNetwork(t *testing.T) {
	var m engine.Meter
	m.Inject(0)
	m.InjectPiece()
	m.InjectPiece()
	m.DeliverPiece(100, 2)
	if m.Undelivered() != 1 || m.InNetwork() != 2 {
		t.Errorf("%d packets are on their way in %d pieces, want 1 in 2", m.Undelivered(), m.InNetwork())
	}
	m.DeliverPiece(100, 2)
	m.Deliver(0, 7, 50, 2)
	if m.InNetwork() != 0 || m.Batch.Packets != 1 || m.Batch.Bytes != 250 || m.Traversals() != 6 {
		t.Errorf("%v packets brought %v bytes through %d switches", m.Batch.Packets, m.Batch.Bytes, m.Traversals())
	}
}

func TestThePercentileOfMergedTalliesIsThatOfTheSortedLatencies(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, scale := range []float64{300, 1e6, 1e12} {
		var halves [2]engine.Meter
		latencies := make([]float64, 5000)
		for i := range latencies {
			latency := unit.Time(scale * rng.ExpFloat64())
			latencies[i] = float64(latency)
			halves[i%2].Deliver(0, latency, 1, 1)
		}
		slices.Sort(latencies)
		halves[0].Batch.Merge(&halves[1].Batch)
		testkit.Near(t, "p99 over the true one", halves[0].Batch.P99()/latencies[4949], 1, 1.0/128)
	}
	var constant engine.Meter
	constant.Deliver(0, 1234567, 1, 1)
	testkit.Near(t, "p99 of a constant latency", constant.Batch.P99(), 1234567, 0)
}

func TestThePartsOfALatencyAddUpToIt(t *testing.T) {
	var m engine.Meter
	m.OpenWindow(0)
	m.Deliver(0, 0, 1, 1)
	if parts := m.Window.Parts(1); parts != nil {
		t.Errorf("got %+v before any packet was explained", parts)
	}
	m.Explain(0, engine.Delays{Wire: 10 * ns, Switch: 20 * ns, Serialisation: 30 * ns, Wake: 40 * ns})
	for latency, want := range map[float64]model.LatencyParts{
		150: {Wire: 10, Switch: 20, Serialisation: 30, Wake: 40, Queueing: 50},
		70:  {Wire: 10, Switch: 20, Serialisation: 30, Wake: 10},
		45:  {Wire: 10, Switch: 20, Serialisation: 15},
	} {
		if got := *m.Window.Parts(latency); got != want {
			t.Errorf("%v ns: got %+v, want %+v", latency, got, want)
		}
	}
}
