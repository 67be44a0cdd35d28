package nic_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/engine/calendar"
	"github.com/netdse/netdse/simcore/internal/engine/enginetest"
	"github.com/netdse/netdse/simcore/internal/engine/nic"
	"github.com/netdse/netdse/simcore/internal/engine/packet"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

const us = unit.Microsecond

func start(jobs ...engine.Job) (*nic.Endpoints, *calendar.Calendar) {
	c := enginetest.Torus(unit.Gbps, 4)
	c.Jobs = jobs
	events := new(calendar.Calendar)
	events.Init(1)
	e := new(nic.Endpoints)
	e.Start(c, events)
	return e, events
}

type sent struct{ dst, bytes int32 }

// drain is an engine in which endpoint 0 sends a packet in each microsecond, and that arrives at once. It returns the
// packets, and why it has stopped.
func drain(t *testing.T, e *nic.Endpoints, events *calendar.Calendar) (packets []sent, stopped error) {
	for events.Open(unit.Second) {
		for events.Left() > 0 {
			now, event := events.Take()
			kind, id, _ := event.About()
			if kind == nic.RankDue {
				e.AdvanceRank(id, now)
				continue
			}
			e.Sources[id].DueAt = unit.Never
			q := &e.Queues[e.Sources[id].Oldest]
			p := sent{dst: q.Dst, bytes: q.NextBytes()}
			created := q.Created
			record, closes := e.Cut(q, now)
			if closes {
				e.Sent(record, now+us)
			}
			if record.IsWhole() {
				e.Meter(record).Deliver(created, now+us, p.bytes, 1)
			} else {
				e.DeliverPiece(record, created, now+us, p.bytes, 1)
			}
			e.Renew(id, now+us)
			packets = append(packets, p)
		}
		if err := e.Stop(t.Context(), 1); err != nil {
			return packets, err
		}
	}
	return packets, nil
}

func TestEachFurtherPieceCarriesAHeaderThatIsNotDelivered(t *testing.T) {
	job := enginetest.Scripted(2, workload.Message{Dst: 1, Bytes: 2000}, workload.Message{Dst: 1, Bytes: 1000})
	job.Header = 100
	e, events := start(job)
	got, _ := drain(t, e, events)
	want := []sent{{dst: 1, bytes: 1000}, {dst: 1, bytes: 1000}, {dst: 1, bytes: 200}, {dst: 1, bytes: 1000}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if b := &job.Meter.Batch; b.Packets != 2 || b.Bytes != 3000 || b.Latency != float64(3*us+4*us) {
		t.Errorf("%v packets brought %v bytes in %v ps", b.Packets, b.Bytes, b.Latency)
	}
}

func TestFlowsTakeTurnsAndEachKeepsItsOrder(t *testing.T) {
	job, application := enginetest.NewScatter(4,
		workload.Message{Dst: 1, Bytes: 1500}, workload.Message{Dst: 1, Bytes: 7},
		workload.Message{Dst: 2, Bytes: 9}, workload.Message{Dst: 3, Bytes: 2001})
	e, events := start(job)
	got, stopped := drain(t, e, events)
	want := []sent{
		{dst: 1, bytes: 1000}, {dst: 2, bytes: 9}, {dst: 3, bytes: 1000},
		{dst: 1, bytes: 500}, {dst: 3, bytes: 1000},
		{dst: 1, bytes: 7}, {dst: 3, bytes: 1},
	}
	if !slices.Equal(got, want) || !errors.Is(stopped, engine.ErrEnded) {
		t.Errorf("got %v and %v, want %v and the end", got, stopped, want)
	}
	times := []unit.Time{4 * us, 6 * us, 2 * us, 7 * us}
	if !slices.Equal(application.SentAt, times) || !slices.Equal(application.ArrivedAt, times) {
		t.Errorf("they left at %v and arrived at %v, want %v", application.SentAt, application.ArrivedAt, times)
	}
}

func TestTheJobsOfAClassTakeTurns(t *testing.T) {
	var jobs []engine.Job
	for _, created := range []unit.Time{2 * us, us, 9 * us} {
		jobs = append(jobs, enginetest.Scripted(2, workload.Message{Created: created, Dst: 1, Bytes: 5000}))
	}
	jobs[2].Class = 3
	e, _ := start(jobs...)
	if s := e.Sources[0]; s.Created != us || s.Another != 2*us || s.DueAt != us || e.Oldest(2, 0) != 9*us {
		t.Errorf("the source is %+v", s)
	}
	var turns nic.Turns
	for i, want := range []int32{0, 1, 0, 1} {
		now := unit.Time(3+i) * us
		classes, next := e.Ready(0, now, &turns)
		if classes != 1 || next != 9*us || turns[0] != want {
			t.Errorf("at %s: the classes %b, queue %d and more at %s; want queue %d", now, classes, turns[0], next, want)
		}
		e.Cut(&e.Queues[turns[0]], now)
	}
	if classes, _ := e.Ready(0, 9*us, &turns); classes != 0b1001 || turns[3] != 2 {
		t.Errorf("in the end the classes %b are ready, and the last has queue %d", classes, turns[3])
	}
}

func TestAnAcceleratorFillsAllItsPortsAtOnce(t *testing.T) {
	const bytes = 10_000
	c := enginetest.Torus(8*unit.Gbps, 3)
	accelerator := fabric.Chip{Ports: 2, Endpoints: 1, Role: fabric.Accelerator}
	b := fabric.NewBuilder(3, func(int) fabric.Chip { return accelerator })
	for link := range int32(6) { // the same ring, of accelerators
		if l := c.Plan.Fabric.Link(link); link < l.Reverse {
			from := fabric.Port{Chip: int(l.From), Port: int(link % 2)}
			b.Connect(from, fabric.Port{Chip: int(l.To), Port: int(l.Reverse % 2)}, "ring")
		}
	}
	f := testkit.Must(b.Fabric()).WithCables(func(link int32) fabric.Cable { return c.Plan.Fabric.Link(link).Cable })
	c.Plan.Fabric = f
	job, application := enginetest.NewScatter(3,
		workload.Message{Dst: 1, Bytes: bytes}, workload.Message{Dst: 2, Bytes: bytes})
	c.Jobs = []engine.Job{job}
	e := nic.WithPortQueues(c, func(c engine.Config) engine.Engine { return packet.New(c) })
	e.Mark(0)
	if err := e.RunUntil(t.Context(), unit.Second); !errors.Is(err, engine.ErrEnded) {
		t.Fatal(err)
	}
	if want := []unit.Time{10 * us, 10 * us}; !slices.Equal(application.SentAt, want) {
		t.Errorf("the messages have left at %v, want %v", application.SentAt, want)
	}
	usage := e.Usage(40 * us)
	if len(usage) != f.Links() || usage[f.Injection(0)].Utilisation != 0.5 || len(job.Endpoint) != 3 {
		t.Errorf("%d links are reported for %d ranks, and the sender's is %+v", len(usage), len(job.Endpoint), usage[6])
	}
}
