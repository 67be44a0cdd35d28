package simcore_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

// oneSwitch takes 1 us for each 1000 B, and 0.1 us more to deliver them.
const oneSwitch = "{topology: {family: mesh, dims: [1], p: %d}, link: {rate: 8Gbps, latency: 0ns}, %s}"

func TestApplicationsTakeTheTimesWorkedOutByHand(t *testing.T) {
	for _, c := range []struct {
		job                  string
		ranks                int
		roundUS, bytes, busy float64
	}{
		// Halving and doubling send 4,000 and 2,000 bytes each.
		{"all-reduce, size: 8000B", 4, 50 + 2*(4+2) + 4*0.1, 4 * 6 * 2000, 4},
		{"all-to-all, size: 3000B", 5, 50 + 4*3 + 0.1, 5 * 4 * 3000, 5},
		{"stencil, size: 2000B", 27, 50 + 6*2 + 0.1, 27 * 6 * 2000, 27},
		{"stencil, size: 2000B", 7, 50 + 2*2 + 0.1, 7 * 2 * 2000, 7},
		// The first leaf starts after two requests, and the root's link then carries three replies back to back.
		{"oldi, size: 2000B, request: 1000B, think: 7us", 5, 7 + 2*1.1 + 50 + 6.1 + 2.1, 4*1000 + 4*2000, 3},
	} {
		workload := "workload: {application: " + c.job + ", compute: 50us, repeat: 3, packet: 1000B, start: 1ms}"
		got := build(t, oneSwitch, c.ranks, workload).run(t)
		testkit.Near(t, c.job+": microseconds", float64(got.Runtime)/1e6, 3*c.roundUS, 1e-6)
		testkit.Near(t, c.job+": bytes", got.Accepted.Mean*float64(got.Senders)*float64(got.Runtime)/8e12, 3*c.bytes, 1e-6)
		testkit.Near(t, c.job+": computing", got.Computing/1e6, 3*50*c.busy, 0)
	}
}

func TestEachColdLinkOfARouteAddsItsWakeUp(t *testing.T) {
	// Both links of the route sleep through the computing. The second wakes while the packet's tail still arrives.
	const rest = "power: {policy: pdt, profile: 10gbase-t, threshold: 1us, sleep: direction}, " +
		"workload: {application: all-to-all, size: 1000B, compute: 50us, repeat: 2}"
	testkit.Near(t, "microseconds", float64(build(t, oneSwitch, 2, rest).run(t).Runtime)/1e6, 2*(50+2*4.48+1.1), 1e-6)
}

func TestCuttingAddsAHeaderToEachFurtherPacket(t *testing.T) {
	const rest = "qos: {header: 100B, classes: [{name: a, mtu: 1000B}]}, " +
		"workload: {packet: 2800B, load: 0.1, arrivals: periodic}"
	c := build(t, oneSwitch, 2, rest).run(t)
	testkit.Near(t, "latency", c.Latency.Mean, 3000+100, 1e-6)
	testkit.Near(t, "accepted load", c.Accepted.Mean/8e9, 0.1, 1e-3)
}

func TestJobsRunSideBySideAndSlowEachOtherOnlyWhereTheyMeet(t *testing.T) {
	const study = `{topology: {family: mesh, dims: [2], p: 2}, link: {rate: 8Gbps, latency: 0ns}, workload: [
		{application: all-to-all, size: 100kB, compute: 0us, repeat: 1, packet: 1000B, placement: %s},
		{application: all-to-all, size: 100kB, compute: 0us, repeat: 1, packet: 1000B, start: %s}]}`
	for _, c := range []struct {
		placement, start string
		eachUS, bothUS   float64
	}{{"linear", "0us", 100, 100}, {"[0, 2]", "0us", 200, 200}, {"spread", "300us", 100, 400}} {
		got := build(t, study, c.placement, c.start).run(t)
		testkit.Near(t, c.placement+": both", float64(got.Runtime)/1e6, c.bothUS, 0.25)
		for _, job := range got.Jobs {
			testkit.Near(t, c.placement+": one job", float64(job.Runtime)/1e6, c.eachUS, 1.25)
		}
	}
	for _, c := range []struct{ first, second, want string }{
		{"placement: [0, 1]", "placement: [1, 2]", "two applications are placed on endpoint 1"},
		{"ranks: 3", "ranks: 2", "5 ranks, but there are 4"},
		{"ranks: 3", "ranks: null", "at least 2 ranks"},
	} {
		jobs := "{application: stencil, " + c.first + "}, {application: stencil, " + c.second + "}"
		_, err := tryBuild(t, oneSwitch, 4, "workload: ["+jobs+"]")
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", jobs, err, c.want)
		}
	}
}

func TestAnApplicationSharesItsLinksWithSteadyTraffic(t *testing.T) {
	const rest = "workload: [{application: all-to-all, size: 10MB, compute: 0us, repeat: 1, packet: 1000B, class: low}, " +
		"{class: high, packet: 1000B, load: "
	run := func(scheduler, load string) model.Counters {
		return build(t, oneSwitch, 2, "qos: {scheduler: "+scheduler+", classes: [high, low]}, "+rest+load+"}]").run(t)
	}
	c := run("priority", "0.75")
	testkit.Near(t, "milliseconds", float64(c.Runtime)/1e9, 10/0.25, 1.5)
	if c.Status != model.OK || c.Jobs[1].Latency.Mean == 0 {
		t.Errorf("%s with %+v", c.Status, c.Jobs[1])
	}
	testkit.Near(t, "milliseconds at half the link", float64(run("dtable", "saturate").Runtime)/1e9, 20, 0.1)
	if c := run("priority", "saturate"); c.Status != model.Saturated || c.Runtime != 0 {
		t.Errorf("a starved application is %s after %d ps", c.Status, c.Runtime)
	}
}
