package opensm

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/internal/input"
)

// UsualCap is both the number of data VLs and the number of entries in a table that most ports have.
const UsualCap = 8

// laneCounts holds the only numbers of data VLs that a port runs. The option max_op_vls counts along it from 1.
var laneCounts = []int{1, 2, 4, 8, dataVLs}

// MaxOpVLs returns the least value of the option max_op_vls that leaves a port so many VLs, or else all that there are.
func MaxOpVLs(vls int) int {
	i, _ := slices.BinarySearch(laneCounts, min(vls, dataVLs))
	return i + 1
}

// WrittenEntries returns how many entries of an arbitration table OpenSM writes to a port whose VLArbLowCap and
// VLArbHighCap are vlarbCap; 0 stands for UsualCap. An error is bad input.
func WrittenEntries(vlarbCap int) (int, error) {
	const block = 32
	switch {
	case vlarbCap < 0 || vlarbCap > tableEntries:
		return 0, input.Errorf("--vlarb-cap is %d, and a port's table has 1 to %d entries", vlarbCap, tableEntries)
	case vlarbCap == tableEntries:
		return block, nil // OpenSM takes the second block's length modulo 32, which leaves that block empty
	}
	return cmp.Or(vlarbCap, UsualCap), nil
}

// Options says what the options file does not: what the ports can hold, and how OpenSM is started.
type Options struct {
	// VLCap is the number of data VLs that a port has; UsualCap by default.
	VLCap int
	// VLArbCap is the number of entries in each of a port's arbitration tables; UsualCap by default.
	VLArbCap int
	// QoS says that OpenSM is started with --qos, which turns QoS on whatever the file says.
	QoS bool
}

func (o Options) lanes() (int, error) {
	vls := cmp.Or(o.VLCap, UsualCap)
	if !slices.Contains(laneCounts, vls) {
		return 0, input.Errorf("--vl-cap is %d, and a port has 1, 2, 4, 8 or 15 data VLs", vls)
	}
	return vls, nil
}
