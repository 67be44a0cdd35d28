package twin

// Classes gives each packet that crosses the internal link into one card a class of virtual channel, so that
// dimension-order routing cannot deadlock.
type Classes struct {
	// Of is indexed by the dimension in which the packet leaves the card, n for delivery, and by its class
	// on that next link.
	Of [][2]uint8
	// Count is the number of classes.
	Count int
}

// Runs returns the classes for any wiring, whatever the other nodes use. A dimension that is split between
// the cards has a class for each of its own two. Consecutive dimensions that lie whole on the card share one,
// and delivery counts as a whole dimension after the last.
func Runs(m Mask, n, card int) Classes {
	c := Classes{Of: make([][2]uint8, n+1)}
	inRun := false
	for d := range n + 1 {
		split := d < n && m.Card(2*d) != m.Card(2*d+1)
		whole := d == n || !split && m.Card(2*d) == card
		switch {
		case split:
			c.Of[d] = [2]uint8{uint8(c.Count), uint8(c.Count + 1)}
			c.Count += 2
		case whole:
			if !inRun {
				c.Count++
			}
			c.Of[d] = [2]uint8{uint8(c.Count - 1), uint8(c.Count - 1)}
		}
		inRun = whole
	}
	return c
}

// Two returns two classes that suffice when every node has the canonical wiring: one for the lower half of the
// dimensions, and one for the upper half and delivery. A split middle dimension uses both.
func Two(n int) Classes {
	c := Classes{Of: make([][2]uint8, n+1), Count: 2}
	for d := n / 2; d <= n; d++ {
		c.Of[d] = [2]uint8{1, 1}
	}
	if n%2 == 1 {
		c.Of[n/2] = [2]uint8{0, 1}
	}
	return c
}

// IsCanonical reports whether m is the canonical wiring, on either card.
func (m Mask) IsCanonical(n int) bool { return m == Canonical(n) || m.Mirror(n) == Canonical(n) }

// VCsNeeded returns the virtual channels that dimension-order routing needs if the nodes have these distinct wirings.
func VCsNeeded(masks []Mask, n int) int {
	vcs := 2
	if len(masks) == 1 && masks[0].IsCanonical(n) {
		return vcs
	}
	for _, m := range masks {
		vcs = max(vcs, Runs(m, n, 0).Count, Runs(m, n, 1).Count)
	}
	return vcs
}
