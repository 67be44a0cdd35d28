package opensm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

const (
	dataVLs      = 15 // VL 15 discards
	levels       = 16
	tableEntries = 64
)

// defaults holds what OpenSM uses for an option that is not set, and so lists the options of each kind of port.
var defaults = map[string]string{
	"max_vls": "15", "high_limit": "0",
	"vlarb_high": "0:4,1:0,2:0,3:0,4:0,5:0,6:0,7:0,8:0,9:0,10:0,11:0,12:0,13:0,14:0",
	"vlarb_low":  "0:0,1:4,2:4,3:4,4:4,5:4,6:4,7:4,8:4,9:4,10:4,11:4,12:4,13:4,14:4",
	"sl2vl":      "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,7",
}

// option is one line of the file.
type option struct {
	key, value string
	place      input.Place
}

func qosOptions() []string {
	keys := []string{"qos", "qos_policy_file"}
	for _, prefix := range []string{"qos_", "qos_ca_", "qos_swe_", "qos_sw0_", "qos_rtr_"} {
		for name := range defaults {
			keys = append(keys, prefix+name)
		}
	}
	slices.Sort(keys)
	return keys
}

var assignment = input.Pattern(`^([\w-]+)\s*[=:]?\s*(.*)$`)

// parse keeps the options that bear on QoS and are set. OpenSM writes an unset one as (null), -1 or, for max_vls, 0.
func (m *importer) parse(text, source string) error {
	keys := qosOptions()
	for i, line := range strings.Split(input.PlainSpaces(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		match := assignment().FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			continue
		}
		o := option{
			key:   strings.ReplaceAll(input.Fold(match[1]), "-", "_"),
			value: strings.ToLower(strings.Trim(match[2], `"'`)),
			place: input.Place{Source: source, Line: i + 1},
		}
		if o.key != "routing_engine" && !strings.HasPrefix(o.key, "qos") {
			continue
		}
		if _, err := input.Match("option", o.key, keys); err != nil && o.key != "routing_engine" {
			return o.place.Errorf("%w", err)
		}
		if earlier, ok := m.options[o.key]; ok && earlier.value != o.value {
			m.warnf("%s: %s is set again, which replaces line %d", o.place, o.key, earlier.place.Line)
		}
		m.options[o.key] = o
		if o.value == "(null)" || o.value == "-1" || o.value == "0" && strings.HasSuffix(o.key, "max_vls") {
			delete(m.options, o.key)
		}
		m.sawQoS = m.sawQoS || o.key != "routing_engine"
	}
	return nil
}

// get returns an option for one kind of port, or else for all kinds, or else its default.
func (m *importer) get(kind, name string) option {
	for _, key := range []string{"qos_" + kind + "_" + name, "qos_" + name} {
		if o, ok := m.options[key]; ok {
			return o
		}
	}
	return option{key: "the default qos_" + name, value: defaults[name]}
}

// number refuses what OpenSM would quietly read as something else.
func (o option) number(text, noun string, low, high int) (int, error) {
	n, err := strconv.ParseInt(text, 0, 32)
	decimal, decimalErr := strconv.Atoi(text)
	switch {
	case decimalErr == nil && (err != nil || int(n) != decimal) && strings.HasPrefix(text, "0"):
		err = fmt.Errorf("OpenSM reads %s as octal, for its leading 0; write the %s in decimal",
			input.Quote(text), noun)
	case err != nil || int(n) < low || int(n) > high:
		err = fmt.Errorf("a %s is a whole number from %d to %d, and %s is not", noun, low, high, input.Quote(text))
	default:
		return int(n), nil
	}
	return 0, o.place.Errorf("%s: %w", o.key, err)
}

var spacedColon = input.Pattern(`\s*:\s*`)

func (o option) items() []string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(",; \t", r) }
	return strings.FieldsFunc(spacedColon().ReplaceAllString(o.value, ":"), isSeparator)
}
