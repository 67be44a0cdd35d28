package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/reports"
)

func init() {
	tables["cnsim"] = bench.besideCNSim
}

// besideCNSim gives both simulators one of BookSim's cases. CNSim warms up for half of the time that it measures.
func (b bench) besideCNSim() (reports.Listing, error) {
	program := os.Getenv("CNSIM")
	if program == "" {
		return reports.Listing{Name: "Set CNSIM to the path of a CNSim binary to compare with it."}, nil
	}
	l := reports.Listing{
		Name:   "CPU time of the whole process, for the same network, load and simulated time",
		Header: []string{"case", "load", "cycles", "CNSim s", "netdse ms", "ratio"},
	}
	for _, c := range []struct {
		name, network string
		load          float64
		cycles        int
	}{
		{"dragonfly1056_min_uniform", "topology=DragonflySW sw_radix=16 routing_algorithm=MIN channel_latency=37 buffer_size=256 vc_number=3", 0.3, 4000},
		{"mesh8x8_uniform", "topology=SingleChipMesh scale=8 routing_algorithm=XY buffer_size=32 vc_number=4", 0.307, 40000},
	} {
		runs := reference.Runs()
		run := runs[slices.IndexFunc(runs, func(r reference.Run) bool { return r.Case == c.name && r.Offered == c.load })]
		settings := fmt.Sprintf("[Network] %s router_stages=ThreeStage [Workload] traffic=uniform packet_length=%d "+
			"[Simulation] threads=1 injection_increment=%g simulation_time=%d timeout_threshold=100000 [Files] output_file=out.csv log_file=log.txt",
			c.network, run.Flits, c.load, c.cycles)
		theirs, err := b.firstLoad(program, strings.ReplaceAll(settings, " ", "\n"))
		if err != nil {
			return l, err
		}
		_, study, err := b.write(run)
		if err != nil {
			return l, err
		}
		ours, err := b.median("simulate", study, "--format", "json", "--set", fmt.Sprintf("simulation={warmup: %dns, duration: %dns}", c.cycles/2, c.cycles))
		if err != nil {
			return l, err
		}
		l.Rows = append(l.Rows, []string{
			c.name, fmt.Sprint(c.load), fmt.Sprint(c.cycles * 3 / 2),
			fmt.Sprintf("%.2f", theirs.Seconds()), fmt.Sprintf("%.1f", 1000*ours.cpu.Seconds()), fmt.Sprintf("%.1f", theirs.Seconds()/ours.cpu.Seconds()),
		})
	}
	return l, nil
}

// firstLoad returns CNSim's CPU time up to its first result, after which it would go on to higher loads.
func (b bench) firstLoad(program, settings string) (time.Duration, error) {
	config := filepath.Join(b.dir, "run.ini")
	command := exec.Command(program, config)
	command.Dir = b.dir
	output, err := command.StdoutPipe()
	if err := errors.Join(err, os.WriteFile(config, []byte(settings), 0o666)); err != nil {
		return 0, err
	}
	if err := command.Start(); err != nil {
		return 0, err
	}
	lines, found := bufio.NewScanner(output), false
	for !found && lines.Scan() {
		found = strings.Contains(lines.Text(), "Average latency")
	}
	if err := errors.Join(command.Process.Kill(), command.Wait()); !found {
		return 0, errors.Join(errors.New("CNSim gave no statistics"), err)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime(), nil
}
