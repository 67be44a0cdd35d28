package network

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/model"
)

// survivors is what the faults leave of a fabric.
type survivors struct {
	fabric *fabric.Fabric
	// severed says that some link has lost all its cables.
	severed bool
	notes   []string
}

// applyFaults fails the cables that the faults name, and then those that they draw. The faults may be nil.
func applyFaults(f *fabric.Fabric, faults *model.Faults) (survivors, error) {
	s := survivors{fabric: f}
	if faults == nil {
		return s, nil
	}
	left := make([]int32, f.Links()) // by the lower of a link's two directions
	for link := range left {
		left[link] = f.Link(int32(link)).Parallel
	}
	for _, named := range faults.Links {
		if err := failNamed(f, named, left); err != nil {
			return s, err
		}
	}
	if faults.Fraction > 0 {
		s.notes = failAtRandom(f, faults, left)
	}
	s.fabric = f.WithCables(func(link int32) fabric.Cable {
		cable := f.Link(link).Cable
		cable.Parallel = left[link]
		s.severed = s.severed || left[link] == 0
		return cable
	})
	return s, nil
}

func failNamed(f *fabric.Fabric, named model.FailedLink, left []int32) error {
	lacks := func(format string, args ...any) error {
		return model.Refusef(model.NoSuchLink, 1, "faults.links names %s, and %s", named, fmt.Sprintf(format, args...))
	}
	from, to := named.Ends()
	if named.ToHost() {
		if int(to) >= f.Endpoints() || f.Chip(f.Home(to)).Role != fabric.Adapter {
			return lacks("e%d is no host with several cables", to)
		}
		from, to = min(from, f.Home(to)), max(from, f.Home(to))
	}
	if int(to) >= f.Chips() {
		return lacks("the switches are s0 to s%d", f.Chips()-1)
	}
	var cables, failed int32
	for link := f.Out(from, 0); link < f.Out(from+1, 0); link++ {
		if l := f.Link(link); l.Kind != fabric.Unwired && l.To == to {
			lost := min(left[link], cmp.Or(named.Cables(), math.MaxInt32)-failed)
			left[link] -= lost
			cables += l.Parallel
			failed += lost
		}
	}
	switch {
	case cables == 0:
		return lacks("no link joins those two; simulate --links lists them all")
	case cables < named.Cables():
		return lacks("the cables between those two number %d", cables)
	}
	return nil
}

// failAtRandom takes the first cables of a shuffled list, so that a larger fraction only adds to the faults. What is
// inside a node or a box is no cable, and a host's own cable is not between switches.
func failAtRandom(f *fabric.Fabric, faults *model.Faults, left []int32) (notes []string) {
	isHost := func(chip int32) bool { return f.Chip(chip).Role == fabric.Adapter }
	var cables []int32
	var count int
	for link := range int32(f.Ports()) {
		l := f.Link(link)
		if l.Kind == fabric.Network && link < l.Reverse && !isHost(l.From) && !isHost(l.To) {
			count += int(l.Parallel)
			cables = append(cables, slices.Repeat([]int32{link}, int(left[link]))...)
		}
	}
	failing := min(len(cables), int(math.Round(faults.Fraction*float64(count))))
	if failing == 0 {
		return []string{fmt.Sprintf(
			"faults.fraction comes to less than half of one of the %d cables between switches, so it fails none", count)}
	}
	stream := random.New(uint64(*faults.Seed), 0)
	for i := range failing {
		drawn := i + int(random.Below(stream.Uint64(), int32(len(cables)-i)))
		cables[i], cables[drawn] = cables[drawn], cables[i]
		left[cables[i]]--
	}
	return nil
}
