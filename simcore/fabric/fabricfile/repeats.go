package fabricfile

import (
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// socketName is a port as a list of cables names it.
type socketName struct {
	node int32
	port string
}

// patchPanel finds the cables that a file lists from both ends, by their ports.
type patchPanel struct {
	cables map[[2]socketName]cable
	// repeated counts the cables that were listed again.
	repeated tally
}

// plug adds a cable, unless one between the same two ports has been added from its other end.
func (d *draft) plug(c cable, line int) error {
	if c.ports[0] == "" || c.ports[1] == "" {
		return d.connectAll(c, line)
	}
	a := socketName{node: c.A, port: c.ports[0]}
	b := socketName{node: c.B, port: c.ports[1]}
	earlier, listed := d.panel.cables[[2]socketName{b, a}]
	if !listed {
		if d.panel.cables == nil {
			d.panel.cables = map[[2]socketName]cable{}
		}
		d.panel.cables[[2]socketName{a, b}] = c
		return d.connectAll(c, line)
	}
	if earlier.Rate != c.Rate || earlier.Latency != c.Latency || earlier.count != c.count {
		return d.errorf(line, "the cable between these ports of %s and %s is listed from its other end with other "+
			"values, and a cable is the same both ways", input.Quote(d.nodes[c.A].Name), input.Quote(d.nodes[c.B].Name))
	}
	d.panel.repeated.add(line)
	return nil
}

// mergeRepeats ends a list of cables that were added by plug. Their ports tell which are listed twice, if they have
// any.
func (d *draft) mergeRepeats() error {
	d.noteRateless()
	if d.panel.cables == nil {
		return d.mergeDirections()
	}
	d.panel.cables = nil
	d.noteTally(d.panel.repeated, "a cable that is listed from both of its ports is one cable; such cables")
	return nil
}

// noteRateless notes the cables without a rate, in a file that gives one for others.
func (d *draft) noteRateless() {
	rateless := 0
	for _, l := range d.links {
		if l.Rate == 0 {
			rateless++
		}
	}
	if rateless > 0 && rateless < len(d.links) {
		d.notef("%d of the file's %d links have no rate, and take link.rate", rateless, len(d.links))
	}
}

// checkSpellings refuses two names that differ only in letter case, in a format that does not declare its nodes.
func (d *draft) checkSpellings() error {
	first := map[string]Node{} // of the names with a capital
	for _, n := range d.nodes {
		lower := strings.ToLower(n.Name)
		if lower == n.Name {
			continue
		}
		other, clashes := first[lower]
		if node, known := d.index[lower]; known {
			other = d.nodes[node]
			clashes = true
		}
		if clashes {
			return d.errorf(n.line, "%s differs only in letter case from %s on line %d; spell them alike if they are "+
				"one node, or rename one", input.Quote(n.Name), input.Quote(other.Name), other.line)
		}
		first[lower] = n
	}
	return nil
}

// mergeDirections takes a list in which every link also stands the other way round for a list of both directions of
// each cable.
func (d *draft) mergeDirections() error {
	backward := 0
	for _, l := range d.links {
		if l.A > l.B {
			backward++
		}
	}
	if backward == 0 || 2*backward != len(d.links) {
		return nil
	}
	there := make([]Link, 0, backward)
	back := make([]Link, 0, backward)
	for _, l := range d.links {
		if l.A < l.B {
			there = append(there, l)
		} else {
			l.A, l.B = l.B, l.A
			back = append(back, l)
		}
	}
	slices.SortFunc(there, compareLinks)
	slices.SortFunc(back, compareLinks)
	if !slices.EqualFunc(there, back, func(a, b Link) bool { return a.A == b.A && a.B == b.B }) {
		return nil
	}
	for i, l := range there {
		if other := back[i]; l != other {
			return d.errorf(0, "every link is listed in both directions, but those between %s and %s differ, "+
				"and a cable is the same both ways",
				input.Quote(d.nodes[l.A].Name), input.Quote(d.nodes[l.B].Name))
		}
	}
	d.links = there
	d.guessf("every link is listed in both directions, and the two are read as one cable")
	return nil
}
