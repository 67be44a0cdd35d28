package spaces

import (
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/spaces/internal/document"
)

// fixBaseline makes the baseline. A choice that it leaves open is harmless only if it has no effect.
func (s *Study) fixBaseline(root *document.Node) error {
	s.findings.viable = false
	s.findings.fault = nil
	genome := make(search.Genome, len(s.decisions))
	if err := s.try(root, genome); err != nil {
		return err
	}
	if !s.findings.viable {
		return s.findings.fault
	}
	d := s.newDecoder(genome)
	s.findings.baseline, _ = d.design(root)
	fixed := s.spell(s.findings.baseline)
	for _, gene := range d.active {
		for option := range s.decisions[gene].Size {
			genome[gene] = option
			if other, err := s.newDecoder(genome).design(root); err != nil || s.spell(other) != fixed {
				return root.Place.Errorf("the baseline must be one design, but it leaves open the choice at %s",
					s.decisions[gene].Place)
			}
		}
		genome[gene] = 0
	}
	return s.findings.unknownTier()
}

// spell writes a design with the settings that have no effect left out.
func (s *Study) spell(design *Design) string {
	resolved := *design
	if blueprint, _ := s.Registry.Fit(design.Network, design.Jobs(), design.Simulation.Memory); blueprint != nil {
		resolved.Network = blueprint.Network
	}
	return text(resolved)
}

func (s *Study) baselineTree(base, variants, overlay *document.Node) (*document.Node, error) {
	if overlay.Kind == document.Scalar {
		i, err := input.Match("variant", overlay.Text, s.variants)
		if err != nil {
			return nil, overlay.Place.Errorf("baseline is an overlay of sections, or a variant's label: %w", err)
		}
		return overlaid(base, variants.Entries[i].Value, false)
	}
	return overlaid(base, overlay, true)
}
