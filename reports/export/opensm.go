package export

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// InfiniBand's limits. OpenSM does not enforce them: it wraps, masks or drops what is beyond.
const (
	dataVLs       = 15
	serviceLevels = 16
	tableEntries  = 64
	heaviest      = 255
	noHighLimit   = 255
	creditBytes   = 64
)

var openSMFeatures = features{
	architectures: irrelevant,
	routings:      anyValue, // the writer warns of any that needs several VCs
	schedulers:    support{known: []string{model.RoundRobin, model.Priority, model.SBT, model.DTable, model.VLArb}},
	policies:      irrelevant,
}

// arbitration is the pair of tables of one kind of port.
type arbitration struct {
	high, low table
	highLimit int
}

// writeOpenSM writes OpenSM's QoS options. The classes are VLs, in their order.
func writeOpenSM(f *file, d *design, m *simcore.Machine) error {
	const usualVLs = 8
	q := m.Network.QoS
	if q == nil {
		return f.refusef("the design has no qos section")
	}
	classes := len(q.Classes)
	if classes > dataVLs {
		return f.refusef("the design has %d classes, and InfiniBand has %d data VLs", classes, dataVLs)
	}
	ports, err := arbitrationOf(f, m, packetCredits(d, q))
	if err != nil {
		return err
	}
	sl2vl, err := mapLevels(f, q, ports)
	if err != nil {
		return err
	}
	f.heading("#", d)
	for vl, c := range q.Classes {
		f.linef("# VL %d is the class %s, with an MTU of %s.", vl, input.Quote(c.Name), c.MTU)
	}
	sizes := []int{1, 2, 4, usualVLs, dataVLs} // the only numbers of VLs that a port runs
	enough, _ := slices.BinarySearch(sizes, classes)
	f.linef("qos TRUE\nqos_max_vls %d", sizes[enough])
	ports.write(f, "qos_")
	f.linef("qos_sl2vl %s", strings.Trim(braced(sl2vl), "{}"))
	if q.NIC != nil {
		nics, err := copied(f, q, *q.NIC, "qos.nic")
		if err != nil {
			return err
		}
		nics.write(f, "qos_ca_")
	}
	f.warnf("the options hold neither the classes' MTUs nor which traffic takes which service level: " +
		"set those in the applications, or in a QoS policy file")
	if classes > usualVLs {
		f.warnf("the design needs %d VLs; on a port with fewer, OpenSM folds the classes together", classes)
	}
	if needed := m.Structure().VCsNeeded; needed > classes {
		f.warnf("the routing needs %d VCs for each class to be free of deadlock, "+
			"and these options give a class one VL. "+
			"A routing engine that assigns VLs itself, such as torus-2QoS, ignores qos_sl2vl", needed/classes)
	}
	return nil
}

func (a arbitration) write(f *file, prefix string) {
	f.linef("%[1]shigh_limit %[2]d\n%[1]svlarb_high %[3]s\n%[1]svlarb_low %[4]s", prefix, a.highLimit, a.high, a.low)
}

// arbitrationOf returns the tables that act as the design's scheduler does, if each class sends packets of so many
// credits.
func arbitrationOf(f *file, m *simcore.Machine, packet []int) (a arbitration, err error) {
	q := m.Network.QoS
	switch {
	case q.Scheduler == model.RoundRobin:
		for vl := range q.Classes {
			a.low = append(a.low, turn{vl: vl, weight: 1}) // the least weight sends one packet, whatever its size
		}
	case q.Scheduler == model.Priority && len(q.Classes) > 2:
		err = f.refusef("InfiniBand has two levels of priority, and the design has %d", len(q.Classes))
	case q.Scheduler == model.Priority:
		a.high = table{{vl: 0, weight: heaviest}}
		a.highLimit = noHighLimit
		if len(q.Classes) > 1 {
			a.low = table{{vl: 1, weight: heaviest}}
		}
	case len(q.High)+len(q.Low) > 0:
		a, err = copied(f, q, q.Arbitration, "qos")
	default:
		a.low = weighted(f, m, packet)
		if a.low == nil {
			err = f.refusef("no class has a weight, so nothing could be sent")
		}
	}
	return a, err
}

// copied takes tables that are InfiniBand's already, unless they exceed its limits.
func copied(f *file, q *model.QoS, given model.Arbitration, path string) (arbitration, error) {
	a := arbitration{high: tableOf(q, given.High), low: tableOf(q, given.Low), highLimit: given.HighLimit}
	check := func(name string, t table) error {
		if t.fits() {
			return nil
		}
		return f.refusef("%s.%s has %d entries and weights up to %d, "+
			"and InfiniBand allows %d entries and weights up to %d",
			path, name, len(t), t.heaviest(), tableEntries, heaviest)
	}
	if len(a.high)+len(a.low) == 0 {
		return a, f.refusef("no class has a weight in the tables of %s, so nothing could be sent", path)
	}
	return a, cmp.Or(check("high", a.high), check("low", a.low))
}

// packetCredits returns the largest packet that each class sends; its MTU if it has no job.
func packetCredits(d *design, q *model.QoS) []int {
	largest := make([]unit.Bytes, len(q.Classes))
	for _, scenario := range d.Jobs() {
		for _, job := range scenario.Workload.All() {
			if class, err := q.Find(job.Class); err == nil {
				largest[class] = max(largest[class], min(job.Packet.Largest(), q.Classes[class].MTU))
			}
		}
	}
	credits := make([]int, len(largest))
	for class, size := range largest {
		credits[class] = ceilDiv(int(cmp.Or(size, q.Classes[class].MTU)), creditBytes)
	}
	return credits
}

// mapLevels gives a class that lists no service level its own number, or else the first that is free.
func mapLevels(f *file, q *model.QoS, ports arbitration) ([]int, error) {
	const free = -1
	sl2vl := slices.Repeat([]int{free}, serviceLevels)
	for vl, c := range q.Classes {
		for _, sl := range c.SLs {
			if sl >= serviceLevels {
				return nil, f.refusef("the class %s has the service level %d, and InfiniBand's end at %d",
					input.Quote(c.Name), sl, serviceLevels-1)
			}
			sl2vl[sl] = vl
		}
	}
	var last int
	var given, rest []string
	for vl, c := range q.Classes {
		if slices.ContainsFunc(slices.Concat(ports.high, ports.low), func(t turn) bool { return t.vl == vl }) {
			last = vl
		} else {
			f.warnf("the class %s has no weight, so it is never served", input.Quote(c.Name))
		}
		sl := vl
		if sl2vl[sl] != free {
			sl = slices.Index(sl2vl, free)
		}
		if len(c.SLs) == 0 && sl < 0 {
			f.warnf("no service level is left for the class %s, so no traffic reaches it", input.Quote(c.Name))
		} else if len(c.SLs) == 0 {
			sl2vl[sl] = vl
			given = append(given, fmt.Sprintf("SL %d for %s", sl, input.Quote(c.Name)))
		}
	}
	for sl, vl := range sl2vl {
		if vl == free { // VL 15 would discard their packets without a word
			sl2vl[sl] = last
			rest = append(rest, strconv.Itoa(sl))
		}
	}
	if given != nil {
		f.warnf("the classes without sls are given service levels: %s", strings.Join(given, ", "))
	}
	if rest != nil {
		f.warnf("the service levels of no class (%s) share the VL of %s",
			strings.Join(rest, ", "), input.Quote(q.Classes[last].Name))
	}
	return sl2vl, nil
}
