package spaces

import (
	"fmt"
	"maps"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// profileUse is a built-in profile that a study names, and the rates of the links that sleep by it.
type profileUse struct {
	path    string
	profile *model.Profile
	rates   []unit.Rate
}

// misfits returns the rates that the profile is not for.
func (u profileUse) misfits() []unit.Rate {
	return slices.DeleteFunc(slices.Clone(u.rates), u.profile.Suits)
}

// namedProfiles returns the built-in profiles that a design names, by the paths of their keys.
func namedProfiles(design *Design) map[string]*model.Profile {
	named := map[string]*model.Profile{}
	add := func(path string, p *model.Power) {
		if p != nil && p.Sleeps() && p.Profile != nil && p.Profile.Name != "" {
			named[path] = p.Profile
		}
	}
	add("power.profile", &design.Power)
	for name, tier := range design.Link.Tiers {
		add("link.tiers."+name+".power.profile", tier.Power)
	}
	return named
}

// profileUses lists none for a design that cannot be fitted.
func (s *Study) profileUses(design *Design) (uses []profileUse) {
	named := namedProfiles(design)
	if len(named) == 0 {
		return nil
	}
	blueprint, _ := s.Registry.Fit(design.Network, design.Jobs(), design.Simulation.Memory)
	if blueprint == nil {
		return nil
	}
	rates := map[string][]unit.Rate{}
	for _, tier := range blueprint.SleepingTiers() {
		path := "power.profile"
		if design.Link.Tiers[tier].Power != nil {
			path = "link.tiers." + tier + "." + path
		}
		rates[path] = append(rates[path], blueprint.TierRate(tier))
	}
	for _, path := range slices.Sorted(maps.Keys(named)) {
		uses = append(uses, profileUse{path: path, profile: named[path], rates: rates[path]})
	}
	return uses
}

// checkListedProfiles refuses a design to which "choose: all" gave a profile that is for none of its links.
func (d *decoder) checkListedProfiles(design *Design) error {
	if d.listedProfiles == nil {
		return nil
	}
	for _, use := range d.study.profileUses(design) {
		place, listed := d.listedProfiles[use.path]
		if misfits := use.misfits(); listed && len(misfits) > 0 && len(misfits) == len(use.rates) {
			return combination{error: place.Errorf("the profile %s is for links of %s, and these have %s",
				use.profile.Name, use.profile.Links, misfits[0])}
		}
	}
	return nil
}

// misplacedProfiles warns of each profile that is named for links of another rate. It is a what-if, which papers use
// too.
func (s *Study) misplacedProfiles() (warnings []warning) {
	type mention struct {
		place input.Place
		name  string
	}
	warned := map[mention]bool{}
	checked := map[string]bool{}
	if !slices.ContainsFunc(s.sampleOfPeers(), func(d *Design) bool { return len(namedProfiles(d)) > 0 }) {
		return nil
	}
	for r := range s.recipes() {
		d := r.newDecoderWithPlaces()
		design, err := d.design(r.root)
		if err != nil {
			continue
		}
		// Fitting costs more than the rest, and only a file or a tier of its own rate makes the topology matter.
		key := text(design.Link) + text(namedProfiles(design)) + design.Topology.Params.Text("path")
		if len(design.Link.Tiers) > 0 {
			key += design.Topology.Family
		}
		if checked[key] {
			continue
		}
		uses := s.profileUses(design)
		checked[key] = uses != nil
		for _, use := range uses {
			at := mention{place: d.place(use.path), name: use.profile.Name}
			misfits := use.misfits()
			if len(misfits) == 0 || warned[at] {
				continue
			}
			warned[at] = true
			message := fmt.Sprintf("the profile %s is for links of %s, and is used here on links of %s; "+
				"leave %s out to get the one for each rate, here %s",
				at.name, use.profile.Links, misfits[0], use.path, model.ProfileFor(misfits[0]).Name)
			warnings = append(warnings, warning{place: at.place, message: message})
		}
	}
	return warnings
}
