package main

import (
	"fmt"

	"github.com/netdse/netdse/reports"
)

// featureNetwork is a topology's keys, from its family on.
type featureNetwork struct {
	topology  string
	endpoints float64
}

var featureNetworks = []featureNetwork{
	{topology: "fattree, radix: 8, levels: 3", endpoints: 128},
	{topology: "fattree, radix: 16, levels: 3", endpoints: 1024},
	{topology: "torus, dims: [8, 8, 8]", endpoints: 512},
}

// featureSections returns a study's sections for each column, the plain run first.
func featureSections(load float64) []string {
	const (
		classes = `qos: {scheduler: dtable, classes: [a, b, c, d]}, workload: [
			{class: a, load: %[1]v}, {class: b, load: %[1]v}, {class: c, load: %[1]v}, {class: d, load: %[1]v}]`
		pdt       = ", power: {policy: pdt, threshold: 2us}"
		eager     = ", power: {policy: pdt, threshold: 0us}"
		perfBound = ", power: perfbound"
	)
	one := fmt.Sprintf("workload: {load: %v}", load)
	four := fmt.Sprintf(classes, load/4)
	return []string{one, one + pdt, four, four + pdt, four + eager, four + perfBound}
}

// features sets runs with QoS and link sleep beside a plain one of as many packets.
func (b bench) features() (reports.Listing, error) {
	l := reports.Listing{
		Name: "CPU time for each packet-hop, as a multiple of a plain run's",
		Header: []string{
			"network", "load", "plain, ns", "sleep", "4 classes", "both", "both, threshold 0", "both, PerfBound",
		},
	}
	for _, network := range featureNetworks {
		for _, load := range []float64{0.1, 0.4} {
			samples, err := b.featureSamples(network, load)
			if err != nil {
				return l, err
			}
			row := []string{network.topology, fmt.Sprint(load)}
			for _, sample := range samples {
				row = append(row, fixed(middle(sample), 2))
			}
			addRow(&l, row...)
		}
	}
	return l, nil
}

// featureSamples returns, by column, the plain run's nanoseconds for a hop and each other's multiple of that. Each
// ratio is of runs close in time, since a shared host's speed drifts.
func (b bench) featureSamples(network featureNetwork, load float64) ([][]float64, error) {
	const rounds, packets = 5, 3e5
	const study = "{topology: {family: %s}, switch: {vcs: 8}, simulation: {warmup: 0us, duration: %.0fns}, %s}"
	duration := packets * realPacketNS / load / network.endpoints
	columns := featureSections(load)
	samples := make([][]float64, len(columns))
	for round := range rounds {
		for i, sections := range columns {
			t, result, err := b.simulate(b.once, fmt.Sprintf(study, network.topology, duration, sections))
			if err != nil {
				return nil, err
			}
			sample := float64(t.cpu.Nanoseconds()) / packets / (figure(result, "hops") + 1)
			if i > 0 {
				sample /= samples[0][round]
			}
			samples[i] = append(samples[i], sample)
		}
	}
	return samples, nil
}
