package spaces

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/document"
)

// survey is what probing a space has found. A space can be too large to list, so each option of each choice is
// tried once, with the other choices at their first.
type survey struct {
	// viable says that some design makes sense; otherwise fault says what is wrong with the first.
	viable bool
	fault  error
	// tiers holds the tiers that the study names and no design so far has; offered, those that designs have.
	tiers   map[string]input.Place
	found   map[string]bool
	offered []string

	first   *Design
	unequal error
	// sample and baseline are as they were read, before their pairs were settled. recipes holds those of the sample.
	sample   []*Design
	baseline *Design
	recipes  []recipe
}

func (s *Study) probe() error {
	s.survey = survey{tiers: map[string]input.Place{}, found: map[string]bool{}}
	genome := make(search.Genome, len(s.decisions))
	if err := s.try(s.root, genome); err != nil {
		return err
	}
	if err := s.visit(s.root, genome); err != nil {
		return err
	}
	// What is still missing may need several choices to meet.
	rng := rand.New(rand.NewPCG(1, 1))
	for tries := min(2000, 10*(s.Size()-1)); tries > 0 && (!s.survey.viable || len(s.survey.tiers) > 0); tries-- {
		for i, d := range s.decisions {
			genome[i] = rng.IntN(d.Size)
		}
		if err := s.try(s.root, genome); err != nil {
			return err
		}
	}
	if !s.survey.viable {
		return s.survey.fault
	}
	return s.survey.unknownTier()
}

func (v *survey) unknownTier() error {
	for _, name := range slices.Sorted(maps.Keys(v.tiers)) {
		if len(v.offered) > 0 { // else no design could be fitted, and that will be said
			return v.tiers[name].Errorf("%w", input.Unknown("tier", name, append([]string{"endpoint"}, v.offered...)))
		}
	}
	return nil
}

func (s *Study) visit(n *document.Node, genome search.Genome) error {
	for _, e := range n.Entries {
		if err := s.visit(e.Value, genome); err != nil {
			return err
		}
	}
	for i, item := range n.Items {
		if n.Kind == document.Choice {
			// A long range is one mistake or none: its ends and its step show which.
			const alwaysTried = 50
			if i > alwaysTried && i < len(n.Items)-1 && (n.Decision.Generated || item.Place == n.Place) {
				continue
			}
			genome[s.genes[n.Decision]] = i
			if i > 0 {
				if err := s.try(s.root, genome); err != nil {
					return err
				}
			}
		}
		if err := s.visit(item, genome); err != nil {
			return err
		}
	}
	if n.Kind == document.Choice {
		genome[s.genes[n.Decision]] = 0
	}
	return nil
}

// try decodes one design. It returns only the errors that no other choice can mend.
func (s *Study) try(root *document.Node, genome search.Genome) error {
	v, d := &s.survey, s.newDecoder(genome)
	d.places = map[string]input.Place{"": root.Place}
	design, err := d.design(root)
	if err != nil && !errors.As(err, new(combination)) {
		return err
	}
	if err == nil {
		if _, err := s.fitFile(design); input.IsError(err) { // unlike a senseless design, a bad file is never passed over
			return err
		}
		v.noteWork(design, d)
		v.sample = append(v.sample, design)
		v.recipes = append(v.recipes, recipe{s, root, slices.Clone(genome)})
		for name := range design.Link.Tiers {
			if _, named := v.tiers[name]; !named && !v.found[name] {
				v.tiers[name] = d.place("link.tiers." + name)
			}
		}
		if !v.viable || len(v.tiers) > 0 {
			err = s.fit(design, d)
		}
	}
	v.viable = v.viable || err == nil
	if v.fault == nil {
		v.fault = err
	}
	return nil
}

// fitFile fits a design if its topology comes from a file, and else returns nothing.
func (s *Study) fitFile(design *Design) (*simcore.Blueprint, error) {
	family, err := s.Registry.Family(design.Topology.Family)
	if err != nil || !slices.ContainsFunc(family.Params, isPath) {
		return nil, err
	}
	return s.Registry.Fit(design.Network, design.Jobs(), design.Simulation.Memory)
}

