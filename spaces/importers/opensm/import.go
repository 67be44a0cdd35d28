// Package opensm turns the QoS options of an OpenSM options file into the qos section that equals what OpenSM
// writes to the ports.
package opensm

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/output"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 1 << 20

// Imported is a qos section and the ways in which it differs from the file.
type Imported struct {
	// Section is YAML, to be added to a study. It is only a comment if the file turns QoS off.
	Section  string
	Warnings []string
}

type importer struct {
	options map[string]option
	sawQoS  bool
	// entries is how many entries of a table reach a port.
	entries int
	// vls is how many VLs a port runs, and vlsSetBy names what limits them.
	vls      int
	vlsSetBy string
	warnings []string
}

func (m *importer) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(m.warnings, warning) {
		m.warnings = append(m.warnings, warning)
	}
}

type entry struct{ vl, weight int }

// port is the configuration of one kind of port.
type port struct {
	high, low []entry
	highLimit int
	sl2vl     []int
}

// Import reads an options file. The source names it in messages. An error is bad input.
func Import(r io.Reader, source string, o Options) (Imported, error) {
	text, err := input.Read(r, source, MaxBytes)
	if err != nil {
		return Imported{}, err
	}
	m := &importer{options: map[string]option{}}
	file := input.Place{Source: source}
	if err := m.parse(text, source); err != nil {
		return Imported{}, err
	}
	if !m.sawQoS {
		return Imported{}, file.Errorf("it has no qos option; give OpenSM's options file, usually opensm.conf")
	}
	if err := m.limit(o); err != nil {
		return Imported{}, err
	}
	switch qos, isSet := m.options["qos"]; {
	case o.QoS || qos.value == "TRUE":
	case isSet:
		m.warnf("%s: qos is %s and OpenSM takes only TRUE, so this file turns nothing on and there is no qos section. "+
			"Write qos TRUE, or give --qos if OpenSM is started with it", qos.place, input.Quote(qos.value))
		return Imported{Section: "# OpenSM's options turn no QoS on.\n", Warnings: m.warnings}, nil
	default:
		m.warnf("qos is not TRUE, so this file turns nothing on by itself: " +
			"OpenSM applies these tables only if it is started with --qos")
	}
	switches, err := m.port("swe")
	nics, nicErr := m.port("ca")
	if err = cmp.Or(err, nicErr); err != nil {
		return Imported{}, err
	}
	classes := max(switches.lanes(), nics.lanes())
	if min(switches.lanes(), nics.lanes()) == 0 {
		return Imported{}, file.Errorf("no VL has a weight in vlarb_high or vlarb_low, so nothing could be sent")
	}
	m.warnOfTheRest(switches, nics, classes)
	written, err := output.YAML(newSection(switches, nics, classes), nil)
	return Imported{Section: written, Warnings: m.warnings}, err
}

// limit works out what a port holds.
func (m *importer) limit(o Options) error {
	entries, err := WrittenEntries(o.VLArbCap)
	vls, vlsErr := o.lanes()
	if err = cmp.Or(err, vlsErr); err != nil {
		return err
	}
	m.entries = entries
	m.vls = vls
	m.vlsSetBy = "--vl-cap"
	most, isSet := m.options["max_op_vls"]
	if !isSet {
		return nil
	}
	code, err := most.number(most.value, "limit", 1, 255)
	if err == nil && code < MaxOpVLs(vls) {
		m.vls = laneCounts[code-1]
		m.vlsSetBy = fmt.Sprint("max_op_vls ", code)
	}
	return err
}

func (m *importer) port(kind string) (p port, err error) {
	limit := m.get(kind, "high_limit")
	if p.highLimit, err = limit.number(limit.value, "limit", 0, 255); err != nil {
		return p, err
	}
	if p.high, err = m.table(m.get(kind, "vlarb_high")); err != nil {
		return p, err
	}
	if p.low, err = m.table(m.get(kind, "vlarb_low")); err != nil {
		return p, err
	}
	most := m.get(kind, "max_vls")
	if vls, err := strconv.Atoi(most.value); err == nil && vls < p.lanes() {
		m.warnf("%s is %d, but OpenSM never applies it, so %d VLs are used; max_op_vls limits them",
			most.key, vls, p.lanes())
	}
	p.sl2vl, err = m.mapping(m.get(kind, "sl2vl"))
	return p, err
}

// mapping returns the VL of each service level.
func (m *importer) mapping(o option) ([]int, error) {
	items, err := o.items()
	switch {
	case err != nil:
		return nil, err
	case len(items) < levels:
		m.warnf("%s lists %d of the %d service levels; OpenSM maps the others to VL 0", o.key, len(items), levels)
	case len(items) > levels:
		m.warnf("%s lists %d VLs; OpenSM drops those beyond the %d service levels", o.key, len(items), levels)
	}
	sl2vl := make([]int, levels)
	for sl, item := range items[:min(len(items), levels)] {
		vl, err := o.number(item, "VL", 0, dataVLs)
		if err != nil {
			return nil, err
		}
		sl2vl[sl] = m.fold(o, vl)
	}
	return sl2vl, nil
}

// fold masks a VL that a port does not run, as OpenSM does.
func (m *importer) fold(o option, vl int) int {
	if vl < m.vls || vl == dataVLs {
		return vl
	}
	if !o.isDefault() {
		m.warnf("%s names VLs beyond the %d that a port runs (%s); OpenSM masks them onto lower ones",
			o.key, m.vls, m.vlsSetBy)
	}
	return vl % m.vls
}

// table returns the entries that reach a port and have a weight.
func (m *importer) table(o option) (entries []entry, _ error) {
	items, err := o.items()
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		lane, weight, found := strings.Cut(item, ":")
		if !found {
			return nil, o.place.Errorf("%s: an entry is VL:weight, and %s is not", o.key, input.Quote(item))
		}
		vl, err := o.number(lane, "VL", 0, dataVLs-1)
		credits, weightErr := o.number(weight, "weight", 0, 255)
		switch err = cmp.Or(err, weightErr); {
		case err != nil:
			return nil, err
		case credits == 0:
		case i < m.entries:
			entries = append(entries, entry{vl: m.fold(o, vl), weight: credits})
		case !o.isDefault():
			m.warnf("%s has %d entries, and OpenSM writes only the first %d to a port (--vlarb-cap)",
				o.key, len(items), m.entries)
		}
	}
	return entries, nil
}

// lanes returns the number of VLs up to the last that has a weight.
func (p port) lanes() (count int) {
	for _, e := range slices.Concat(p.high, p.low) {
		count = max(count, e.vl+1)
	}
	return count
}

func (m *importer) warnOfTheRest(switches, nics port, classes int) {
	const usualVCs = 8
	if strings.Contains(strings.ToLower(m.options["routing_engine"].value), "torus-2qos") {
		m.warnf("the routing engine torus-2QoS ignores qos_sl2vl and assigns VLs itself")
	}
	if !slices.Equal(switches.sl2vl, nics.sl2vl) {
		m.warnf("adapters and switches map service levels differently; the switches' mapping is used throughout")
	}
	entries := slices.Concat(switches.high, switches.low)
	var unserved []string
	for sl, vl := range switches.sl2vl {
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.vl == vl }) {
			unserved = append(unserved, strconv.Itoa(sl))
		}
	}
	if unserved != nil {
		m.warnf("these service levels are discarded, or their VL has no weight: %s", strings.Join(unserved, ", "))
	}
	if classes > usualVCs {
		m.warnf("%d classes need a switch.vcs of at least %d, times what the routing needs", classes, classes)
	}
}
