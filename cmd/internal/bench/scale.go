package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/spaces"
)

// scale loads each torus to 40% of its throughput bound, with the default switches, cables and packets. The small one
// runs between the others, since a shared machine's pace drifts.
func (bench) scale() (reports.Listing, error) {
	l := reports.Listing{
		Name:   "The packet engine on ever larger tori",
		Header: []string{"side", "million packet-hops a second", "of the 8x8x8's"},
	}
	const small = "{warmup: 2us, duration: 500us}"
	before, err := hopRate(8, small)
	if err != nil {
		return l, err
	}
	addRow(&l, "8", fixed(before/1e6, 1), "1")
	for _, side := range []int{16, 32} {
		length := fmt.Sprintf("{warmup: %dns, duration: %dus}", 300*side, 300_000/(side*side*side))
		rate, err := hopRate(side, length)
		if err != nil {
			return l, err
		}
		after, err := hopRate(8, small)
		if err != nil {
			return l, err
		}
		addRow(&l, fmt.Sprint(side), fixed(rate/1e6, 1), fixed(2*rate/(before+after), 2))
		before = after
	}
	return l, nil
}

// hopRate walks the routes first, since that is no part of the engine.
func hopRate(side int, simulation string) (float64, error) {
	const torus = "{topology: {family: torus, dims: [%d, %[1]d, %[1]d]}, workload: {load: %g}, simulation: %s}"
	text := fmt.Sprintf(torus, side, 0.4*8/float64(side), simulation)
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
	l := reports.Listing{
		Name:   "Simulating 100,000 endpoints for 6 µs, and until those packets have arrived",
		Header: []string{"topology", "load", "CPU s", "peak MiB"},
	}
	const study = "{endpoints: 100000, topology: %s, workload: {load: %s}, simulation: {warmup: 4us, duration: 2us}}"
	for _, c := range []struct{ topology, load string }{
		{topology: "{family: dragonfly, radix: 64}", load: "0.4"},
		{topology: "{family: fattree, radix: 128}", load: "0.4"},
		{topology: "{family: torus, n: 5}", load: "0.1"},
	} {
		t, _, err := b.simulate(b.once, fmt.Sprintf(study, c.topology, c.load))
		if err != nil {
			return l, err
		}
		addRow(&l, c.topology, c.load, fixed(t.cpu.Seconds(), 0), mebibytes(t.memory))
	}
	return l, nil
}
