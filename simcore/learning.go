package simcore

import (
	"context"
	"math"

	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// The rehearsal of a job stops at so many messages, or passages through a switch, which take about a second.
// PerfBound's thresholds are then extrapolated.
const rehearsedMessages, rehearsedTraversals = 3e5, 5e6

// learningTime returns how long PerfBound takes to learn its thresholds; 0 if no link runs it.
func (m *Machine) learningTime(routes Routes) (longest unit.Time) {
	for _, tier := range m.tiers {
		if tier.Power.Learns() {
			longest = max(longest, sleep.Doze(tier.Power, routes.Hops+endpointLinks), 1)
		}
	}
	return longest
}

// sparingTime returns how long POWAR takes to find how many links the load needs; 0 under any other routing.
func (m *Machine) sparingTime() unit.Time {
	if m.plan.Choice != route.Sparing {
		return 0
	}
	largest := 0
	for _, links := range m.plan.Groups() {
		cables := 0
		for _, link := range links {
			cables += int(m.plan.Fabric.Link(link).Parallel)
		}
		largest = max(largest, cables)
	}
	return sleep.Settling(largest, &m.Network.Routing)
}

// rehearsal is the unmeasured rounds of a workload that ends.
type rehearsal struct {
	time                 unit.Time
	messages, traversals int64
}

// rehearse runs unmeasured rounds of a workload that ends until its links have learnt, or for simulation.warmup. Only the
// lessons outlast them, so the measured rounds are the very ones that a design without such links runs.
// The counters are those of the last run, which has gone wrong unless they are OK.
func (m *Machine) rehearse(ctx context.Context, t Trial, name string, lessons *sleep.Lessons) (done rehearsal, last model.Counters, err error) {
	least := m.sparingTime()
	wanted := max(least, m.learningTime(t.Routes))
	if fixed := t.Simulation.Warmup; fixed != nil {
		least, wanted = *fixed, *fixed
	}
	last.Status = model.OK
	whole := t.Workload
	t.Explain = false
	t.AllLinks = false
	for pass, rounds, roundsDone := 1, 1, 0; rounds > 0 && wanted > 0; pass++ {
		t.Workload = withRounds(whole, rounds)
		last, err = m.runOnce(ctx, t, name, runSeed(t.Simulation.Seed, pass), lessons)
		if err != nil || last.Status != model.OK {
			return done, last, err
		}
		done.time += unit.Time(last.Warmup + last.Duration)
		done.messages += last.Packets
		done.traversals += last.Traversals
		roundsDone += rounds
		// Ranks drift apart in a long run, and the links of the quickest fall asleep at its end. So a single round comes last.
		if more := done.roundsToGo(roundsDone, least, wanted); more > 0 || rounds == 1 {
			rounds = more
		} else {
			rounds = 1
		}
	}
	if t.Simulation.Warmup == nil {
		lessons.Mature(0)
	}
	return done, last, nil
}

// roundsToGo returns the length of the next run of a rehearsal that has had so many rounds. It must last for the least
// time, and lasts for the time wanted if it can afford that.
func (r rehearsal) roundsToGo(rounds int, least, wanted unit.Time) int {
	const mostRounds = 1_000_000
	if r.time >= wanted || rounds >= mostRounds {
		return 0
	}
	roundsFor := func(t unit.Time) float64 { return math.Ceil(float64(rounds) * float64(t) / float64(r.time)) }
	spent := max(float64(r.messages)/rehearsedMessages, float64(r.traversals)/rehearsedTraversals)
	affordable := math.Floor(float64(rounds) / spent)
	// It takes a second round to see the gaps between one round and the next.
	total := min(max(2, roundsFor(least), min(roundsFor(wanted), affordable)), mostRounds)
	return max(0, int(total)-rounds)
}

// withRounds returns a workload whose longest job has so many rounds, and the others their share of them.
func withRounds(w traffic.Workload, rounds int) traffic.Workload {
	longest := 1
	for _, job := range w.All() {
		if job.Ends() {
			longest = max(longest, job.Repeat)
		}
	}
	return w.With(func(job *traffic.Job) {
		if job.Ends() {
			job.Repeat = (job.Repeat*rounds + longest - 1) / longest
		}
	})
}

// runSeed returns the seed of a pass of a rehearsal, which draws other numbers than the measured run, pass 0.
func runSeed(seed, pass int) uint64 { return uint64(seed) + uint64(pass)<<36 }
