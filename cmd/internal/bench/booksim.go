package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/reports"
)

// uniformRuns returns the uniform runs below the knee that the speed targets cover.
func uniformRuns() []reference.Run {
	return slices.DeleteFunc(reference.Runs(), func(r reference.Run) bool {
		return r.Use != "latency" || !strings.HasSuffix(r.Case, "_uniform")
	})
}

// imported returns the path of a run's configuration, and the text of the study that netdse makes of it.
func (b bench) imported(run reference.Run) (config, study string, _ error) {
	config, err := b.file("run.cfg", reference.Common+strings.Join(run.Settings, ";\n")+";\n")
	if err != nil {
		return "", "", err
	}
	t, err := b.once("import", "booksim", config)
	return config, string(t.output), err
}

func (b bench) besideBookSim() (reports.Listing, error) {
	return b.beside("The packet model", uniformRuns(), "simulation.model=packet")
}

// beside times BookSim and netdse on some runs. The settings are for netdse.
func (b bench) beside(title string, runs []reference.Run, settings ...string) (reports.Listing, error) {
	if b.booksim == "" {
		return reports.Listing{Name: "Set BOOKSIM to the path of a BookSim 2 binary to compare with it."}, nil
	}
	l := reports.Listing{
		Name:   title + ": CPU time of the whole process, on the same configuration and simulated time",
		Header: []string{"case", "endpoints", "load", "BookSim s", "netdse ms", "ratio"},
	}
	var small, large []float64
	for _, run := range runs {
		config, study, err := b.imported(run)
		if err != nil {
			return l, err
		}
		theirs, err := timed(b.booksim, config) // it exits with 255 when all is well
		if !bytes.Contains(theirs.output, []byte("Overall Traffic Statistics")) {
			return l, errors.Join(errors.New("BookSim gave no statistics for "+run.Case), err)
		}
		ours, _, err := b.simulate(b.median, study, settings...)
		if err != nil {
			return l, err
		}
		ratio := theirs.cpu.Seconds() / ours.cpu.Seconds()
		if run.Endpoints >= 512 {
			large = append(large, ratio)
		} else {
			small = append(small, ratio)
		}
		addRow(&l, run.Case, fmt.Sprint(run.Endpoints), fmt.Sprint(run.Offered),
			fixed(theirs.cpu.Seconds(), 2), fixed(1000*ours.cpu.Seconds(), 1), fixed(ratio, 0))
	}
	if small != nil {
		addRow(&l, "geometric mean, 64 endpoints", "", "", "", "", fixed(stat.GeometricMean(small, nil), 0))
	}
	addRow(&l, "geometric mean, 512 or more", "", "", "", "", fixed(stat.GeometricMean(large, nil), 0))
	return l, nil
}

// realPacketNS is the time that a packet of 4 KiB takes at 400 Gb/s.
const realPacketNS = 4096 * 8 / 400.0

// hopRates sets BookSim's cycle-sized settings beside real ones, on the same networks at the same load.
func (b bench) hopRates() (reports.Listing, error) {
	const flitNS = 1
	l := reports.Listing{
		Name:   "Million packet-hops for each CPU second, in runs of a million packets",
		Header: []string{"case", "load", "as in BookSim", "400 Gb/s, 4 KiB, real delays", "ratio"},
	}
	seen := map[string]int{}
	for _, run := range uniformRuns() {
		seen[run.Case]++
		if seen[run.Case] != 2 { // the middle load
			continue
		}
		cycles, err := b.millionHopsASecond(run, float64(run.Flits)*flitNS)
		if err != nil {
			return l, err
		}
		realistic, err := b.millionHopsASecond(run, realPacketNS,
			"link={rate: 400Gbps}", "switch={}", "workload.packet=4KiB", "workload.arrivals=poisson", "routing.bias=")
		if err != nil {
			return l, err
		}
		addRow(&l, run.Case, fmt.Sprint(run.Offered), fixed(cycles, 1), fixed(realistic, 1), fixed(realistic/cycles, 2))
	}
	return l, nil
}

// millionHopsASecond simulates a run for as long as a million packets of the given duration take.
func (b bench) millionHopsASecond(run reference.Run, packetNS float64, settings ...string) (float64, error) {
	const packets = 1e6
	_, study, err := b.imported(run)
	if err != nil {
		return 0, err
	}
	duration := packets * packetNS / run.Offered / float64(run.Endpoints)
	length := fmt.Sprintf("simulation={model: packet, warmup: %.0fns, duration: %.0fns}", duration/10, duration*9/10)
	t, result, err := b.simulate(b.median, study, append([]string{length}, settings...)...)
	return packets * (figure(result, "hops") + 1) / t.cpu.Seconds() / 1e6, err
}
