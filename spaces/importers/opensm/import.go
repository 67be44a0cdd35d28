// Package opensm turns the QoS options of an OpenSM options file into the equal qos section.
package opensm

import (
	"cmp"
	"fmt"
	"io"
	"math/bits"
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
	// Section is YAML, to be added to a study.
	Section  string
	Warnings []string
}

type importer struct {
	options  map[string]option
	sawQoS   bool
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
func Import(r io.Reader, source string) (Imported, error) {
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

func (m *importer) port(kind string) (p port, err error) {
	most := m.get(kind, "max_vls")
	limit := m.get(kind, "high_limit")
	mapping := m.get(kind, "sl2vl")
	vls, err := most.number(most.value, "number of VLs", 1, dataVLs)
	if err != nil {
		return p, err
	}
	if p.highLimit, err = limit.number(limit.value, "limit", 0, 255); err != nil {
		return p, err
	}
	if p.high, err = m.table(m.get(kind, "vlarb_high"), vls); err != nil {
		return p, err
	}
	if p.low, err = m.table(m.get(kind, "vlarb_low"), vls); err != nil {
		return p, err
	}
	items := mapping.items()
	if len(items) > levels || len(items) == 0 {
		return p, mapping.place.Errorf("%s lists %d VLs, and there are %d service levels",
			mapping.key, len(items), levels)
	}
	if len(items) < levels {
		m.warnf("%s lists %d of the %d service levels; the others are left out", mapping.key, len(items), levels)
	}
	for _, item := range items {
		vl, err := mapping.number(item, "VL", 0, dataVLs)
		if err != nil {
			return p, err
		}
		p.sl2vl = append(p.sl2vl, m.fold(mapping, vl, vls))
	}
	return p, nil
}

// fold masks a VL that a port lacks, as OpenSM does.
func (m *importer) fold(o option, vl, vls int) int {
	if vl < vls || vl == dataVLs {
		return vl
	}
	m.warnf("%s names VLs beyond the %d of max_vls; they are masked onto lower ones, "+
		"as OpenSM does on a port that lacks them", o.key, vls)
	return vl & (1<<(bits.Len(uint(vls))-1) - 1)
}

func (m *importer) table(o option, vls int) (entries []entry, _ error) {
	items := o.items()
	if len(items) > tableEntries {
		m.warnf("%s has %d entries; as in OpenSM, only the first %d count", o.key, len(items), tableEntries)
	}
	for _, item := range items[:min(len(items), tableEntries)] {
		lane, weight, found := strings.Cut(item, ":")
		if !found {
			return nil, o.place.Errorf("%s: an entry is VL:weight, and %s is not", o.key, input.Quote(item))
		}
		vl, err := o.number(lane, "VL", 0, dataVLs-1)
		credits, weightErr := o.number(weight, "weight", 0, 255)
		if err = cmp.Or(err, weightErr); err != nil {
			return nil, err
		}
		if credits > 0 {
			entries = append(entries, entry{vl: m.fold(o, vl, vls), weight: credits})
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
	if m.options["qos"].value != "true" {
		m.warnf("qos is not TRUE, so OpenSM applies these tables only if it is started with --qos")
	}
	if strings.Contains(m.options["routing_engine"].value, "torus-2qos") {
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
