package fabricfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// memo parses each spelling once: a file has many links and few rates.
type memo[T any] struct {
	parse func(string) (T, error)
	known map[string]T
}

func (m *memo[T]) of(text string) (T, error) {
	const mostKept = 1000
	value, ok := m.known[text]
	if ok {
		return value, nil
	}
	value, err := m.parse(text)
	if m.known == nil {
		m.known = map[string]T{}
	}
	if err == nil && len(m.known) < mostKept {
		m.known[text] = value
	}
	return value, err
}

func parseRate(text string) (rate unit.Rate, err error) {
	if err := rate.UnmarshalText([]byte(text)); err != nil {
		return 0, err
	}
	return rate, checkRate(rate)
}

func parseLatency(text string) (latency unit.Time, err error) {
	err = latency.UnmarshalText([]byte(text))
	return latency, err
}

// property is what a column of a list of edges, or a key of GraphML, says of a link.
type property uint8

const (
	unread property = iota
	sourceEnd
	targetEnd
	linkRate
	linkLatency
	linkTier
	linkCount
	sourcePort
	targetPort
	sourceKind
	targetKind
)

// isNumeric reports whether the property's values are numbers, with a unit or without.
func (p property) isNumeric() bool { return p == linkRate || p == linkLatency || p == linkCount }

// properties gives the meaning of each heading, folded. See also endProperty.
var properties = map[string]property{
	"source": sourceEnd, "src": sourceEnd, "from": sourceEnd, "local": sourceEnd, "u": sourceEnd, "a": sourceEnd,
	"node1": sourceEnd, "device1": sourceEnd, "end1": sourceEnd,

	"target": targetEnd, "dst": targetEnd, "dest": targetEnd, "destination": targetEnd, "to": targetEnd,
	"remote": targetEnd, "peer": targetEnd, "v": targetEnd, "b": targetEnd, "z": targetEnd,
	"node2": targetEnd, "device2": targetEnd, "end2": targetEnd,

	"rate": linkRate, "bandwidth": linkRate, "bw": linkRate, "speed": linkRate,
	"latency": linkLatency, "delay": linkLatency,
	"tier":  linkTier,
	"count": linkCount, "parallel": linkCount, "cables": linkCount, "links": linkCount,
	"quantity": linkCount, "qty": linkCount,
}

// endNouns gives, for the words that go with a side, what they name at the source and at the target.
var endNouns = map[string][2]property{
	"node": {sourceEnd, targetEnd}, "device": {sourceEnd, targetEnd}, "switch": {sourceEnd, targetEnd},
	"host": {sourceEnd, targetEnd}, "name": {sourceEnd, targetEnd}, "id": {sourceEnd, targetEnd},
	"end": {sourceEnd, targetEnd}, "side": {sourceEnd, targetEnd},
	"port": {sourcePort, targetPort}, "interface": {sourcePort, targetPort},
	"kind": {sourceKind, targetKind},
}

// endProperty returns the meaning of a folded heading that is a side and a noun, such as src-port or device-b.
func endProperty(name string) property {
	side, noun, _ := strings.Cut(name, "-")
	if _, isNoun := endNouns[side]; isNoun {
		side, noun = noun, side
	}
	switch properties[side] {
	case sourceEnd:
		return endNouns[noun][0]
	case targetEnd:
		return endNouns[noun][1]
	}
	return unread
}

// cable is a link as it is read, and how many there are of it.
type cable struct {
	Link
	count int
	// ports and kinds are those of A and of B, as far as the file names them.
	ports, kinds [2]string
}

func newCable() cable { return cable{Link: Link{Latency: Unstated}, count: 1} }

// attribute reads the values that stand under one name.
type attribute struct {
	name     string
	property property
	// unit is that of a bare number, from a name such as rate_gbps or "Delay (us)".
	unit   string
	values memo[cable]
	// ignored says that it is unread, and has had a value.
	ignored bool
}

var (
	nameWithUnit = input.Pattern(`^([A-Za-z]+)[\s_(\[-]+(?:in )?([^()\[\]]+)[)\]]?$`)
	// qualifier matches the words that add nothing to a heading, as in link_speed and "Number of cables".
	qualifier = input.Pattern(`^(?i:link|cable|num|number[\s_-]of)[\s_-]+`)
)

// zooSpeed is the key under which the Internet Topology Zoo gives a link's bits a second.
const zooSpeed = "LinkSpeedRaw"

func newAttribute(name string) *attribute {
	bare := qualifier().ReplaceAllString(name, "")
	a := &attribute{name: name, property: cmp.Or(properties[input.Fold(bare)], endProperty(input.Fold(bare)))}
	if parts := nameWithUnit().FindStringSubmatch(bare); parts != nil && a.property == unread {
		if p := properties[input.Fold(parts[1])]; p == linkRate || p == linkLatency {
			a.property = p
			a.unit = parts[2]
		}
	}
	if strings.EqualFold(name, zooSpeed) {
		a.property = linkRate
		a.unit = "bps"
	}
	a.values.parse = a.parse
	return a
}

func (a *attribute) parse(text string) (c cable, err error) {
	if _, suffix, err := unit.Split(text); err == nil && suffix == "" && a.property != linkTier {
		text += a.unit
	}
	switch a.property {
	case linkRate:
		c.Rate, err = parseRate(text)
	case linkLatency:
		c.Latency, err = parseLatency(text)
	case linkTier:
		c.Tier = strings.Clone(strings.ToLower(text))
	default:
		if c.count, err = unit.ParseInt(text); err == nil && (c.count < 0 || c.count > MaxLinks) {
			err = fmt.Errorf("%s is not a number of cables", input.Quote(text))
		}
	}
	return c, err
}

// apply sets a cable's property to a value. An empty value sets nothing.
func (a *attribute) apply(c *cable, text string) error {
	if text == "" {
		return nil
	}
	switch a.property {
	case unread:
		a.ignored = true
	case sourcePort:
		c.ports[0] = text
	case targetPort:
		c.ports[1] = text
	case sourceKind:
		c.kinds[0] = text
	case targetKind:
		c.kinds[1] = text
	case linkRate, linkLatency, linkTier, linkCount:
		return a.applyValue(c, text)
	}
	return nil
}

func (a *attribute) applyValue(c *cable, text string) error {
	value, err := a.values.of(text)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", input.Quote(a.name), err)
	case a.property == linkRate:
		c.Rate = value.Rate
	case a.property == linkLatency:
		c.Latency = value.Latency
	case a.property == linkTier:
		c.Tier = value.Tier
	default:
		c.count = value.count
	}
	return nil
}

// attributes holds them by name.
type attributes map[string]*attribute

func (all attributes) named(name string) *attribute {
	const mostKept = 1000
	a := all[name]
	if a == nil {
		a = newAttribute(name)
		if len(all) < mostKept {
			all[name] = a
		}
	}
	return a
}

// exported matches the names that add nothing: those of netdse's own exports, which follow from the rest of a design,
// and the Topology Zoo's other spellings of a speed.
var exported = input.Pattern(`^((from|to)_rack|length_m|medium|id|key|LinkSpeed(Units)?)$`)

// noteIgnored names the attributes that were not read, since one may have been meant as a rate.
func (d *draft) noteIgnored(all attributes) {
	const mostNamed = 10
	var names []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if all[name].ignored && !exported().MatchString(name) && len(names) < mostNamed {
			names = append(names, input.Quote(name))
		}
	}
	if names != nil {
		d.notef("of the links, rate and latency are read, but not %s", strings.Join(names, ", "))
	}
}
