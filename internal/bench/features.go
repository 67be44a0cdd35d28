package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports"
)

// features sets runs with QoS and link sleep beside a plain one of the same packets.
func (b bench) features() (reports.Listing, error) {
	const (
		packets = 1e6
		study   = "{%s, switch: {vcs: 8}, simulation: {warmup: 0us, duration: %.0fns}, %s}"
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
			one, four := fmt.Sprintf(plain, load), fmt.Sprintf(classes, load/4)
			row, base := []string{network.topology, fmt.Sprint(load)}, 0.0
			for _, rest := range []string{one, one + pdt, four, four + pdt, four + eager, four + ", power: perfbound"} {
				path, duration := filepath.Join(b.dir, "features.yaml"), packets*4096*8/400/load/network.endpoints
				if err := os.WriteFile(path, fmt.Appendf(nil, study, "topology: {family: "+network.topology+"}", duration, rest), 0o666); err != nil {
					return l, err
				}
				t, err := b.median("simulate", path, "--format", "json")
				var result eval.Result
				if err == nil {
					err = json.Unmarshal(t.output, &result)
				}
				if err != nil {
					return l, err
				}
				each := float64(t.cpu.Nanoseconds()) / packets / (result.Metrics["hops"] + 1)
				if base == 0 {
					base, row = each, append(row, fmt.Sprintf("%.0f", each))
				} else {
					row = append(row, fmt.Sprintf("%.2f", each/base))
				}
			}
			l.Rows = append(l.Rows, row)
		}
	}
	return l, nil
}
