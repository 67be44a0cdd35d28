package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/netdse/netdse/reports"
)

func repeated(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i))
	}
	return text.String()
}

// onFile runs netdse on a study beside a file named "file", which it may name.
func (b bench) onFile(study, file string, command string, flags ...string) (timing, error) {
	if _, err := b.file("file", file); err != nil {
		return timing{}, err
	}
	path, err := b.file("study.yaml", study)
	if err != nil {
		return timing{}, err
	}
	return b.once(append([]string{command, path}, flags...)...)
}

// pair is the smallest network.
const pair = "topology: {family: mesh, dims: [2]}\n"

func (b bench) growth() (reports.Listing, error) {
	l := reports.Listing{
		Name:   "CPU time and peak memory at a usual size, and at ten times that",
		Header: []string{"input", "size", "s", "MiB", "10 times: s", "MiB"},
	}
	for _, c := range []struct {
		name string
		size int
		run  func(n int) (timing, error)
	}{
		// These come first, since a process's peak counts what its parent has held.
		{name: "Designs explored", size: 500, run: b.manyDesigns},
		{name: "Those again, from the journal", size: 500, run: b.manyDesigns},
		{name: "Their report, with its page", size: 500, run: b.reportOfMany},
		{name: "A study's values", size: 10_000, run: b.manyValues},
		{name: "A matrix's entries", size: 100_000, run: b.manyEntries},
		{name: "A trace's operations", size: 100_000, run: b.manyOperations},
	} {
		row := []string{c.name, fmt.Sprint(c.size)}
		for _, n := range []int{c.size, 10 * c.size} {
			t, err := c.run(n)
			if err != nil {
				return l, err
			}
			row = append(row, fixed(t.cpu.Seconds(), 2), mebibytes(t.memory))
		}
		addRow(&l, row...)
	}
	return l, nil
}

func (b bench) resultsOf(designs int) string {
	return filepath.Join(b.dir, fmt.Sprint("results", designs))
}

func (b bench) manyDesigns(n int) (timing, error) {
	const study = `{topology: {family: mesh, dims: [2]}, link: {latency: {from: 1ns, to: %dns}},
		simulation: {warmup: 5us, duration: 50us}, search: {method: grid, screen: false}}`
	return b.onFile(fmt.Sprintf(study, n), "", "explore", "--out", b.resultsOf(n))
}

func (b bench) reportOfMany(n int) (timing, error) {
	return b.once("report", b.resultsOf(n), "--html", filepath.Join(b.dir, "page.html"))
}

func (b bench) manyValues(n int) (timing, error) {
	values := repeated(n, func(i int) string { return fmt.Sprintf("  - %dns\n", i) })
	return b.onFile(pair+"link:\n latency:\n  choose:\n"+values, "", "inspect", "--set", "link.latency=1ns")
}

func (b bench) manyEntries(n int) (timing, error) {
	const study = "{topology: {family: hyperx, dims: [8, 8], p: 16}, workload: {matrix: file}}"
	entries := repeated(n, func(i int) string { return fmt.Sprintf("%d,%d,%d\n", i%1024, i/1024, 1+i%7) })
	return b.onFile(study, "src,dst,bytes\n"+entries, "inspect")
}

func (b bench) manyOperations(n int) (timing, error) {
	rank := func(number int, operation string) string {
		chain := repeated(n/2, func(i int) string {
			return fmt.Sprintf("l%d: %s\nl%[1]d requires l%[3]d\n", i+1, operation, i)
		})
		return fmt.Sprintf("rank %d {\nl0: calc 1\n%s}\n", number, chain)
	}
	trace := "num_ranks 2\n" + rank(0, "send 1000b to 1") + rank(1, "recv 1000b from 0")
	return b.onFile(pair+"workload: {trace: file}", trace, "simulate")
}

func (b bench) refusals() (reports.Listing, error) {
	l := reports.Listing{Name: "Refusing input past a limit", Header: []string{"input", "s", "MiB", "message"}}
	aliases := "a0: &a0 1\n" + repeated(12, func(i int) string {
		return fmt.Sprintf("a%d: &a%[1]d [%s1]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	})
	for _, c := range []struct{ name, study, file string }{
		{name: "size", study: strings.Repeat("# a comment\n", 400_000)},
		{name: "nesting", study: strings.Repeat("[", 400_000)},
		{name: "aliases", study: aliases},
		{name: "range", study: pair + "link: {latency: {from: 1ns, to: 1s}}"},
		{name: "endpoints", study: "{endpoints: 1e9, topology: dragonfly}"},
		{name: "memory", study: "topology: {family: torus, dims: [250, 250, 250]}"},
		{name: "trace nodes", study: pair + "workload: {trace: file}", file: "VEF3 2 2000000000 1 0 0 0 1000\n"},
		{name: "trace ranks", study: pair + "workload: {trace: file}", file: "num_ranks 2000000000\n"},
		{name: "matrix ranks", study: pair + "workload: {matrix: file}", file: "src,dst,bytes\n0,2000000000,1\n"},
	} {
		t, refusal := b.onFile(c.study, c.file, "simulate")
		if refusal == nil {
			return l, errors.New("it is not refused: " + c.name)
		}
		message := refusal.Error()
		lastClause := strings.TrimSpace(message[strings.LastIndex(message, ": ")+1:])
		addRow(&l, c.name, fixed(t.wall.Seconds(), 2), mebibytes(t.memory), lastClause)
	}
	return l, nil
}
