package fabricfile

import (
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
)

// isOfLink reports whether the property is a value of the link, as opposed to one of its ends or unread.
func (p property) isOfLink() bool { return p != unread && p != sourceEnd && p != targetEnd }

// properties gives the meaning of each heading, folded.
var properties = map[string]property{
	"source": sourceEnd, "src": sourceEnd, "from": sourceEnd,
	"u": sourceEnd, "a": sourceEnd, "node1": sourceEnd, "node-a": sourceEnd,

	"target": targetEnd, "dst": targetEnd, "dest": targetEnd, "destination": targetEnd, "to": targetEnd,
	"v": targetEnd, "b": targetEnd, "node2": targetEnd, "node-b": targetEnd,

	"rate": linkRate, "bandwidth": linkRate, "bw": linkRate, "speed": linkRate,
	"latency": linkLatency, "delay": linkLatency,
	"tier":  linkTier,
	"count": linkCount, "parallel": linkCount, "cables": linkCount,
}

// cable is a link as it is read, and how many there are of it.
type cable struct {
	Link
	count int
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

var nameWithUnit = input.Pattern(`^([A-Za-z]+)[\s_(\[-]+([^()\[\]]+)[)\]]?$`)

func newAttribute(name string) *attribute {
	a := &attribute{name: name, property: properties[input.Fold(name)]}
	if parts := nameWithUnit().FindStringSubmatch(name); parts != nil && a.property == unread {
		if p := properties[input.Fold(parts[1])]; p == linkRate || p == linkLatency {
			a.property = p
			a.unit = parts[2]
		}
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
	if text == "" || !a.property.isOfLink() {
		a.ignored = a.ignored || text != "" && a.property == unread
		return nil
	}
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

// exported matches the names that netdse's own exports write, and that follow from the rest of a design.
var exported = input.Pattern(`^((from|to)_(port|rack|name)|length_m|medium|id|key)$`)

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
