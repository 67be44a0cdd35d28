package simcore_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

// meanLowPower returns the mean over all links of their share of the time in low power.
func meanLowPower(c model.Counters) (mean float64) {
	for _, l := range c.Links {
		mean += l.LowPower / float64(len(c.Links))
	}
	return mean
}

// unusedShare returns the share of the links whose cable carries nothing.
func unusedShare(c model.Counters) (share float64) {
	used := map[[2]string]bool{}
	for _, l := range c.Links {
		if l.Utilisation > 0 {
			used[[2]string{l.From, l.To}] = true
			used[[2]string{l.To, l.From}] = true
		}
	}
	return 1 - float64(len(used))/float64(len(c.Links))
}

const halfUsedTree = "endpoints: 32, topology: {family: fattree, radix: 8}"

// A wake-up in each round of 200 us is beyond a bound of 1%, so links in use never sleep, and the others always do.
func TestAJobIsMeasuredAfterItsLinksHaveLearnt(t *testing.T) {
	const study = `{%s, power: %s, simulation: {model: %s%s},
		workload: {application: stencil, compute: 200us, size: 8KiB, ranks: 16}}`
	for _, name := range []string{model.Packet, model.Flit, model.Flow} {
		awake := build(t, study, halfUsedTree, "always-on", name, "").run(t)
		for _, policy := range []string{"perfbound", "perfbound-correct", "perfbound, ageing: ring"} {
			power := fmt.Sprintf("{policy: %s, profile: 400g-deep-sleep}", policy)
			c := build(t, study, halfUsedTree, power, name, "").run(t)
			testkit.Near(t, name+", "+policy+": the time in low power", meanLowPower(c), unusedShare(awake), 1e-9)
			if c.Runtime != awake.Runtime || c.Packets != awake.Packets || c.Work.Bytes != awake.Work.Bytes {
				t.Errorf("%s, %s: %d messages in %d ps, want %d in %d",
					name, policy, c.Packets, c.Runtime, awake.Packets, awake.Runtime)
			}
			cold := build(t, study, halfUsedTree, power, name, ", warmup: 0ns").run(t)
			if meanLowPower(cold) > meanLowPower(c)/2 {
				t.Errorf("%s, %s: without a warm-up the links sleep for %v of the time", name, policy, meanLowPower(cold))
			}
		}
	}
}

func TestAShortJobSleepsAsALongOneDoes(t *testing.T) {
	const study = `{%s, power: {policy: perfbound, profile: 400g-deep-sleep, bound: 5%%}, simulation: {model: packet%s},
		workload: {application: stencil, compute: 1ms, jitter: 5%%, size: 8KiB, repeat: %d}}`
	long := build(t, study, halfUsedTree, ", warmup: 0ns", 1000).run(t)
	short := build(t, study, halfUsedTree, "", 10).run(t)
	testkit.Near(t, "the time in low power", meanLowPower(short), meanLowPower(long), 0.02)
}

func TestUnusedLinksSleepUnderSteadyTrafficHoweverLongTheirThreshold(t *testing.T) {
	for _, name := range []string{model.Packet, model.Flit} {
		for _, policy := range []string{"pdt, threshold: 1s", "perfbound, bound: 0.01%"} {
			c := build(t, `{%s, power: {policy: %s, profile: 400g-dual}, simulation: {model: %s, precision: 0.05},
				workload: {pattern: neighbour, load: 0.5, packet: 2KiB}}`, halfUsedTree, policy, name).run(t)
			if unusedShare(c) == 0 || c.Notes != nil {
				t.Errorf("%s, %s: %v of the links are unused, with the notes %q", name, policy, unusedShare(c), c.Notes)
			}
			testkit.Near(t, name+", "+policy+": the time in low power", meanLowPower(c), unusedShare(c), 1e-3)
		}
	}
}

// The warm-up here covers a quarter of the time that pays for one wake-up. A link that has learnt keeps within its part
// of the bound, which on routes of two links or more is at most half.
func TestLinksKeepTheirBoundAfterAWarmUpTooShortToLearnIn(t *testing.T) {
	const bound = 0.001
	c := build(t, `{endpoints: 128, topology: {family: fattree, radix: 16},
		power: {policy: perfbound, profile: 400g-deep-sleep, bound: %v},
		workload: {load: 0.2}, simulation: {duration: 2ms}}`, bound).run(t)
	var waking float64
	for _, l := range c.Links {
		waking += l.Waking / float64(len(c.Links))
	}
	if routeLinks := c.Hops.Mean + 2; waking > bound/routeLinks || waking == 0 {
		t.Errorf("links spend %v of the time waking, and their part of the bound is %v", waking, bound/routeLinks)
	}
}

func TestPOWARIsMeasuredAfterItHasSettled(t *testing.T) {
	const network = `topology: {family: xgft, m: [8, 2], w: [1, 8]}, power: {policy: pdt, profile: 400g-fast-wake},
		routing: {algorithm: powar, period: 50us}`
	steady := build(t, "{%s, workload: {pattern: complement, load: 0.4}}", network).run(t)
	if steady.Status != model.OK || steady.Latency.Mean > 1000 {
		t.Errorf("steady traffic is %s, with a latency of %v ns", steady.Status, steady.Latency.Mean)
	}
	const job = `{%s, workload: {application: all-to-all, compute: 0us, size: 64KiB, repeat: %d},
		simulation: {model: packet%s}}`
	cold := func(rounds int) float64 {
		return float64(build(t, job, network, rounds, ", warmup: 0ns").run(t).Runtime)
	}
	settled := (cold(75) - cold(50)) / 25
	if got := float64(build(t, job, network, 10, "").run(t).Runtime) / 10; math.Abs(got/settled-1) > 0.05 {
		t.Errorf("a round takes %v ps, and %v once the links have settled", got, settled)
	}
}

func TestARunSaysWhetherItFollowsItsSeed(t *testing.T) {
	const study = `{endpoints: 32, topology: %s, routing: %s, switch: {vcs: 8}, workload: {%s, repeat: 1},
		simulation: {model: %s, seed: %d}}`
	topologies := []string{"{family: fattree, radix: 8}", "{family: torus, dims: [4, 8]}", "{family: dragonfly}"}
	jobs := []string{"application: all-to-all, size: 8KiB", "application: stencil, size: 1KiB, jitter: 10%"}
	for _, name := range []string{model.Packet, model.Flit, model.Flow, model.Ideal} {
		for _, topology := range topologies {
			for _, routing := range []string{"minimal", "ecmp", "random", "adaptive", "valiant", "ugal"} {
				for _, job := range jobs {
					first, err := tryBuild(t, study, topology, routing, job, name, 1)
					if err != nil { // the family lacks the routing
						continue
					}
					a := first.run(t)
					b := build(t, study, topology, routing, job, name, 2).run(t)
					if !a.Random && fmt.Sprint(a.Runtime, a.Latency, a.Links) != fmt.Sprint(b.Runtime, b.Latency, b.Links) {
						t.Errorf("%s, %s, %s, %s: the run does not say that it is random, but another seed changes it",
							name, topology, routing, job)
					}
				}
			}
		}
	}
}
