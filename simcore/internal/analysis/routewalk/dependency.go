package routewalk

import (
	"fmt"
	"math/bits"
	"slices"
	"sort"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// Dependencies is the channel dependency graph of Dally and Seitz. A channel is one class on one link, and it
// depends on another if a packet in it may wait for that one. Adaptive hops are left out: under virtual
// cut-through it is enough that the escapes have no cycle among themselves.
type Dependencies struct {
	fabric *fabric.Fabric
	first  []int32 // by link: its first channel
	// waits holds, for each channel, words bits for the channels that leave the chip to which it leads.
	waits    []uint64
	words    int
	firstBit []int32 // by link: the place of its first channel among those bits
}

func newDependencies(f *fabric.Fabric, router route.Router) *Dependencies {
	d := &Dependencies{fabric: f, first: make([]int32, f.Ports()+1), words: 1, firstBit: make([]int32, f.Ports())}
	for chip := range int32(f.Chips()) {
		for port := range int32(f.Chip(chip).Ports) {
			link := f.Out(chip, port)
			d.first[link+1] = d.first[link] + int32(router.Classes(chip, port))
			d.firstBit[link] = d.first[link] - d.first[f.Out(chip, 0)]
		}
		d.words = max(d.words, int(d.first[f.Out(chip+1, 0)]-d.first[f.Out(chip, 0)]+63)/64)
	}
	d.waits = make([]uint64, int(d.first[f.Ports()])*d.words)
	return d
}

// record adds the dependencies of the walker's routes. The scratch space is returned for the next call.
func (d *Dependencies) record(w *walker, wanted []uint64) []uint64 {
	words := d.words
	wanted = slices.Grow(wanted[:0], len(w.visits)*words)[:len(w.visits)*words]
	clear(wanted)
	for i := range w.edges {
		e := &w.edges[i]
		if d.first[e.link]+int32(e.class) >= d.first[e.link+1] {
			w.err = fmt.Errorf("switch %d routes on class %d, beyond those that the router declares", w.visits[e.from].chip, e.class)
			return wanted
		}
		if bit := d.firstBit[e.link] + int32(e.class); !e.adaptive {
			wanted[int(e.from)*words+int(bit>>6)] |= 1 << (bit & 63)
		}
	}
	for i := range w.edges {
		e := &w.edges[i]
		channel := int(d.first[e.link]) + int(e.class)
		for word := 0; word < words && !e.adaptive; word++ {
			d.waits[channel*words+word] |= wanted[int(e.to)*words+word]
		}
	}
	return wanted
}

// Cycle returns virtual channels that can wait for each other in a circle, or nil if there are none. The
// function vc gives the lowest virtual channel of a class; classes that it maps to the same one are merged.
func (d *Dependencies) Cycle(vc func(link int32, class int) int) []routing.Channel {
	channels := d.first[len(d.first)-1]
	linkOf := func(channel int32) int32 {
		return int32(sort.Search(len(d.first), func(i int) bool { return d.first[i] > channel }) - 1)
	}
	merged := make([]int32, channels)
	onward := make([]int32, channels)
	for link := range int32(len(d.first) - 1) {
		base := d.first[d.fabric.Out(d.fabric.Link(link).To, 0)]
		for c := d.first[link]; c < d.first[link+1]; c++ {
			merged[c], onward[c] = c, base
			if class := int(c - d.first[link]); class > 0 && vc(link, class) == vc(link, class-1) {
				merged[c] = merged[c-1]
			}
		}
	}
	cycle := routing.FindCycle(int(channels), func(from int32, to []int32) []int32 {
		for c := from; c < channels && merged[c] == from; c++ {
			for i, word := range d.waits[int(c)*d.words:][:d.words] {
				for ; word != 0; word &= word - 1 {
					to = append(to, merged[onward[c]+int32(64*i+bits.TrailingZeros64(word))])
				}
			}
		}
		return to
	})
	var found []routing.Channel
	for _, c := range cycle {
		link := linkOf(c)
		found = append(found, routing.Channel{Link: link, VC: vc(link, int(c-d.first[link]))})
	}
	return found
}
