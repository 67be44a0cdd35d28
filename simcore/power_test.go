package simcore_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

// awakeLatencies holds the latency of each study whose link never sleeps, which many cases share.
var awakeLatencies sync.Map

// sleepingLink returns how the one link of oneLink spends so many packets' time, and the microseconds that sleep adds
// to each.
func sleepingLink(t *testing.T, row testkit.Row, packets float64, power string) (_ model.States, added float64) {
	rate := row.Number("gbps")
	load := row.Number("load")
	sending := 8 * row.Number("bytes") / row.Number("gbps")
	packet := row["bytes"] + "B"
	if row["size_dist"] == "exp" {
		packet = "{distribution: exponential, mean: " + packet + "}"
	}
	study := func(power string) string {
		simulation := fmt.Sprintf("{warmup: 1ms, duration: %.0fns}", packets*sending/load)
		return fmt.Sprintf(oneLink, rate, power, load*rate, packet, simulation)
	}
	c := build(t, "%s", study(power)).run(t)
	awake, known := awakeLatencies.Load(study("always-on"))
	if !known {
		awake = build(t, "%s", study("always-on")).run(t).Latency.Mean
		awakeLatencies.Store(study("always-on"), awake)
	}
	return c.Cables[slices.IndexFunc(c.Cables, func(u model.CableUse) bool { return u.Tier == "dim0" })].States,
		(c.Latency.Mean - awake.(float64)) / 1000
}

// someRows returns every so many rows of a table, or in a long run all. Each row needs many packets for its tolerance.
func someRows(t *testing.T, path string, every int) (rows []testkit.Row) {
	for i, row := range testkit.Rows(t, path) {
		if testkit.IsLong() || i%every == every-1 {
			rows = append(rows, row)
		}
	}
	return rows
}

func TestASleepingLinkMatchesTheClosedForm(t *testing.T) {
	for _, row := range someRows(t, "testdata/eee_poisson.csv", 9) {
		t.Run(fmt.Sprint(row["profile"], "/", row["size_dist"], "/", row["load"], "/", row["pdt_us"]), func(t *testing.T) {
			t.Parallel()
			power := fmt.Sprintf("{policy: pdt, sleep: direction, threshold: %sus, profile: {sleep: %sus, wake: %sus}}",
				row["pdt_us"], row["ts_us"], row["tw_us"])
			s, added := sleepingLink(t, row, 200_000, power)
			for column, got := range map[string]float64{
				"f_tx": s.Utilisation, "f_idle": s.Idle, "f_sleep": s.Entering, "f_low": s.LowPower, "f_wake": s.Waking,
			} {
				testkit.Near(t, column, got, row.Number(column), 0.006)
			}
			testkit.Near(t, "the power", 1-(1-row.Number("low_ratio"))*s.LowPower, row.Number("power"), 0.004)
			testkit.Near(t, "the added delay", added, row.Number("added_us"), 0.02*row.Number("added_us"))
		})
	}
}

func TestADualModeLinkMatchesTheClosedForm(t *testing.T) {
	for _, row := range someRows(t, "testdata/eee_dualmode.csv", 3) {
		profile := fmt.Sprintf("{sleep: %sus, wake: %sus, deep: {after: %sus, sleep: %sus, wake: %sus}}",
			row["to_fast_us"], row["wake_fast_us"], row["max_fast_us"], row["fast_to_deep_us"], row["wake_deep_us"])
		if row["to_fast_us"] == "0.18" {
			profile = "100g-dual"
		}
		s, added := sleepingLink(t, row, 200_000, "{policy: pdt, sleep: direction, threshold: 0us, profile: "+profile+"}")
		fast := s.LowPower - s.Deep
		testkit.Near(t, "f_fast", fast, row.Number("f_fast"), 0.006)
		testkit.Near(t, "f_deep", s.Deep, row.Number("f_deep"), 0.006)
		power := 1 - (1-row.Number("fast_ratio"))*fast - (1-row.Number("deep_ratio"))*s.Deep
		testkit.Near(t, "the power", power, row.Number("power"), 0.004)
		testkit.Near(t, "the added delay", added, row.Number("added_us"), 0.04*row.Number("added_us"))
	}
}

