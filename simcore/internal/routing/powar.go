package routing

import "github.com/netdse/netdse/simcore/fabric"

// Groups returns the sets of links whose cables POWAR uses sparingly: in a tree the up ports of each switch, and
// elsewhere each trunk. Any cable of a set serves a packet as well as another, so no route is lost.
func (p *Plan) Groups() (groups [][]int32) {
	f := p.Fabric
	height := Heights(f)
	for chip := range int32(f.Chips()) {
		var up []int32
		for link := f.Out(chip, 0); link < f.Out(chip+1, 0); link++ {
			switch l := f.Link(link); {
			case l.Kind == fabric.Unwired:
			case !p.Tree && l.Parallel > 1:
				groups = append(groups, []int32{link})
			case p.Tree && height[l.To] > height[chip]:
				up = append(up, link)
			}
		}
		if up != nil {
			groups = append(groups, up)
		}
	}
	return groups
}

// Heights returns each chip's distance in links from the nearest endpoint, so 1 for a chip that has one. It is 0 for a
// chip that no endpoint reaches.
func Heights(f *fabric.Fabric) []int32 {
	height := make([]int32, f.Chips())
	var reached []int32
	for chip := range int32(f.Chips()) {
		if f.Chip(chip).Endpoints > 0 {
			height[chip] = 1
			reached = append(reached, chip)
		}
	}
	for i := 0; i < len(reached); i++ {
		for link := f.Out(reached[i], 0); link < f.Out(reached[i]+1, 0); link++ {
			if l := f.Link(link); l.Kind != fabric.Unwired && height[l.To] == 0 {
				height[l.To] = height[reached[i]] + 1
				reached = append(reached, l.To)
			}
		}
	}
	return height
}
