package booksim

import (
	"os"
	"path/filepath"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
)

func (m *importer) anynet() network {
	const format = "anynet"
	net := network{
		topology:    topologyKeys{Family: "file", Path: output.Quoted(m.networkFile()), Format: format},
		routing:     routingKeys{Algorithm: m.algorithm("min", map[string]string{"min": "least-latency"})},
		isIrregular: true,
	}
	if m.err != nil {
		return net
	}
	graph, err := fabricfile.Load(string(net.topology.Path), format)
	if err != nil {
		m.err = err
		return net
	}
	m.checkGraph(graph)
	return net
}

// networkFile returns the whole path of the network's file. BookSim looks in the working directory, and is mostly run
// in that of the configuration.
func (m *importer) networkFile() string {
	path := m.verbatim("network_file")
	if path == "" {
		m.failf("network_file", "topology = anynet needs it")
		return ""
	}
	places := []string{path}
	if !filepath.IsAbs(path) {
		places = append(places, filepath.Join(filepath.Dir(m.source), path))
	}
	for _, place := range places {
		if _, err := os.Stat(place); err != nil {
			continue
		}
		whole, err := filepath.Abs(place)
		if err != nil {
			m.failf("network_file", "%w", err)
		}
		return whole
	}
	m.failf("network_file", "there is no file %s, in the working directory or beside the configuration", input.Quote(path))
	return ""
}

// checkGraph refuses a network in which netdse's packets would not take the times of BookSim's.
func (m *importer) checkGraph(graph *fabricfile.Graph) {
	if graph.Bare {
		m.failf("network_file", "the file has routers, but no node")
	}
	if graph.Uneven == 0 {
		return
	}
	// In a tree the latencies decide no route, and uniform traffic takes both ways of a link equally often.
	if isTree := len(graph.Links) == len(graph.Nodes)-1; !isTree || m.text("traffic") != "uniform" {
		m.failf("network_file", "%d of its links differ in latency between their two directions, which netdse's cables "+
			"cannot; a latency holds only from the router whose line has it, so write it on the lines of both", graph.Uneven)
	}
}

// anynetVCs returns the VCs that keep the routes of an anynet free of deadlock, in a study that lacks only its switch.
// BookSim lets a packet take any VC, so each class of them must have BookSim's number to perform alike.
func (m *importer) anynetVCs(s study, vcs int) int {
	machine, _, err := machineOf(s, mostTerminals)
	if err != nil {
		m.failf("network_file", "%w", err)
		return vcs
	}
	return min(machine.Structure().VCsNeeded*vcs, mostVCs)
}