func isPath(decl param.Decl) bool { return decl.Kind == param.PathKind }

// endpointRate returns the rate of an endpoint's link, which a file may state.
func (s *Study) endpointRate(design *Design) unit.Rate {
	if blueprint, _ := s.fitFile(design); blueprint != nil {
		return blueprint.EndpointRate()
	}
	return design.EndpointRate()
}

// place returns where a path, or else the nearest section above it, was written.
func (d *decoder) place(path string) input.Place {
	for {
		if place, ok := d.places[path]; ok || path == "" {
			return place
		}
		path = path[:max(0, strings.LastIndex(path, "."))]
	}
}

// fit returns what makes a design senseless, as opposed to infeasible.
func (s *Study) fit(design *Design, d *decoder) error {
	blueprint, err := s.Registry.Fit(design.Network, design.Jobs(), design.Simulation.Memory)
	if wrong := (*topology.ParamError)(nil); errors.As(err, &wrong) {
		return d.place("topology."+wrong.Name).Errorf("topology: %w", err)
	}
	if infeasible := (*model.Refusal)(nil); errors.As(err, &infeasible) {
		switch infeasible.Cause {
		case model.TooLarge:
			return d.place("topology").Errorf("the design is too large: %w", err)
		case model.BadSplit:
			return d.place("switch.split").Errorf("switch.split: %w", err)
		}
	}
	if blueprint == nil {
		return nil
	}
	if infeasible := (*model.Refusal)(nil); err == nil && design.Faults != nil && len(design.Faults.Links) > 0 {
		if _, err := blueprint.Build(); errors.As(err, &infeasible) && infeasible.Cause == model.NoSuchLink {
			return d.place("faults.links").Errorf("%w", err)
		}
	}
	v := &s.survey
	maps.DeleteFunc(v.tiers, func(name string, _ input.Place) bool {
		v.found[name] = simcore.HasTier(blueprint.Shape.Tiers, name)
		return v.found[name]
	})
	v.offered = slices.Compact(slices.Sorted(slices.Values(append(v.offered, blueprint.Shape.Tiers...))))
	for i, scenario := range design.Jobs() {
		infeasible := (*model.Refusal)(nil)
		for n, job := range scenario.Workload.All() {
			if errors.As(blueprint.CheckJob(job), &infeasible) && infeasible.Cause == model.AboveLink {
				return d.place(jobPath(design, i, n)+".load").Errorf("%w", infeasible)
			}
		}
		if err == nil && errors.As(blueprint.CheckModel(scenario.Workload, design.Simulation), &infeasible) && infeasible.Cause == model.TooLong {
			return d.place(jobPath(design, i, 0)).Errorf("%w", infeasible)
		}
	}
	return nil
}

// Sample returns designs among which each option of each choice occurs, long ranges aside.
func (s *Study) Sample() []*Design {
	sample := make([]*Design, len(s.survey.sample))
	for i, design := range s.survey.sample {
		sample[i] = s.pairs.settle(design)
	}
	return sample
}

func (s *Study) sampleOfPeers() (sample []*Design) {
	for _, peer := range s.peers {
		sample = append(sample, peer.survey.sample...)
	}
	return sample
}

// fixBaseline makes the baseline. A choice that it leaves open is harmless only if it has no effect.
func (s *Study) fixBaseline(root *document.Node) error {
	s.survey.viable = false
	s.survey.fault = nil
	genome := make(search.Genome, len(s.decisions))
	if err := s.try(root, genome); err != nil {
		return err
	}
	if !s.survey.viable {
		return s.survey.fault
	}
	d := s.newDecoder(genome)
	s.survey.baseline, _ = d.design(root)
	fixed := s.spell(s.survey.baseline)
	for _, gene := range d.active {
		for genome[gene] = range s.decisions[gene].Size {
			if other, err := s.newDecoder(genome).design(root); err != nil || s.spell(other) != fixed {
				return root.Place.Errorf("the baseline must be one design, but it leaves open the choice at %s", s.decisions[gene].Place)
			}
		}
		genome[gene] = 0
	}
	return s.survey.unknownTier()
}
