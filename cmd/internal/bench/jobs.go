package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports"
)

func init() {
	tables["jobs"] = bench.jobs
	tables["ratios"] = bench.ratios
	tables["auto"] = bench.auto
}

// jobs times large jobs in the models that carry messages whole.
func (b bench) jobs() (reports.Listing, error) {
	const (
		ring = `topology: {family: dimensions, dims: [512], kinds: ring}, link: {rate: 50GiB/s, latency: 500ns}, switch: {latency: 0ns},
			workload: {collective: all-reduce, algorithm: ring, size: 1GiB, splits: 4, endpoint_delay: 10ns, memory_bandwidth: 50GB/s}`
		training = "endpoints: 4096, workload: {application: transformer, layers: 96, hidden: 12288, tensor_parallel: 8, pipeline_parallel: 8}, topology: "
		exchange = "workload: {collective: all-to-all, algorithm: direct, size: 1GiB}, endpoints: "
	)
	l := reports.Listing{Name: "Jobs in the flow and ideal models", Header: []string{"job", "model", "CPU s", "MiB", "run time, ms"}}
	for _, c := range []struct{ name, model, study string }{
		{"ring all-reduce, 512 ranks", "ideal", ring},
		{"ring all-reduce, 512 ranks", "flow", ring},
		{"training step, fat tree", "flow", training + "{family: fattree, radix: 32}"},
		{"training step, dragonfly", "flow", training + "{family: dragonfly, radix: 32}"},
		{"training step, torus", "flow", training + "{family: torus, n: 3}"},
		{"all-to-all, torus of 256", "flow", exchange + "256, topology: {family: torus, n: 2}"},
		{"all-to-all, fat tree of 1,024", "flow", exchange + "1024, topology: {family: fattree, radix: 16}, routing: random"},
		{"all-to-all, torus of 1,024", "flow", exchange + "1024, topology: {family: torus, dims: [8, 8, 16]}"},
	} {
		run := b.once
		if c.study == ring {
			run = b.median
		}
		t, result, err := b.simulateJob(run, c.model, c.study)
		if err != nil {
			return l, err
		}
		l.Rows = append(l.Rows, []string{c.name, c.model, fmt.Sprintf("%.2f", t.cpu.Seconds()), fmt.Sprint(t.memory >> 20), fmt.Sprintf("%.1f", result.Metrics["runtime_ns"]/1e6)})
	}
	return l, nil
}

// ratios sets the run time of collectives in the flow model beside that in the packet model.
func (b bench) ratios() (reports.Listing, error) {
	jobs := []string{"all-reduce, algorithm: ring", "all-reduce, algorithm: halving-doubling", "all-reduce, algorithm: direct", "all-to-all, algorithm: direct"}
	return b.overPacket("flow", "4MiB", jobs, func(ratio float64, _ eval.Result) string { return fmt.Sprintf("%.2f", ratio) })
}

// auto does the same for jobs that are too large for auto to simulate packet by packet.
func (b bench) auto() (reports.Listing, error) {
	jobs := []string{"all-reduce, algorithm: ring", "all-reduce, algorithm: halving-doubling", "all-to-all, algorithm: direct"}
	return b.overPacket("auto", "512MiB", jobs, func(ratio float64, r eval.Result) string {
		if r.Scale > 1 {
			return fmt.Sprintf("%.2f (scale %d)", ratio, r.Scale)
		}
		return fmt.Sprintf("%.2f (%s)", ratio, r.Model)
	})
}

func (b bench) overPacket(model, size string, jobs []string, cell func(ratio float64, r eval.Result) string) (reports.Listing, error) {
	l := reports.Listing{Name: fmt.Sprintf("Run time in %s over that in packet, for %s on each of 64 ranks", model, size), Header: []string{"network"}}
	for _, job := range jobs {
		l.Header = append(l.Header, strings.Replace(job, "algorithm: ", "", 1))
	}
	for _, topology := range []string{"fattree, radix: 16", "torus, dims: [8, 8]", "torus, dims: [4, 4, 4]", "hyperx, dims: [4, 4], p: 4", "dragonfly, p: 2, a: 4, h: 2, groups: 8"} {
		row := []string{topology}
		for _, job := range jobs {
			study := fmt.Sprintf("endpoints: 64, topology: {family: %s}, workload: {collective: %s, dimensions: [64], size: %s}", topology, job, size)
			_, result, err := b.simulateJob(b.once, model, study)
			_, packet, packetErr := b.simulateJob(b.once, "packet", study)
			if err := errors.Join(err, packetErr); err != nil {
				return l, err
			}
			row = append(row, cell(result.Metrics["runtime_ns"]/packet.Metrics["runtime_ns"], result))
		}
		l.Rows = append(l.Rows, row)
	}
	return l, nil
}

func (b bench) once(args ...string) (timing, error) { return timed(b.netdse, args...) }

// simulateJob takes a study without its braces.
func (b bench) simulateJob(run func(...string) (timing, error), model, study string) (t timing, result eval.Result, err error) {
	path := filepath.Join(b.dir, "job.yaml")
	if err := os.WriteFile(path, fmt.Appendf(nil, "{simulation: {model: %s, replicates: 1}, %s}", model, strings.Join(strings.Fields(study), " ")), 0o666); err != nil {
		return t, result, err
	}
	if t, err = run("simulate", path, "--format", "json"); err == nil {
		err = json.Unmarshal(t.output, &result)
	}
	return t, result, err
}
