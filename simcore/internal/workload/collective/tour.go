package collective

import "slices"

// mostRings is the limit of the key rings.
const mostRings = 64

// tour is the order in which a ring visits all members of a group: the member at each place, and the place of each
// member.
type tour struct{ members, places []int32 }

func newTour(members []int32) *tour {
	t := &tour{members: members, places: make([]int32, len(members))}
	for place, member := range members {
		t.places[member] = int32(place)
	}
	return t
}

// tours returns the rings through some places that use all their ports, or nil if the plain order does.
func (s *Site) tours(places []int32) (tours []*tour) {
	switch {
	case s.Tours != nil:
		return bothWays(s.ownTours(places))
	case s.XPUs == 1 && s.Levels[len(s.Levels)-1].Own:
		return nil
	case s.Levels[s.between(slices.Min(places), slices.Max(places), 1).level].crowdsNeighbours():
		return bothWays(s.hostTours(places))
	}
	return s.hostTours(places)
}

func bothWays(tours []*tour) (both []*tour) {
	for _, t := range tours {
		backwards := slices.Clone(t.members)
		slices.Reverse(backwards)
		both = append(both, t, newTour(backwards))
	}
	return both
}

// ownTours returns the site's, without the places that are not among the given ones.
func (s *Site) ownTours(places []int32) (tours []*tour) {
	memberAt := map[int32]int32{}
	for member, place := range places {
		memberAt[place] = int32(member)
	}
	for _, cycle := range s.Tours() {
		var members []int32
		for _, place := range cycle {
			if member, ok := memberAt[place]; ok {
				members = append(members, member)
			}
		}
		tours = append(tours, newTour(members))
	}
	return tours
}

// hostTours returns a ring for each NIC. Each passes through a host once, and leaves it by another NIC than the others.
func (s *Site) hostTours(places []int32) (tours []*tour) {
	hosts := s.byHost(places)
	rings := int(s.fewestNICs(places))
	for ring := range rings {
		members := make([]int32, 0, len(places))
		for _, host := range hosts {
			turn := ring * len(host) / rings
			members = append(members, host[turn:]...)
			members = append(members, host[:turn]...)
		}
		tours = append(tours, newTour(members))
	}
	return tours
}