func TestPerfBoundKeepsItsBoundNearTheIdealPower(t *testing.T) {
	const routeLinks = 3
	for _, row := range someRows(t, "testdata/perfbound.csv", 2) {
		t.Run(row["load"]+"/"+row["local_bound"], func(t *testing.T) {
			t.Parallel()
			row["gbps"] = "10"
			run := func(policy string) (model.States, float64) {
				const power = "{policy: %s, bound: %v, sleep: direction, profile: 10gbase-t}"
				return sleepingLink(t, row, 100_000, fmt.Sprintf(power, policy, routeLinks*row.Number("local_bound")))
			}
			var plain float64
			for _, policy := range []string{
				"perfbound, ageing: ring, window: 5000", "perfbound, ageing: clear, window: 5000", "perfbound",
			} {
				s, added := run(policy)
				plain = added
				if s.Waking > row.Number("local_bound") {
					t.Errorf("%s: it spends %v of the time waking", policy, s.Waking)
				}
				t.Logf("%s: waking %.4f, power %.4f", policy, s.Waking, 1-0.9*s.LowPower)
				testkit.Near(t, policy+": the power", 1-0.9*s.LowPower, row.Number("power"), 0.02)
			}
			s, corrected := run("perfbound-correct")
			t.Logf("perfbound-correct: waking %.4f, power %.4f, added %.3f us against %.3f",
				s.Waking, 1-0.9*s.LowPower, corrected, plain)
			if row.Number("ideal_pdt_us") > 0 && corrected > 0.95*plain {
				t.Errorf("the correction leaves %v us of the added %v", corrected, plain)
			}
		})
	}
}

func TestEveryLinksStatesFillTheRun(t *testing.T) {
	for _, power := range []string{
		"pdt, threshold: 1us", "pdt, threshold: 0us, sleep: direction",
		"perfbound, bound: 50%", "perfbound-correct, bound: 50%",
	} {
		for _, workload := range []string{"{ranks: 6, load: 0.01}", "{ranks: 6, application: all-reduce, compute: 60us}"} {
			c := build(t, `{topology: {family: fattree, radix: 4, levels: 3}, power: {policy: %s, profile: 400g-dual},
				workload: %s}`, power, workload).run(t)
			unused := 0
			for _, l := range c.Links {
				if min(l.Utilisation, l.Idle, l.Entering, l.LowPower-l.Deep, l.Deep, l.Waking) < 0 {
					t.Errorf("%s, %s: a state of %+v takes less than no time", power, workload, l)
				}
				testkit.Near(t, "the sum of the states", l.Utilisation+l.Idle+l.Entering+l.LowPower+l.Waking, 1, 1e-12)
				if l.From == "e15" {
					unused++
					if l.Deep < 0.85 || l.Waking > 0 {
						t.Errorf("%s, %s: an unused link is %+v", power, workload, l.States)
					}
				}
			}
			if unused != 1 {
				t.Errorf("endpoint 15 has %d links", unused)
			}
		}
	}
}

func TestPOWARWakesOnlyTheLinksThatTheLoadNeeds(t *testing.T) {
	const settings = `routing: powar, power: {policy: pdt, profile: %s, sleep: direction},
		workload: {pattern: complement, load: %v, packet: 1KiB, arrivals: periodic},
		simulation: {warmup: 200us, duration: 50us}`
	for name, network := range map[string]string{
		"tree":  "topology: {family: xgft, m: [8, 2], w: [1, 8]}, ",
		"trunk": "topology: {family: mesh, dims: [2], p: 8}, link: {tiers: {dim0: {parallel: 8}}}, ",
	} {
		for _, links := range []float64{0.3, 0.8, 1.2, 1.7, 2.2, 2.9, 3.4, 4.4} {
			awake := func(profile string) (count float64) {
				c := build(t, "{"+network+settings+"}", profile, links/8).run(t)
				if c.Status != model.OK {
					t.Errorf("%s at %v: %s", name, links, c.Reason)
				}
				for _, l := range c.Links {
					if l.From == "s0" && strings.HasPrefix(l.To, "s") {
						count += (1 - l.LowPower) * map[string]float64{"tree": 1, "trunk": 8}[name]
					}
				}
				return count
			}
			what := fmt.Sprintf("%s at a load of %v links: those awake", name, links)
			fromBelow := min(8, math.Ceil(links/0.5))
			fromAbove := min(8, math.Floor(links/0.25))
			testkit.Near(t, what, awake("400g-fast-wake"), fromBelow, 0.1)
			// What queues up during a slow wake-up counts as load when it drains, so the count may be met from above.
			middle := (fromBelow + fromAbove) / 2
			testkit.Near(t, what+" after deep sleep", awake("400g-deep-sleep"), middle, (fromAbove-fromBelow)/2+0.1)
		}
	}
}
