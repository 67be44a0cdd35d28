package ports

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/topology/twin"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

// Limits on counting flow by flow.
const (
	mostFlows  = 1 << 26
	mostCounts = 1 << 26 // in the turns of all twins
)

// internalTier is that of the links between the two halves of a twin.
const internalTier = "internal"

// uniformPattern is the traffic that can be counted without a network.
const uniformPattern = "uniform"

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

// uniform reports whether every endpoint sends the same to every other.
func (s *setup) uniform() bool { return s.flows.Listed == 0 }

// network is what a question says of its network.
type network struct {
	// sections is its part of a study.
	sections string
	// twins counts the nodes of a torus, or the switches of one stage of a tree. Each has so many ports.
	endpoints, twins float64
	ports            int
	// eachTwin says that the twins are counted one by one, and simulated that the network will be built.
	eachTwin, simulated bool
}

// settable lists the sections of the study that the question itself does not fix.
var settable = []string{"workload", "link", "switch", "power", "layout", "simulation"}

// newSetup reads the study that the question stands for, if it is needed.
func newSetup(o Options, n network) (*setup, error) {
	if err := checkSettable(o.Set); err != nil {
		return nil, err
	}
	if o.Registry.Families == nil {
		o.Registry = simcore.Builtin()
	}
	pattern, matrix, err := findTraffic(o)
	if err != nil {
		return nil, input.Place{Source: "--traffic"}.Errorf("%w", err)
	}
	s := &setup{name: pattern, flows: twin.Flows{Uniform: 1}, pathsPerLoad: n.endpoints - 1, endpointLoad: 1}
	plain := pattern == uniformPattern && matrix == nil && len(o.Set) == 0
	if plain && !n.simulated && !n.eachTwin {
		return s, nil
	}
	if err := n.checkSize(); err != nil {
		return nil, err
	}
	if err := s.read(o, n, pattern); err != nil {
		return nil, err
	}
	if matrix != nil {
		job := s.design.Workload
		job.Pattern = ""
		job.Params = nil
		job.Matrix = matrix
	}
	return s, s.place(int(n.endpoints))
}

func checkSettable(assignments []string) error {
	for _, assignment := range assignments {
		section := assignment[:strings.IndexAny(assignment+"=", ".=")]
		if !slices.Contains(settable, input.Fold(section)) {
			return input.Errorf("--set %s: ports takes only keys under %s",
				input.Quote(assignment), strings.Join(settable, ", "))
		}
	}
	return nil
}

// checkSize refuses a network whose twins are too many to count one by one.
func (n network) checkSize() error {
	terminals := float64(n.ports + 2)
	mostTwins := math.Floor(mostCounts / (terminals * terminals))
	if n.twins <= mostTwins {
		return nil
	}
	return input.Errorf("%.0f endpoints are too many: beyond %.0f, wirings can only be ranked, "+
		"under plain uniform traffic and without simulating", n.endpoints, mostTwins*n.endpoints/n.twins)
}

// read sets the study that the question stands for, and its one design.
func (s *setup) read(o Options, n network, pattern string) error {
	text := fmt.Sprintf("%s\nworkload: {pattern: %q, load: saturate}", n.sections, pattern)
	if !n.simulated {
		text += "\nsimulation: {memory: 1024GiB}"
	}
	options := spaces.Options{Registry: o.Registry, Set: o.Set}
	study, err := spaces.Read(strings.NewReader(text), "the study that the flags make", options)
	if err != nil {
		return err
	}
	design, err := study.Only()
	if err != nil {
		return err
	}
	if design.Workload == nil {
		return input.Errorf("--set has removed the workload")
	}
	if design.Workload.Jobs != nil || design.Workload.Ends() {
		return input.Errorf("ports takes one job of steady traffic; for others, explore a study with ports: {choose: all}")
	}
	s.study = study
	s.design = design
	return nil
}

// findTraffic reads Options.Traffic as the name of a pattern or, failing that, as the path of a matrix.
func findTraffic(o Options) (pattern string, matrix *traffic.Matrix, err error) {
	kind, unknown := o.Registry.Pattern(cmp.Or(o.Traffic, uniformPattern))
	if unknown == nil {
		return kind.Name, nil, nil
	}
	if _, err := os.Stat(o.Traffic); err != nil && !strings.ContainsAny(o.Traffic, `./\`) {
		return "", nil, unknown
	}
	matrix, err = spaces.LoadMatrix(o.Traffic)
	return uniformPattern, matrix, err
}

// place puts the job on the network, and takes its flows from that.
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
	}
	if flows.Listed == 0 && flows.Uniform == 0 {
		return input.Errorf("no endpoint sends to another")
	}
	s.name = job.Pattern
	s.pathsPerLoad = 1 / flows.Lightest
	if job.Matrix != nil {
		path, _ := job.Matrix.MarshalText()
		s.name = string(path)
		s.pathsPerLoad = job.Matrix.Bytes(job.Self) / float64(demand.Senders())
	}
	s.flows = flows.Times(s.pathsPerLoad)
	s.flows.Uniform = twin.Tidy(s.flows.Uniform)
	s.endpointLoad = busiestEndpoint(demand)
	return nil
}

// busiestEndpoint returns the most that any rank sends or receives, as a multiple of the load, and at least 1.
func busiestEndpoint(demand traffic.Demand) float64 {
	most := 1.0
	var into []traffic.Flow
	for rank := range int32(len(demand.Endpoint)) {
		var received float64
		into = demand.Pattern.Into(into[:0], rank)
		for _, flow := range into {
			received += float64(flow.Weight * float64(flow.End-flow.First))
		}
		most = max(most, received, demand.Pattern.Sends(rank))
	}
	return most
}

// width returns the capacity of a tier's links, as a multiple of an endpoint's.
func (s *setup) width(tier string) float64 {
	if s.design == nil {
		return 1
	}
	return float64(s.design.Tier(tier).Capacity() / s.design.Tier(fabric.EndpointTier).Capacity())
}
