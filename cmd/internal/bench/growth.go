package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/netdse/netdse/reports"
)

func init() {
	tables["growth"] = bench.growth
	tables["refusals"] = bench.refusals
}

func repeated(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i))
	}
	return text.String()
}

// onFile runs netdse on a study beside a file named "file", which it may name.
func (b bench) onFile(study, file string, command string, flags ...string) (timing, error) {
	path := filepath.Join(b.dir, "study.yaml")
	if err := errors.Join(os.WriteFile(path, []byte(study), 0o666), os.WriteFile(filepath.Join(b.dir, "file"), []byte(file), 0o666)); err != nil {
		return timing{}, err
	}
	return timed(b.netdse, append([]string{command, path}, flags...)...)
}

func (b bench) growth() (reports.Listing, error) {
	l := reports.Listing{Name: "CPU time and peak memory at a usual size, and at ten times that", Header: []string{"input", "size", "s", "MiB", "10 times: s", "MiB"}}
	results := func(n int) string { return filepath.Join(b.dir, fmt.Sprint("results", n)) }
	explore := func(n int) (timing, error) {
		return b.onFile(fmt.Sprintf(`{topology: {family: mesh, dims: [2]}, link: {latency: {from: 1ns, to: %dns}}, simulation: {warmup: 5us, duration: 50us},
			search: {method: grid, screen: false}}`, n), "", "explore", "--out", results(n))
	}
	for _, c := range []struct {
		name string
		size int
		run  func(n int) (timing, error)
	}{
		// These come first, since a process's peak counts what its parent has held.
		{"Designs explored", 500, explore},
		{"Those again, from the journal", 500, explore},
		{"Their report, with its page", 500, func(n int) (timing, error) {
			return timed(b.netdse, "report", results(n), "--html", filepath.Join(b.dir, "page.html"))
		}},
		{"A study's values", 10_000, func(n int) (timing, error) {
			return b.onFile("topology: {family: mesh, dims: [2]}\nlink:\n latency:\n  choose:\n"+repeated(n, func(i int) string { return fmt.Sprintf("  - %dns\n", i) }), "", "inspect", "--set", "link.latency=1ns")
		}},
		{"A matrix's entries", 100_000, func(n int) (timing, error) {
			return b.onFile("{topology: {family: hyperx, dims: [8, 8], p: 16}, workload: {matrix: file}}",
				"src,dst,bytes\n"+repeated(n, func(i int) string { return fmt.Sprintf("%d,%d,%d\n", i%1024, i/1024, 1+i%7) }), "inspect")
		}},
		{"A trace's operations", 100_000, func(n int) (timing, error) {
			rank := func(number int, operation string) string {
				return fmt.Sprintf("rank %d {\nl0: calc 1\n%s}\n", number, repeated(n/2, func(i int) string { return fmt.Sprintf("l%d: %s\nl%[1]d requires l%[3]d\n", i+1, operation, i) }))
			}
			return b.onFile("{topology: {family: mesh, dims: [2]}, workload: {trace: file}}", "num_ranks 2\n"+rank(0, "send 1000b to 1")+rank(1, "recv 1000b from 0"), "simulate")
		}},
	} {
		row := []string{c.name, fmt.Sprint(c.size)}
		for _, n := range []int{c.size, 10 * c.size} {
			t, err := c.run(n)
			if err != nil {
				return l, err
			}
			row = append(row, fmt.Sprintf("%.2f", t.cpu.Seconds()), fmt.Sprint(t.memory>>20))
		}
		l.Rows = append(l.Rows, row)
	}
	return l, nil
}

func (b bench) refusals() (reports.Listing, error) {
	l := reports.Listing{Name: "Refusing input past a limit", Header: []string{"input", "s", "MiB", "message"}}
	const pair = "topology: {family: mesh, dims: [2]}\n"
	aliases := "a0: &a0 1\n" + repeated(12, func(i int) string {
		return fmt.Sprintf("a%d: &a%[1]d [%s1]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	})
	for _, c := range [][3]string{
		{"size", strings.Repeat("# a comment\n", 400_000)},
		{"nesting", strings.Repeat("[", 400_000)},
		{"aliases", aliases},
		{"range", pair + "link: {latency: {from: 1ns, to: 1s}}"},
		{"endpoints", "{endpoints: 1e9, topology: dragonfly}"},
		{"memory", "topology: {family: torus, dims: [250, 250, 250]}"},
		{"trace nodes", pair + "workload: {trace: file}", "VEF3 2 2000000000 1 0 0 0 1000\n"},
		{"trace ranks", pair + "workload: {trace: file}", "num_ranks 2000000000\n"},
		{"matrix ranks", pair + "workload: {matrix: file}", "src,dst,bytes\n0,2000000000,1\n"},
	} {
		t, err := b.onFile(c[1], c[2], "simulate")
		if err == nil {
			return l, errors.New("it is not refused: " + c[0])
		}
		message := strings.TrimSpace(err.Error()[strings.LastIndex(err.Error(), ": ")+1:])
		l.Rows = append(l.Rows, []string{c[0], fmt.Sprintf("%.2f", t.wall.Seconds()), fmt.Sprint(t.memory >> 20), message})
	}
	return l, nil
}
