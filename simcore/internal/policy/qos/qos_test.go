package qos_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/model"
)

var three = []model.Class{{Name: "a", MTU: 256}, {Name: "b", MTU: 256}, {Name: "c", MTU: 256}}

func table(text string) (entries []model.Entry) {
	for _, word := range strings.Fields(text) {
		var e model.Entry
		testkit.Must(0, e.UnmarshalText([]byte(word)))
		entries = append(entries, e)
	}
	return entries
}

func plan(t *testing.T, q model.QoS) *qos.Plan {
	t.Helper()
	if q.Classes == nil {
		q.Classes = three
	}
	p, refusal := qos.New(&q)
	if refusal != nil {
		t.Fatal(refusal)
	}
	return p
}

// picks spells out whom a busy port serves so many times, with a dash for none. Each active class always has a packet.
func picks(ports *qos.Ports, count int, active uint32, heads qos.Heads, nic bool) (order string) {
	for range count {
		order += string("-abc"[1+ports.Pick(0, active, &heads, false, nic)])
	}
	return order
}

// A table starts as if its first entry had just been served.
func TestEachSchedulerServesInTheOrderWorkedOutByHand(t *testing.T) {
	shared := []model.Class{{Name: "a", Share: 0.03}, {Name: "b", Share: 0.02}, {Name: "c"}}
	lanes := func(limit int) model.QoS {
		tables := model.Arbitration{High: table("a:1"), Low: table("b:1 c:1"), HighLimit: limit}
		return model.QoS{Scheduler: model.VLArb, Arbitration: tables}
	}
	for name, c := range map[string]struct {
		q      model.QoS
		active uint32
		heads  qos.Heads
		want   string
	}{
		"round-robin":            {q: model.QoS{Scheduler: model.RoundRobin}, active: 0b111, want: "bcabca"},
		"round-robin skips":      {q: model.QoS{Scheduler: model.RoundRobin}, active: 0b101, want: "caca"},
		"priority":               {q: model.QoS{Scheduler: model.Priority}, active: 0b110, want: "bbb"},
		"sbt counts packets":     {q: model.QoS{Scheduler: model.SBT, Classes: shared}, active: 0b11, want: "bbaaabbaaa"},
		"the high table's limit": {q: lanes(1), active: 0b111, heads: qos.Heads{2048, 64, 64}, want: "aacaabaac"},
		"a limit of 0":           {q: lanes(0), active: 0b111, heads: qos.Heads{2048, 64, 64}, want: "acabac"},
		"no limit":               {q: lanes(255), active: 0b111, heads: qos.Heads{2048, 64, 64}, want: "aaaaaaaaa"},
		// Class a has 3 credits a turn and packets of 2, so it sends one and then two.
		"dtable saves what is left": {
			q:      model.QoS{Scheduler: model.DTable, Table: table("b:1 a:3")},
			active: 0b11, heads: qos.Heads{128, 64}, want: "abaababaab",
		},
		"vlarb overruns its weight": {
			q:      model.QoS{Scheduler: model.VLArb, Arbitration: model.Arbitration{Low: table("b:1 a:3")}},
			active: 0b11, heads: qos.Heads{128, 64}, want: "aabaabaab",
		},
		"a class without weight": {
			q:      model.QoS{Scheduler: model.DTable, Table: table("a:1 b:0")},
			active: 0b110, heads: qos.Heads{64, 64, 64}, want: "--",
		},
	} {
		if got := picks(plan(t, c.q).Start(1), len(c.want), c.active, c.heads, false); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestABuiltTableKeepsDistancesAndGivesSharesWhateverTheSizes(t *testing.T) {
	classes := []model.Class{
		{Name: "a", Share: 0.2, Distance: 2, MTU: 128}, {Name: "b", Share: 0.5, Distance: 4, MTU: 512}, {Name: "c", MTU: 512},
	}
	p := plan(t, model.QoS{
		Scheduler: model.DTable, Classes: classes, Entries: 64, MaxWeight: 8, MeanWeight: 2, Correction: new(true),
	})
	for i, e := range p.Table() {
		if want := string("abac"[i%4]); e.Class != want {
			t.Fatalf("entry %d is of class %s, want %s", i, e.Class, want)
		}
	}
	heads := qos.Heads{128, 320, 512}
	order := picks(p.Start(1), 5000, 0b111, heads, false)
	var bytes [3]float64
	for class := range bytes {
		bytes[class] = float64(strings.Count(order, classes[class].Name)) * float64(heads[class])
	}
	for class, want := range []float64{0.2, 0.5, 0.3} {
		testkit.Near(t, "the share of "+classes[class].Name, bytes[class]/(bytes[0]+bytes[1]+bytes[2]), want, 0.002)
	}
}

func TestANICFollowsItsOwnTables(t *testing.T) {
	p := plan(t, model.QoS{
		Scheduler: model.VLArb, Arbitration: model.Arbitration{Low: table("a:1 b:1")},
		NIC: &model.Arbitration{Low: table("b:1 c:1")},
	})
	heads := qos.Heads{64, 64, 64}
	if got := picks(p.Start(1), 4, 0b111, heads, false) + picks(p.Start(1), 4, 0b111, heads, true); got != "babacbcb" {
		t.Errorf("a switch and then a NIC serve %s, want baba and cbcb", got)
	}
	if p.Serves(0) || !p.Serves(1) || p.Serves(2) {
		t.Error("only class b has a turn at both kinds of port")
	}
}

// The packet engine leaves out the charge for all but the last of such packets.
func TestOfAForgivenClassOnlyTheLastLonePacketDecidesWhoGoesNext(t *testing.T) {
	for _, q := range []model.QoS{
		{Scheduler: model.RoundRobin}, {Scheduler: model.Priority}, {Scheduler: model.DTable, Table: table("a:4 b:4 c:4")},
	} {
		p := plan(t, q)
		all, last := p.Start(1), p.Start(1)
		for _, class := range []uint8{2, 0, 0, 1} {
			if !all.Forgives(class) || !all.Admit(0, class, 64, false) {
				t.Fatalf("%s does not forgive class %d", q.Scheduler, class)
			}
		}
		last.Admit(0, 1, 64, false)
		heads := qos.Heads{64, 128, 192}
		want := picks(all, 20, 0b111, heads, false)
		if got := picks(last, 20, 0b111, heads, false); got != want {
			t.Errorf("%s: got %s, want %s", q.Scheduler, got, want)
		}
	}
}

func TestPortsShareNoState(t *testing.T) {
	ports := plan(t, model.QoS{Scheduler: model.DTable, Table: table("b:1 a:3")}).Start(2)
	heads := qos.Heads{128, 64}
	for range 2 {
		ports.Pick(1, 0b11, &heads, false, false)
	}
	if got := picks(ports, 5, 0b11, heads, false); got != "abaab" {
		t.Errorf("got %s, want abaab", got)
	}
}

func TestAnUnknownSchedulerIsRefused(t *testing.T) {
	if _, refusal := qos.New(&model.QoS{Scheduler: "lottery", Classes: three}); refusal == nil {
		t.Error("it was taken for another")
	}
}
