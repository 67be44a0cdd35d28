package spaces

import (
	"sync"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

// shapes fits each topology of a study once, for the many designs that share it. It is safe for concurrent use.
type shapes struct {
	registry   simcore.Registry
	blueprints sync.Map // of *simcore.Blueprint
}

// of fits only what decides a design's shape. It returns nil if that fails.
func (s *shapes) of(design *Design) *simcore.Blueprint {
	network := model.Network{
		Endpoints: design.Endpoints, Topology: design.Topology, Host: design.Host,
		Routing: model.Routing{Algorithm: "minimal", Ties: design.Routing.Ties},
		Switch:  model.Switch{VCs: 1},
		Link:    model.Link{Rate: design.Link.Rate},
	}
	key := text(network) + text(design.Simulation.Memory)
	if known, ok := s.blueprints.Load(key); ok {
		return known.(*simcore.Blueprint)
	}
	blueprint, _ := s.registry.Fit(network, nil, design.Simulation.Memory)
	s.blueprints.Store(key, blueprint)
	return blueprint
}

// unequalRanks returns a job whose ranks are all that a design has, and two such numbers that designs of the sample
// differ by. The path is empty if there is no such job among those that end or, unless ending, among the steady ones.
func (s *Study) unequalRanks(ending bool) (path string, fewer, more int) {
	if len(s.findings.sample) == 1 || s.findings.sample[0].Endpoints > 0 {
		return "", 0, 0
	}
	shapes := &shapes{registry: s.Registry}
	first := map[string]int{}
	for _, design := range s.findings.sample {
		blueprint := shapes.of(design)
		for i := 0; blueprint != nil && i < len(design.Jobs()); i++ {
			w := design.Jobs()[i].Workload
			all, _ := blueprint.Ranks(w) // none if the design is too small for them
			for n, ranks := range all {
				path := jobPath(design, i, n)
				if first[path] == 0 {
					first[path] = ranks.Count
				}
				if first[path] != ranks.Count && w.All()[n].Ends() == ending {
					return path, min(first[path], ranks.Count), max(first[path], ranks.Count)
				}
			}
		}
	}
	return "", 0, 0
}

// SizesDiffer reports whether the study leaves endpoints open, and its designs offer steady traffic to different
// numbers of them.
func (s *Study) SizesDiffer() bool {
	path, _, _ := s.unequalRanks(false)
	return path != ""
}

// checkEqualRanks refuses a job that ends if it would be a smaller job on a smaller design.
func (s *Study) checkEqualRanks() error {
	path, fewer, more := s.unequalRanks(true)
	if path == "" {
		return nil
	}
	r := s.findings.recipes[0]
	d := r.newDecoderWithPlaces()
	_, _ = d.design(r.root) // for its places
	return d.place(path).Errorf("the job has %d ranks on one design and %d on another, "+
		"and the design given least would win; "+
		"set endpoints or %s.ranks, or use netdse sweep", fewer, more, path)
}
