package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports"
)

func init() {
	tables["features"] = bench.features
}

const featurePackets = 3e5

// features sets runs with QoS and link sleep beside a plain one of as many packets.
func (b bench) features() (reports.Listing, error) {
	const (
		rounds  = 5
		study   = "{topology: {family: %s}, switch: {vcs: 8}, simulation: {warmup: 0us, duration: %.0fns}, %s}"
		plain   = "workload: {load: %v}"
		classes = "qos: {scheduler: dtable, classes: [a, b, c, d]}, workload: [{class: a, load: %[1]v}, {class: b, load: %[1]v}, {class: c, load: %[1]v}, {class: d, load: %[1]v}]"
		pdt     = ", power: {policy: pdt, threshold: 2us}"
		eager   = ", power: {policy: pdt, threshold: 0us}"
	)
	l := reports.Listing{
		Name:   "CPU time for each packet-hop, as a multiple of a plain run's",
		Header: []string{"network", "load", "plain, ns", "sleep", "4 classes", "both", "both, threshold 0", "both, PerfBound"},
	}
	for _, network := range []struct {
		topology  string
		endpoints float64
	}{{"fattree, radix: 8, levels: 3", 128}, {"fattree, radix: 16, levels: 3", 1024}, {"torus, dims: [8, 8, 8]", 512}} {
		for _, load := range []float64{0.1, 0.4} {
			one := fmt.Sprintf(plain, load)
			four := fmt.Sprintf(classes, load/4)
			settings := []string{one, one + pdt, four, four + pdt, four + eager, four + ", power: perfbound"}
			samples := make([][]float64, len(settings))
			for round := range rounds { // each ratio is of runs close in time, since a shared host's speed drifts
				for i, rest := range settings {
					each, err := b.nanosecondsPerHop(fmt.Sprintf(study, network.topology, featurePackets*4096*8/400/load/network.endpoints, rest))
					if err != nil {
						return l, err
					}
					if i > 0 {
						each /= samples[0][round]
					}
					samples[i] = append(samples[i], each)
				}
			}
			row := []string{network.topology, fmt.Sprint(load)}
			for _, sample := range samples {
				slices.Sort(sample)
				row = append(row, fmt.Sprintf("%.2f", sample[rounds/2]))
			}
			l.Rows = append(l.Rows, row)
		}
	}
	return l, nil
}

func (b bench) nanosecondsPerHop(study string) (float64, error) {
	path := filepath.Join(b.dir, "features.yaml")
	if err := os.WriteFile(path, []byte(study), 0o666); err != nil {
		return 0, err
	}
	t, err := timed(b.netdse, "simulate", path, "--format", "json")
	var result eval.Result
	if err == nil {
		err = json.Unmarshal(t.output, &result)
	}
	return float64(t.cpu.Nanoseconds()) / featurePackets / (result.Metrics["hops"] + 1), err
}
