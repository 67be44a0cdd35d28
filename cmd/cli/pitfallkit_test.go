package cli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
)

// pitfalls runs each case in a folder of its own.
func pitfalls(t *testing.T, cases map[string]func(*lab)) {
	t.Parallel()
	for name, check := range cases {
		t.Run(name, func(t *testing.T) { check(newLab(t)) })
	}
}

// on starts a command on a study, with assignments.
func (l *lab) on(command, study string, set ...string) *process {
	args := []string{"netdse", command, "-", "--format=json"}
	if command == "simulate" {
		args = append(args, "--links")
	}
	for _, assignment := range set {
		args = append(args, "--set", assignment)
	}
	return l.start(study, args...)
}

func (p *process) result() (r eval.Result) {
	p.Helper()
	testkit.Must(0, json.Unmarshal(p.exits(0).stdout.Bytes(), &r))
	return r
}

func (l *lab) simulate(study string, set ...string) eval.Result {
	l.Helper()
	return l.on("simulate", study, set...).result()
}

func (l *lab) inspect(study string, set ...string) eval.Result {
	l.Helper()
	return l.on("inspect", study, set...).result()
}

// has checks a metric to within a fraction of the right value.
func (l *lab) has(r eval.Result, metric string, want, within float64) {
	l.Helper()
	testkit.Near(l, metric, metricOf(l.T, r, metric), want, want*max(within, 1e-9))
}

// metricOf fails the test unless a result has the metric.
func metricOf(t *testing.T, r eval.Result, metric string) float64 {
	t.Helper()
	value, has := r.Metrics[metric]
	if !has {
		t.Fatalf("%s is %s (%s), without %s", r.Label, r.Status, r.Reason, metric)
	}
	return value
}

func (l *lab) holds(condition bool, format string, args ...any) {
	l.Helper()
	if !condition {
		l.Errorf(format, args...)
	}
}

// spread returns the least and the most use among the links of a kind, or of a tier.
func spread(r eval.Result, kind string) (least, most float64) {
	var uses []float64
	for _, link := range r.Links {
		if link.Kind == kind || link.Tier == kind {
			uses = append(uses, link.Utilisation)
		}
	}
	return slices.Min(uses), slices.Max(uses)
}

// chakra writes the same trace for each rank, with the prefix "job".
func (l *lab) chakra(ranks int, nodes ...testkit.Node) {
	for rank := range ranks {
		l.write(fmt.Sprintf("job.%d.et", rank), string(testkit.Chakra(nodes...)))
	}
}

// bare is a network on which a byte takes a nanosecond, and nothing else takes any time.
func bare(ranks int, workload string) string {
	return fmt.Sprintf(`{topology: {family: hyperx, dims: [%d], p: 1}, link: {rate: 8Gbps, latency: 0ns},
		switch: {latency: 0ns}, simulation: {model: ideal}, workload: {%s}}`, ranks, workload)
}

// ringAllReduce is the time of one on such a network.
func ringAllReduce(ranks, bytes float64) float64 { return 2 * (ranks - 1) / ranks * bytes }

// importASTRA imports the trace "job" for a ring, or for the dimensions given, with more keys of the system.
func (l *lab) importASTRA(npus, system string, flags ...string) *process {
	l.write("system.json", "{"+system+"}")
	if !exists(l.path("network")) {
		l.write("network", fmt.Sprintf("{topology: [Ring], npus_count: [%s], bandwidth: [1], latency: [0]}", npus))
	}
	return l.start("", append([]string{
		"netdse", "import", "astra",
		"--workload-configuration=job", "--system-configuration=system.json", "--network-configuration=network",
	}, flags...)...)
}

func (p *process) simulated() eval.Result {
	p.Helper()
	return p.simulate(p.exits(0).stdout.String(), "simulation.model=ideal")
}
