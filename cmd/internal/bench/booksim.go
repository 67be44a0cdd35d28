package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/reports"
)

func init() {
	tables["booksim"] = bench.besideBookSim
	tables["hops"] = bench.hopRates
}

// uniformRuns returns the uniform runs below the knee that the speed targets cover.
func uniformRuns() []reference.Run {
	return slices.DeleteFunc(reference.Runs(), func(r reference.Run) bool {
		return r.Use != "latency" || !strings.HasSuffix(r.Case, "_uniform")
	})
}

// write makes the configuration of a run, and the study that netdse imports from it.
func (b bench) write(run reference.Run) (config, study string, err error) {
	config, study = filepath.Join(b.dir, "run.cfg"), filepath.Join(b.dir, "run.yaml")
	if err := os.WriteFile(config, []byte(reference.Common+strings.Join(run.Settings, ";\n")+";\n"), 0o666); err != nil {
		return "", "", err
	}
	imported, err := timed(b.netdse, "import", "booksim", config)
	return config, study, errors.Join(err, os.WriteFile(study, imported.output, 0o666))
}

func (b bench) besideBookSim() (reports.Listing, error) {
	return b.beside("The packet model", uniformRuns(), "--set=simulation.model=packet")
}

// beside times BookSim and netdse on some runs. The flags are for netdse.
func (b bench) beside(title string, runs []reference.Run, flags ...string) (reports.Listing, error) {
	if b.booksim == "" {
		return reports.Listing{Name: "Set BOOKSIM to the path of a BookSim 2 binary to compare with it."}, nil
	}
	l := reports.Listing{
		Name:   title + ": CPU time of the whole process, on the same configuration and simulated time",
		Header: []string{"case", "endpoints", "load", "BookSim s", "netdse ms", "ratio"},
	}
	var small, large []float64
	for _, run := range runs {
		config, study, err := b.write(run)
		if err != nil {
			return l, err
		}
		theirs, err := timed(b.booksim, config) // it exits with 255 when all is well
		if !bytes.Contains(theirs.output, []byte("Overall Traffic Statistics")) {
			return l, errors.Join(errors.New("BookSim gave no statistics for "+run.Case), err)
		}
		ours, err := b.median(append([]string{"simulate", study, "--format", "json"}, flags...)...)
		if err != nil {
			return l, err
		}
		ratio := theirs.cpu.Seconds() / ours.cpu.Seconds()
		if run.Endpoints >= 512 {
			large = append(large, ratio)
		} else {
			small = append(small, ratio)
		}
		l.Rows = append(l.Rows, []string{
			run.Case, fmt.Sprint(run.Endpoints), fmt.Sprint(run.Offered),
			fmt.Sprintf("%.2f", theirs.cpu.Seconds()), fmt.Sprintf("%.1f", 1000*ours.cpu.Seconds()), fmt.Sprintf("%.0f", ratio),
		})
	}
	if small != nil {
		l.Rows = append(l.Rows, []string{"geometric mean, 64 endpoints", "", "", "", "", fmt.Sprintf("%.0f", stat.GeometricMean(small, nil))})
	}
	l.Rows = append(l.Rows, []string{"geometric mean, 512 or more", "", "", "", "", fmt.Sprintf("%.0f", stat.GeometricMean(large, nil))})
	return l, nil
}

// hopRates sets BookSim's cycle-sized settings beside real ones, on the same networks at the same load.
func (b bench) hopRates() (reports.Listing, error) {
	l := reports.Listing{
		Name:   "Million packet-hops for each CPU second, in runs of a million packets",
		Header: []string{"case", "load", "as in BookSim", "400 Gb/s, 4 KiB, real delays", "ratio"},
	}
	const packets, flitNS, realPacketNS = 1e6, 1, 4096 * 8 / 400.0
	seen := map[string]int{}
	for _, run := range uniformRuns() {
		seen[run.Case]++
		if seen[run.Case] != 2 { // the middle load
			continue
		}
		_, study, err := b.write(run)
		if err != nil {
			return l, err
		}
		rate := func(packetNS float64, settings ...string) (float64, error) {
			duration := packets * packetNS / run.Offered / float64(run.Endpoints)
			args := []string{"simulate", study, "--format", "json", "--set", fmt.Sprintf("simulation={model: packet, warmup: %.0fns, duration: %.0fns}", duration/10, duration*9/10)}
			for _, setting := range settings {
				args = append(args, "--set", setting)
			}
			t, err := b.median(args...)
			var result eval.Result
			if err == nil {
				err = json.Unmarshal(t.output, &result)
			}
			return packets * (result.Metrics["hops"] + 1) / t.cpu.Seconds() / 1e6, err
		}
		cycles, err := rate(float64(run.Flits) * flitNS)
		realistic, realErr := rate(realPacketNS, "link={rate: 400Gbps}", "switch={}", "workload.packet=4KiB", "workload.arrivals=poisson", "routing.bias=")
		if err := errors.Join(err, realErr); err != nil {
			return l, err
		}
		l.Rows = append(l.Rows, []string{
			run.Case, fmt.Sprint(run.Offered), fmt.Sprintf("%.1f", cycles), fmt.Sprintf("%.1f", realistic), fmt.Sprintf("%.2f", realistic/cycles),
		})
	}
	return l, nil
}
