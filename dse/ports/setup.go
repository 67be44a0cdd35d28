// Package ports finds the best way to share ports between two joined halves: the cards of an nD Twin torus node,
// or the chips of a twin switch.
package ports

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/topology/twin"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

// Options is what all questions about ports share. The zero value works.
type Options struct {
	// Traffic names a pattern or a matrix file; uniform by default.
	Traffic string
	// Set lists assignments "path.to.key=VALUE" to the study that the question stands for: a pattern's keys, the
	// width of links, and the settings of a simulation.
	Set []string
	// Registry is simcore.Builtin by default.
	Registry simcore.Registry
	// Seed fixes the searches and the random baseline.
	Seed int
	// Workers is by default one for each processor. It changes no result.
	Workers int
}

func (o Options) workers() int { return cmp.Or(max(0, o.Workers), runtime.GOMAXPROCS(0)) }

// The ways in which an answer is found.
const (
	Exhaustive = "exhaustive"
	Genetic    = "genetic"
	// Exact solves each node by itself, which is the optimum where nodes do not affect each other.
	Exact = "exact"
	// Local improves several random starts by moving ports.
	Local = "local search"
)

// Limits on counting flow by flow.
const (
	mostFlows  = 1 << 26
	mostCounts = 1 << 26 // in the turns of all twins
)

// setup is the network and the traffic of a question.
type setup struct {
	// name is that of the traffic.
	name string
	// flows counts paths: a pattern's lightest flow is one, and a matrix keeps its own units.
	flows twin.Flows
	// pathsPerLoad is the paths that stand for a load of one endpoint link.
	pathsPerLoad float64
	// endpointLoad is what the busiest endpoint sends or receives, as a multiple of the load.
	endpointLoad float64

	// These are nil for plain uniform traffic, which needs no network that could be built.
	study  *spaces.Study
	design *spaces.Design
}

func (s *setup) uniform() bool { return s.flows.Listed == 0 }

// network is what a question says of its network.
type network struct {
	// sections is its part of a study.
	sections         string
	endpoints, twins float64
	ports            int
	// eachTwin says that they are counted one by one.
	eachTwin, simulated bool
}

// settable lists the sections of the study that the question itself does not fix.
var settable = []string{"workload", "link", "switch", "power", "layout", "simulation"}

// newSetup reads the study that the question stands for, if it is needed.
func newSetup(o Options, n network) (*setup, error) {
	for _, assignment := range o.Set {
		section := input.Fold(assignment[:strings.IndexAny(assignment+"=", ".=")])
		if !slices.Contains(settable, section) {
			return nil, input.Errorf("--set %s: ports takes only keys under %s", input.Quote(assignment), strings.Join(settable, ", "))
		}
	}
	if o.Registry.Families == nil {
		o.Registry = simcore.Builtin()
	}
	pattern, matrix, err := findTraffic(o)
	if err != nil {
		return nil, input.Place{Source: "--traffic"}.Errorf("%w", err)
	}
	s := &setup{name: pattern, flows: twin.Flows{Uniform: 1}, pathsPerLoad: n.endpoints - 1, endpointLoad: 1}
	if pattern == "uniform" && matrix == nil && len(o.Set) == 0 && !n.simulated && !n.eachTwin {
		return s, nil
	}
	if most := math.Floor(mostCounts / math.Pow(float64(n.ports+2), 2)); n.twins > most {
		return nil, input.Errorf("%.0f endpoints are too many: beyond %.0f, wirings can only be ranked, under plain uniform traffic and without simulating", n.endpoints, most*n.endpoints/n.twins)
	}
	text := fmt.Sprintf("%s\nworkload: {pattern: %q, load: saturate}", n.sections, pattern)
	if !n.simulated {
		text += "\nsimulation: {memory: 1024GiB}"
	}
	if s.study, err = spaces.Read(strings.NewReader(text), "the study that the flags make", spaces.Options{Registry: o.Registry, Set: o.Set}); err != nil {
		return nil, err
	}
	if s.design, err = s.study.Only(); err != nil {
		return nil, err
	}
	if s.design.Workload == nil {
		return nil, input.Errorf("--set has removed the workload")
	}
	if w := s.design.Workload; w.Jobs != nil || w.Ends() {
		return nil, input.Errorf("ports takes one job of steady traffic; for others, explore a study with ports: {choose: all}")
	}
	if job := s.design.Workload; matrix != nil {
		job.Pattern = ""
		job.Params = nil
		job.Matrix = matrix
	}
	return s, s.place(int(n.endpoints))
}

func findTraffic(o Options) (pattern string, matrix *traffic.Matrix, err error) {
	kind, err := o.Registry.Pattern(cmp.Or(o.Traffic, "uniform"))
	if err == nil {
		return kind.Name, nil, nil
	}
	if _, missing := os.Stat(o.Traffic); missing == nil || strings.ContainsAny(o.Traffic, `./\`) {
		matrix, err = spaces.LoadMatrix(o.Traffic)
	}
	return "uniform", matrix, err
}

func (s *setup) place(endpoints int) error {
	job := s.design.Workload
	blueprint, err := s.study.Registry.Fit(s.design.Network, s.design.Jobs(), s.design.Simulation.Memory)
	if err != nil {
		return input.Errorf("%w", err)
	}
	demand, err := blueprint.Demand(job.Job)
	if err != nil {
		return input.Errorf("%w", err)
	}
	flows := twin.NewFlows(demand, endpoints)
	if flows.Listed > mostFlows {
		return input.Errorf("the traffic has %d flows, and the limit is %d", flows.Listed, mostFlows)
	} else if flows.Listed == 0 && flows.Uniform == 0 {
		return input.Errorf("no endpoint sends to another")
	}
	s.name = job.Pattern
	s.pathsPerLoad = 1 / flows.Lightest
	if job.Matrix != nil {
		path, _ := job.Matrix.MarshalText()
		s.name, s.pathsPerLoad = string(path), job.Matrix.Bytes(job.Self)/float64(demand.Senders())
	}
	s.flows = flows.Times(s.pathsPerLoad)
	s.flows.Uniform = twin.Tidy(s.flows.Uniform)
	var into []traffic.Flow
	for rank := range int32(len(demand.Endpoint)) {
		var received float64
		into = demand.Pattern.Into(into[:0], rank)
		for _, flow := range into {
			received += float64(flow.Weight * float64(flow.End-flow.First))
		}
		s.endpointLoad = max(s.endpointLoad, received, demand.Pattern.Sends(rank))
	}
	return nil
}

// width returns the capacity of a tier's links, as a multiple of an endpoint's.
func (s *setup) width(tier string) float64 {
	if s.design == nil {
		return 1
	}
	return float64(s.design.Tier(tier).Capacity() / s.design.Tier("endpoint").Capacity())
}
