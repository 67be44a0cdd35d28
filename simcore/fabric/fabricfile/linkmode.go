package fabricfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/simcore/unit"
)

// LinkMode is the width and the speed of an InfiniBand link.
type LinkMode struct {
	Lanes int
	// Speed is a name such as NDR.
	Speed string
}

// laneSpeed is one generation of InfiniBand.
type laneSpeed struct {
	name string
	// signal is the Gb/s on the wire, and data is what the encoding leaves of it.
	signal float64
	data   unit.Rate
}

var (
	laneSpeeds = []laneSpeed{
		{name: "SDR", signal: 2.5, data: 2e9},
		{name: "DDR", signal: 5, data: 4e9},
		{name: "QDR", signal: 10, data: 8e9},
		{name: "FDR10", signal: 10.3125, data: 10e9},
		{name: "FDR", signal: 14.0625, data: 13.64e9},
		{name: "EDR", signal: 25.78125, data: 25e9},
		{name: "HDR", signal: 53.125, data: 50e9},
		{name: "NDR", signal: 106.25, data: 100e9},
		{name: "XDR", signal: 212.5, data: 200e9},
	}
	linkWidths = []int{1, 2, 4, 8, 12}
)

// LinkModes returns every width at every speed, from the oldest speed to the newest.
func LinkModes() (modes []LinkMode) {
	for _, speed := range laneSpeeds {
		for _, lanes := range linkWidths {
			modes = append(modes, LinkMode{Lanes: lanes, Speed: speed.name})
		}
	}
	return modes
}

// String writes the mode as ibnetdiscover does: "4xNDR".
func (m LinkMode) String() string { return fmt.Sprint(m.Lanes, "x", m.Speed) }

// Rate returns the rate of data, which is 0 if the width or the speed is unknown.
func (m LinkMode) Rate() unit.Rate {
	i := slices.IndexFunc(laneSpeeds, func(s laneSpeed) bool { return strings.EqualFold(s.name, m.Speed) })
	if i < 0 || !slices.Contains(linkWidths, m.Lanes) {
		return 0
	}
	return unit.Rate(m.Lanes) * laneSpeeds[i].data
}

// widthRate returns the rate of a width and a speed such as "4x" and "NDR"; 0 if either is unknown.
func widthRate(width, speed string) unit.Rate {
	lanes, _ := strconv.Atoi(strings.TrimRight(width, "xX"))
	return LinkMode{Lanes: lanes, Speed: speed}.Rate()
}
