package fabric

import "slices"

// A door is a further way from an endpoint into a chip that is part of it. Doors are numbered after the endpoints, and
// Home, Injection and Ejection take them too.

// WithDoors returns the same fabric with a door for each of the given endpoints, which may repeat.
func (f *Fabric) WithDoors(owners []int32) *Fabric {
	opened := *f
	opened.home = slices.Clone(f.home)
	opened.links = slices.Clone(f.links)
	opened.owners = owners
	for _, owner := range owners {
		door := int32(len(opened.home))
		in := f.links[f.Injection(owner)]
		out := f.links[f.Ejection(owner)]
		in.From, in.Reverse = door, f.Ejection(door)
		out.To, out.Reverse = door, f.Injection(door)
		opened.home, opened.links = append(opened.home, f.home[owner]), append(opened.links, in, out)
	}
	return &opened
}

// Sources returns the number of endpoints and doors.
func (f *Fabric) Sources() int { return len(f.home) }

// Owner returns the endpoint of a door, or the endpoint itself.
func (f *Fabric) Owner(source int32) int32 {
	if door := int(source) - f.Endpoints(); door >= 0 {
		return f.owners[door]
	}
	return source
}
