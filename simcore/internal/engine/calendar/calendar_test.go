package calendar_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/simcore/internal/engine/calendar"
	"github.com/netdse/netdse/simcore/unit"
)

// slot is the width of the calendars here. Their wheel turns once in about a microsecond.
const slot = 64

type event struct {
	at        unit.Time
	chip      int32
	kind      calendar.Kind
	id, value int32
}

// promisedOrder is by slot, chip, time, kind, id and value.
func promisedOrder(a, b event) int {
	return cmp.Or(cmp.Compare(a.at/slot, b.at/slot), cmp.Compare(a.chip, b.chip), cmp.Compare(a.at, b.at),
		cmp.Compare(a.kind, b.kind), cmp.Compare(a.id, b.id), cmp.Compare(a.value, b.value))
}

func newCalendar() *calendar.Calendar {
	c := new(calendar.Calendar)
	c.Init(2*slot - 1) // which it rounds down
	return c
}

func schedule(c *calendar.Calendar, e event) { c.Schedule(e.at, e.chip, e.kind, e.id, e.value) }

// take returns the next event. The tests keep its chip in its id.
func take(c *calendar.Calendar) event {
	now, taken := c.Take()
	kind, id, value := taken.About()
	return event{at: now, chip: id % 8, kind: kind, id: id, value: value}
}

func draw(rng *rand.Rand, at unit.Time, chip int32) event {
	id := chip + 8*rng.Int32N(2)<<(calendar.IDBits-4)
	return event{at: at, chip: chip, kind: calendar.Kind(rng.IntN(16)), id: id, value: rng.Int32N(3)}
}

// Each event schedules others: at its own chip from the same instant on, and at others from a slot to many turns ahead.
func TestEachEventTakenIsTheFirstOfThosePending(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	c := newCalendar()
	var pending []event
	add := func(e event) {
		schedule(c, e)
		pending = append(pending, e)
	}
	for range 100 {
		add(draw(rng, unit.Time(rng.IntN(2*slot)), rng.Int32N(8)))
	}
	taken := 0
	for c.Open(unit.Never) {
		for c.Left() > 0 {
			got := take(c)
			want := slices.MinFunc(pending, promisedOrder)
			if got != want {
				t.Fatalf("event %d is %+v, want %+v", taken, got, want)
			}
			i := slices.Index(pending, want)
			pending = slices.Delete(pending, i, i+1)
			taken++
			switch {
			case taken > 5000:
			case rng.IntN(50) == 0: // more than the room ahead of a slot's events
				for range 6 {
					add(draw(rng, got.at, got.chip))
				}
			case rng.IntN(2) == 0:
				add(draw(rng, got.at+unit.Time(rng.IntN(slot)), got.chip))
			case len(pending) < 200:
				add(draw(rng, got.at+slot+unit.Time(rng.IntN(4))<<rng.IntN(30), rng.Int32N(8)))
			}
		}
	}
	if len(pending) > 0 || taken < 5000 {
		t.Errorf("%d events were taken, and %d never came", taken, len(pending))
	}
}

func TestALimitWithinASlotLeavesTheLaterEventsForTheNextRun(t *testing.T) {
	c := newCalendar()
	for _, at := range []unit.Time{5000000, 70, 69, 71, 3} {
		schedule(c, event{at: at})
	}
	for _, run := range []struct {
		limit unit.Time
		want  []unit.Time
	}{
		{limit: 3},
		{limit: 70, want: []unit.Time{3, 69}},
		{limit: 71, want: []unit.Time{70}},
		{limit: 5000000, want: []unit.Time{71}},
		{limit: 5000001, want: []unit.Time{5000000}},
	} {
		var got []unit.Time
		for c.Open(run.limit) {
			for c.Left() > 0 {
				got = append(got, take(c).at)
			}
		}
		if !slices.Equal(got, run.want) || c.Reached() > run.limit {
			t.Errorf("before %d ran %v and it has reached %d, want %v", run.limit, got, c.Reached(), run.want)
		}
	}
}

func TestItShowsWhatIsComingAndWhereAnInstantEnds(t *testing.T) {
	c := newCalendar()
	for _, e := range []event{{at: 65, id: 8}, {at: 65}, {at: 66}, {at: 66, chip: 1, id: 1}} {
		schedule(c, e)
	}
	c.Open(unit.Never)
	coming := slices.Clone(c.Coming(10))
	if len(coming) != 4 || len(c.Coming(3)) != 3 || c.SlotStart() != slot {
		t.Fatalf("%d events are coming in the slot from %d, want 4 from %d", len(coming), c.SlotStart(), slot)
	}
	for i, want := range []bool{true, false, false, false} {
		_, taken := c.Take()
		if taken != coming[i] || c.Shares(taken) != want {
			t.Errorf("event %d is %v and Shares %v, want %v and %v", i, taken, c.Shares(taken), coming[i], want)
		}
	}
}

func TestAWarmCalendarDoesNotAllocate(t *testing.T) {
	c := newCalendar()
	var now unit.Time
	allocations := testing.AllocsPerRun(3, func() {
		for i := range int32(1000) {
			c.Schedule(now+unit.Time(i%20)<<(i%25), i%8, 0, i, 0)
		}
		now += 1 << 30
		for c.Open(now) {
			for c.Left() > 0 {
				c.Take()
			}
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations in each run, want none", allocations)
	}
}
