package trial

import (
	"context"
	"math"

	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// The rehearsal of a job stops at so many messages, or passages through a switch, which take about a second.
// The links' thresholds are then extrapolated.
const rehearsedMessages, rehearsedTraversals = 3e5, 5e6

// learnAndRun measures links that learn after they have learnt.
func (r run) learnAndRun(ctx context.Context) (model.Counters, error) {
	ends := r.Placement.Workload.Ends()
	seed := runSeed(r.Simulation.Seed, 0)
	var lessons *sleep.Lessons
	// Under steady traffic POWAR needs no lessons, since one run both settles and measures it.
	rehearsesSparing := ends && !r.model.CarriesMessages && sparingTime(r.Machine) > 0
	if r.learningTime() > 0 || rehearsesSparing {
		lessons = new(sleep.Lessons)
	}
	if lessons == nil || !ends {
		return r.once(ctx, seed, lessons)
	}
	rehearsed, last, err := r.rehearse(ctx, lessons)
	if err != nil || last.Status != model.OK {
		// Its figures are for other rounds than the study's.
		return model.Counters{Status: last.Status, Reason: last.Reason, Traversals: last.Traversals}, err
	}
	counters, err := r.once(ctx, seed, lessons)
	counters.Warmup += int64(rehearsed.time)
	counters.Traversals += rehearsed.traversals
	counters.Random = counters.Random || last.Random
	return counters, err
}

// learningTime returns how long links take to learn their thresholds; 0 if none does.
func (r run) learningTime() (longest unit.Time) {
	for _, tier := range r.Machine.Tiers {
		if sleep.Learns(tier.Power) {
			longest = max(longest, sleep.SettlingTime(tier.Power, r.routeLinks()), 1)
		}
	}
	return longest
}

// sparingTime returns how long POWAR takes to find how many links the load needs; 0 under any other routing.
func sparingTime(m *network.Machine) unit.Time {
	if m.Routing.Plan.Choice != route.Sparing {
		return 0
	}
	largest := 0
	for _, links := range m.Routing.Plan.Groups() {
		cables := 0
		for _, link := range links {
			cables += int(m.Working().Link(link).Parallel)
		}
		largest = max(largest, cables)
	}
	return sleep.SparingTime(largest, &m.Blueprint.Network.Routing)
}

// rehearsal is the unmeasured rounds of a workload that ends.
type rehearsal struct {
	time                 unit.Time
	messages, traversals int64
}

// rehearse runs unmeasured rounds of a workload that ends until its links have learnt, or for simulation.warmup. Only
// the lessons outlast them, so the measured rounds are the very ones that a design without such links runs. The
// counters are those of the last run, which has gone wrong unless they are OK.
func (r run) rehearse(ctx context.Context, lessons *sleep.Lessons) (done rehearsal, last model.Counters, err error) {
	least := sparingTime(r.Machine)
	wanted := max(least, r.learningTime())
	if fixed := r.Simulation.Warmup; fixed != nil {
		least, wanted = *fixed, *fixed
	}
	last.Status = model.OK
	whole := r.Placement.Workload
	r.Explain = false
	r.AllLinks = false
	rounds, roundsDone := 1, 0
	for pass := 1; rounds > 0 && wanted > 0; pass++ {
		r.Placement = r.Machine.Blueprint.Place(withRounds(whole, rounds))
		last, err = r.once(ctx, runSeed(r.Simulation.Seed, pass), lessons)
		if err != nil || last.Status != model.OK {
			return done, last, err
		}
		done.time += unit.Time(last.Warmup + last.Duration)
		done.messages += last.Packets
		done.traversals += last.Traversals
		roundsDone += rounds
		// Ranks drift apart in a long run, and the links of the quickest fall asleep at its end. So a single round
		// comes last.
		more := done.roundsToGo(roundsDone, least, wanted)
		if more > 0 || rounds == 1 {
			rounds = more
		} else {
			rounds = 1
		}
	}
	if r.Simulation.Warmup == nil {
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
