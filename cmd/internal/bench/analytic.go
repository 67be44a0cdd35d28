package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

func init() {
	tables["analytic"] = bench.analytic
}

// analytic also ranks each latency over that of the empty network, which leaves only what the queues add.
func (bench) analytic() (reports.Listing, error) {
	const designs = 16
	l := reports.Listing{
		Name:   "Analytic against simulated latency, with each design at 70% of its simulated saturation",
		Header: []string{"family", "designs", "Spearman", "of the queueing alone", "median error", "worst"},
	}
	for _, family := range simcore.Builtin().Families {
		topology := "radix: {choose: [12, 16, 24, 32]}"
		switch family.Name {
		case "file", "xgft", "dimensions": // which do not size themselves
			continue
		case "torus", "mesh", "hyperx":
			topology = "n: {from: 2, to: 4}, p: {choose: [1, 2, 4]}"
		case "ndt":
			topology = "n: {from: 2, to: 3}, ports: {choose: all}"
		}
		text := fmt.Sprintf(`{endpoints: 64, topology: {family: %s, %s}, routing: {choose: [minimal, adaptive, valiant, ugal]},
			switch: {vcs: {choose: [4, 8]}, buffer: {choose: [16KiB, 64KiB]}, speedup: {choose: [1, 2]}}, objectives: [throughput],
			link: {rate: {choose: [100Gbps, 200Gbps, 400Gbps]}},
			workload: {load: 1Gbps}, simulation: {precision: 5%%}, search: {method: random, evaluations: %d}}`, family.Name, topology, designs)
		estimated, simulated, empty, err := latenciesUnderLoad(text)
		if err != nil {
			return l, err
		}
		errors := make([]float64, len(simulated))
		whole := spearman(estimated, simulated)
		for i := range errors {
			errors[i] = math.Abs(estimated[i]/simulated[i] - 1)
			estimated[i], simulated[i] = estimated[i]/empty[i], simulated[i]/empty[i]
		}
		l.Rows = append(l.Rows, []string{
			family.Name, fmt.Sprint(len(errors)), whole, spearman(estimated, simulated),
			medianPercent(errors), fmt.Sprintf("%.0f%%", 100*slices.Max(errors)),
		})
	}
	return l, nil
}

func latenciesUnderLoad(text string) (estimated, simulated, empty []float64, _ error) {
	ctx := context.Background()
	study, err := spaces.Read(strings.NewReader(text), "space", spaces.Options{})
	if err != nil {
		return nil, nil, nil, err
	}
	ranking, err := dse.Run(ctx, study, dse.Options{})
	if err != nil {
		return nil, nil, nil, err
	}
	for _, d := range ranking.Designs {
		if d.Status != model.OK {
			continue
		}
		empty = append(empty, d.Metrics["zero_load_latency_ns"])
		for name, latencies := range map[string]*[]float64{model.Analytic: &estimated, model.Packet: &simulated} {
			settings := []string{fmt.Sprint("workload.load=", 0.7*d.Metrics["saturation_load"]), "simulation={model: " + name + "}"}
			r, err := reference.Evaluate(ctx, d.Design.Text(), settings, eval.Options{})
			if err != nil {
				return nil, nil, nil, err
			}
			*latencies = append(*latencies, cmp.Or(r.Metrics["latency_ns"], math.Inf(1))) // it is saturated
		}
	}
	return estimated, simulated, empty, nil
}

func spearman(a, b []float64) string {
	return fmt.Sprintf("%.2f", stat.Correlation(ranks(a), ranks(b), nil))
}

// ranks gives equal values the mean of theirs.
func ranks(values []float64) []float64 {
	ranks := make([]float64, len(values))
	for i, value := range values {
		for _, other := range values {
			ranks[i] += float64(cmp.Compare(value, other)) / 2
		}
	}
	return ranks
}
