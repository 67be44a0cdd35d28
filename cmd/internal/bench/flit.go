package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/reports"
)

func init() {
	tables["flit"] = bench.flitBesideBookSim
	tables["flit-accuracy"] = bench.flitAccuracy
	tables["flit-hops"] = bench.flitRates
}

const flitModel = "--set=simulation.model=flit"

func latencyRuns() []reference.Run {
	return slices.DeleteFunc(reference.Runs(), func(r reference.Run) bool { return r.Use != "latency" })
}

func (b bench) flitBesideBookSim() (reports.Listing, error) {
	large := slices.DeleteFunc(latencyRuns(), func(r reference.Run) bool { return r.Endpoints < 512 })
	return b.beside("The flit model", large, flitModel)
}

// simulated runs a study once.
func (b bench) simulated(study string, flags ...string) (result eval.Result, t timing, err error) {
	if t, err = timed(b.netdse, append([]string{"simulate", study, "--format", "json"}, flags...)...); err == nil {
		err = json.Unmarshal(t.output, &result)
	}
	return result, t, err
}

// flitAccuracy needs no BookSim, since its results are stored.
func (b bench) flitAccuracy() (reports.Listing, error) {
	l := reports.Listing{Name: "The flit model's latency, in cycles", Header: []string{"case", "load", "BookSim", "netdse", "error"}}
	var sizes []float64
	for _, run := range latencyRuns() {
		_, study, err := b.write(run)
		if err != nil {
			return l, err
		}
		result, _, err := b.simulated(study, flitModel)
		if err != nil {
			return l, err
		}
		ours := result.Metrics["latency_ns"]
		percent := 100 * (ours/run.Latency - 1)
		sizes = append(sizes, math.Abs(percent))
		l.Rows = append(l.Rows, []string{run.Case, fmt.Sprint(run.Offered), fmt.Sprintf("%.1f", run.Latency), fmt.Sprintf("%.1f", ours), fmt.Sprintf("%+.1f%%", percent)})
	}
	slices.Sort(sizes)
	l.Rows = append(l.Rows,
		[]string{fmt.Sprintf("median of %d", len(sizes)), "", "", "", fmt.Sprintf("%.1f%%", sizes[len(sizes)/2])},
		[]string{"worst", "", "", "", fmt.Sprintf("%.1f%%", slices.Max(sizes))})
	return l, nil
}

// flitRates sets the flit model beside the packet model on real links.
func (b bench) flitRates() (reports.Listing, error) {
	const (
		study       = "{topology: {family: fattree, radix: 16, levels: 3}, workload: {load: 0.1}, simulation: {warmup: 10us, duration: 90us}}"
		packets     = 1024 * 0.1 * 100e3 / (4096 * 8 / 400.0)
		packetFlits = 4096 / 64
	)
	l := reports.Listing{
		Name:   "A fat tree of 1,024 endpoints at 400 Gb/s, with 4 KiB packets at a load of 0.1",
		Header: []string{"model", "switch", "million flit-hops for each CPU second", "CPU time, as a multiple of the packet model's"},
	}
	path := filepath.Join(b.dir, "flit.yaml")
	if err := os.WriteFile(path, []byte(study), 0o666); err != nil {
		return l, err
	}
	var plain float64
	for i, c := range [][2]string{{"packet", "{}"}, {"flit", "{}"}, {"flit", "{buffer: 2KiB}"}, {"flit", "{buffer: 2KiB, interleave: true}"}} {
		result, t, err := b.simulated(path, "--set=simulation.model="+c[0], "--set=switch="+c[1])
		if err != nil {
			return l, err
		}
		if i == 0 {
			plain = t.cpu.Seconds()
		}
		flitHops := packets * packetFlits * (result.Metrics["hops"] + 1)
		l.Rows = append(l.Rows, []string{c[0], c[1], fmt.Sprintf("%.0f", flitHops/t.cpu.Seconds()/1e6), fmt.Sprintf("%.1f", t.cpu.Seconds()/plain)})
	}
	return l, nil
}
