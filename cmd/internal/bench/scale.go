package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/spaces"
)

func init() {
	tables["scale"] = bench.scale
	tables["memory"] = bench.memory
}

// scale loads each torus to 40% of its throughput bound, with the default switches, cables and packets. The small one
// runs between the others, since a shared machine's pace drifts.
func (bench) scale() (reports.Listing, error) {
	l := reports.Listing{Name: "The packet engine on ever larger tori", Header: []string{"side", "million packet-hops a second", "of the 8x8x8's"}}
	const small = "{warmup: 2us, duration: 500us}"
	before, err := hopRate(8, small)
	if err != nil {
		return l, err
	}
	l.Rows = append(l.Rows, []string{"8", fmt.Sprintf("%.1f", before/1e6), "1"})
	for _, side := range []int{16, 32} {
		rate, err := hopRate(side, fmt.Sprintf("{warmup: %dns, duration: %dus}", 300*side, 300_000/(side*side*side)))
		if err != nil {
			return l, err
		}
		after, err := hopRate(8, small)
		if err != nil {
			return l, err
		}
		l.Rows = append(l.Rows, []string{fmt.Sprint(side), fmt.Sprintf("%.1f", rate/1e6), fmt.Sprintf("%.2f", 2*rate/(before+after))})
		before = after
	}
	return l, nil
}

// hopRate walks the routes first, since that is no part of the engine.
func hopRate(side int, simulation string) (float64, error) {
	text := fmt.Sprintf("{topology: {family: torus, dims: [%d, %[1]d, %[1]d]}, workload: {load: %g}, simulation: %s}", side, 0.4*8/float64(side), simulation)
	study, err := spaces.Read(strings.NewReader(text), "torus", spaces.Options{})
	if err != nil {
		return 0, err
	}
	evaluator, err := eval.New(study, eval.Options{})
	if err != nil {
		return 0, err
	}
	ctx := context.Background()
	candidate := evaluator.Resolve(study.Sample()[0])
	if _, err := evaluator.Inspect(ctx, candidate); err != nil {
		return 0, err
	}
	start := time.Now()
	result, err := evaluator.Evaluate(ctx, candidate)
	return float64(result.Work) / time.Since(start).Seconds(), err
}

func (b bench) memory() (reports.Listing, error) {
	l := reports.Listing{Name: "Simulating 100,000 endpoints for 6 µs, and until those packets have arrived", Header: []string{"topology", "load", "CPU s", "peak MiB"}}
	for _, c := range [][2]string{{"{family: dragonfly, radix: 64}", "0.4"}, {"{family: fattree, radix: 128}", "0.4"}, {"{family: torus, n: 5}", "0.1"}} {
		study := filepath.Join(b.dir, "large.yaml")
		text := fmt.Sprintf("{endpoints: 100000, topology: %s, workload: {load: %s}, simulation: {warmup: 4us, duration: 2us}}", c[0], c[1])
		if err := os.WriteFile(study, []byte(text), 0o666); err != nil {
			return l, err
		}
		t, err := timed(b.netdse, "simulate", study)
		if err != nil {
			return l, err
		}
		l.Rows = append(l.Rows, []string{c[0], c[1], fmt.Sprintf("%.0f", t.cpu.Seconds()), fmt.Sprint(t.memory >> 20)})
	}
	return l, nil
}
