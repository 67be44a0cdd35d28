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

// Dependencies is the channel dependency graph of Dally and Seitz (1987). A channel is one class on one link, and it
// depends on another if a packet in it may wait for that one. A routing whose graph has no cycle cannot deadlock.
// Adaptive hops are left out: under virtual cut-through it is enough that the escapes have no cycle among themselves.
//
// A channel can wait only for those that leave the chip to which it leads, so its dependencies are a small set of bits.
type Dependencies struct {
	fabric       *fabric.Fabric
	firstChannel []int32  // by link, with one more at the end
	firstBit     []int32  // by link: the place of its first channel among those of its chip
	words        int      // in one set of bits
	waitsFor     []uint64 // a set for each channel
	leavesBy     []uint64 // scratch space: a set for each visit of a walk
}

func newDependencies(f *fabric.Fabric, router route.Router) *Dependencies {
	d := &Dependencies{fabric: f, firstChannel: make([]int32, f.Ports()+1), firstBit: make([]int32, f.Ports())}
	var channels, mostOfAChip int32
	for chip := range int32(f.Chips()) {
		var ofChip int32
		for port := range int32(f.Chip(chip).Ports) {
			link := f.Out(chip, port)
			d.firstChannel[link] = channels + ofChip
			d.firstBit[link] = ofChip
			ofChip += int32(router.Classes(chip, port))
		}
		channels += ofChip
		mostOfAChip = max(mostOfAChip, ofChip)
	}
	d.firstChannel[f.Ports()] = channels
	d.words = max(1, int(mostOfAChip+63)/64)
	d.waitsFor = make([]uint64, int(channels)*d.words)
	return d
}

// record adds the dependencies of a walk: the channel of each edge waits for all by which packets leave the visit to
// which it leads. It fails if a hop has a class that the router does not declare.
func (d *Dependencies) record(w *walker) error {
	words := d.words
	leavesBy := slices.Grow(d.leavesBy[:0], len(w.visits)*words)[:len(w.visits)*words]
	clear(leavesBy)
	d.leavesBy = leavesBy
	for i := range w.edges {
		e := &w.edges[i]
		if d.firstChannel[e.link]+int32(e.class) >= d.firstChannel[e.link+1] {
			chip := w.visits[e.from].chip
			return fmt.Errorf("switch %d routes on class %d, beyond those that the router declares", chip, e.class)
		}
		if !e.adaptive {
			bit := d.firstBit[e.link] + int32(e.class)
			leavesBy[int(e.from)*words+int(bit>>6)] |= 1 << (bit & 63)
		}
	}
	for i := range w.edges {
		e := &w.edges[i]
		if e.adaptive {
			continue
		}
		channel := int(d.firstChannel[e.link]) + int(e.class)
		for word := range words {
			d.waitsFor[channel*words+word] |= leavesBy[int(e.to)*words+word]
		}
	}
	return nil
}

// Cycle returns virtual channels that can wait for each other in a circle, or nil if there are none. The function vc
// gives the lowest virtual channel of a class. Neighbouring classes that it maps to the same one count as one channel.
func (d *Dependencies) Cycle(vc func(link int32, class int) int) []routing.Channel {
	links := int32(d.fabric.Ports())
	channels := d.firstChannel[links]
	mergedInto := make([]int32, channels) // the lowest channel on the same virtual channel
	bitZero := make([]int32, channels)    // the channel that bit 0 of its set stands for
	for link := range links {
		for c := d.firstChannel[link]; c < d.firstChannel[link+1]; c++ {
			bitZero[c] = d.firstChannel[d.fabric.Out(d.fabric.Link(link).To, 0)]
			mergedInto[c] = c
			if class := int(c - d.firstChannel[link]); class > 0 && vc(link, class) == vc(link, class-1) {
				mergedInto[c] = mergedInto[c-1]
			}
		}
	}
	cycle := routing.FindCycle(int(channels), func(from int32, to []int32) []int32 {
		for c := from; c < channels && mergedInto[c] == from; c++ {
			for i, word := range d.waitsFor[int(c)*d.words:][:d.words] {
				for ; word != 0; word &= word - 1 {
					bit := int32(64*i + bits.TrailingZeros64(word))
					to = append(to, mergedInto[bitZero[c]+bit])
				}
			}
		}
		return to
	})
	var found []routing.Channel
	for _, c := range cycle {
		link := d.linkOf(c)
		found = append(found, routing.Channel{Link: link, VC: vc(link, int(c-d.firstChannel[link]))})
	}
	return found
}

func (d *Dependencies) linkOf(channel int32) int32 {
	next := sort.Search(len(d.firstChannel), func(link int) bool { return d.firstChannel[link] > channel })
	return int32(next - 1)
}
