// Command bench measures netdse's speed, beside BookSim and CNSim if the environment's BOOKSIM and CNSIM name their
// binaries. Run it with "make bench" on an otherwise idle machine.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/netdse/netdse/reports"
)

type bench struct {
	netdse, booksim string
	dir             string
}

func main() {
	b := bench{booksim: os.Getenv("BOOKSIM")}
	flag.StringVar(&b.netdse, "netdse", "bin/netdse", "the binary to measure")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

// tables holds every table by its name. Each file adds its own.
var tables = map[string]func(bench) (reports.Listing, error){}

// run prints the named tables, or all.
func (b bench) run(names []string) (err error) {
	all := slices.Sorted(maps.Keys(tables))
	if len(names) == 0 {
		names = all
	}
	for _, name := range names {
		if tables[name] == nil {
			return fmt.Errorf("there is no table %q: choose among %s", name, strings.Join(all, ", "))
		}
	}
	if b.dir, err = os.MkdirTemp("", "netdse-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	for _, name := range names {
		listing, err := tables[name](b)
		if err != nil {
			return err
		}
		fmt.Printf("\n%s\n\n", listing.Name)
		if err := reports.Listings(os.Stdout, []reports.Listing{listing}, reports.Options{Format: reports.Markdown}); err != nil {
			return err
		}
	}
	return nil
}

// timing is what one whole process took, from its start to its exit.
type timing struct {
	cpu, wall time.Duration
	output    []byte
	memory    int64 // at its peak, in bytes
}

func timed(program string, args ...string) (timing, error) {
	command := exec.Command(program, args...)
	var output, messages bytes.Buffer
	command.Stdout, command.Stderr = &output, &messages
	start := time.Now()
	err := command.Run()
	if command.ProcessState == nil {
		return timing{}, err
	}
	if err != nil {
		err = fmt.Errorf("%s %v: %w\n%s", program, args, err, &messages)
	}
	state := command.ProcessState
	memory := state.SysUsage().(*syscall.Rusage).Maxrss << 10 // Linux counts KiB
	return timing{state.UserTime() + state.SystemTime(), time.Since(start), output.Bytes(), memory}, err
}

// median runs netdse several times, since its runs are short enough for noise to show.
func (b bench) median(args ...string) (timing, error) {
	timings := make([]timing, 9)
	for i := range timings {
		var err error
		if timings[i], err = timed(b.netdse, args...); err != nil {
			return timing{}, err
		}
	}
	slices.SortFunc(timings, func(a, b timing) int { return int(a.cpu - b.cpu) })
	return timings[len(timings)/2], nil
}
