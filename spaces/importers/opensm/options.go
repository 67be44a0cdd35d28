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

var (
	// assignment also matches what was meant as an option, and is none to OpenSM.
	assignment = input.Pattern(`^([\w-]+)(\s*[=:]?\s*)(.*)$`)
	// tableOption matches the names that can only be slips for those of the tables.
	tableOption = input.Pattern(`arb|2vl|limit|max_?vl`)
)

// parse keeps the options that bear on QoS and are set.
func (m *importer) parse(text, source string) error {
	const longestLine = 1022
	known := append(qosOptions(), "max_op_vls", "routing_engine")
	for i, line := range strings.Split(input.PlainSpaces(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		match := assignment().FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			continue
		}
		o := option{
			key:   strings.ReplaceAll(input.Fold(match[1]), "-", "_"),
			value: unquoted(match[3]),
			place: input.Place{Source: source, Line: i + 1},
		}
		isKnown := slices.Contains(known, o.key)
		switch {
		case !isKnown && !strings.HasPrefix(o.key, "qos"):
		case !isKnown && tableOption().MatchString(o.key):
			return o.place.Errorf("%w", input.Unknown("option", match[1], known))
		case !isKnown:
			m.warnf("%s: OpenSM 3.3 has no option %s, so it is ignored", o.place, input.Quote(match[1]))
		case match[1] != o.key || strings.TrimSpace(match[2]) != "":
			return o.place.Errorf("OpenSM ignores or misreads this line; it must start with %s, spelt just so, "+
				"and then a space and the value", o.key)
		case len(strings.TrimRight(line, " \t")) > longestLine:
			return o.place.Errorf("%s: OpenSM reads only the first %d characters of a line", o.key, longestLine)
		default:
			m.set(o)
		}
	}
	return nil
}

// unquoted takes off a matching pair of quotes.
func unquoted(value string) string {
	if len(value) > 1 && strings.ContainsRune(`"'`, rune(value[0])) && value[len(value)-1] == value[0] {
		return value[1 : len(value)-1]
	}
	return value
}

// set keeps an option. OpenSM writes an unset table as (null), an unset limit as -1, and an unset max_vls as 0.
func (m *importer) set(o option) {
	if earlier, ok := m.options[o.key]; ok && earlier.value != o.value {
		m.warnf("%s: %s is set again, which replaces line %d", o.place, o.key, earlier.place.Line)
	}
	m.options[o.key] = o
	unset := "(null)"
	switch {
	case strings.HasSuffix(o.key, "high_limit"):
		unset = "-1"
	case strings.HasSuffix(o.key, "max_vls"):
		unset = "0"
	}
	if o.value == unset && o.key != "qos" {
		delete(m.options, o.key)
	}
	m.sawQoS = m.sawQoS || strings.HasPrefix(o.key, "qos")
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

// isDefault reports whether the file leaves the option out.
func (o option) isDefault() bool { return o.place.Line == 0 }

var (
	plainNumber = input.Pattern(`^\+?(?:0[xX][[:xdigit:]]+|\d+)$`)
	// straySeparator matches a separator that does not follow a number directly.
	straySeparator = input.Pattern(`(?:^|[\s,;:])[,;:]`)
	spacedColon    = input.Pattern(`:\s+`)
)

// number refuses what OpenSM would quietly read as something else.
func (o option) number(text, noun string, low, high int) (int, error) {
	n, err := strconv.ParseInt(text, 0, 32)
	decimal, decimalErr := strconv.Atoi(text)
	switch {
	case decimalErr == nil && (err != nil || int(n) != decimal) && plainNumber().MatchString(text) && decimal < 1<<31:
		err = fmt.Errorf("OpenSM reads %s as octal, for its leading 0; write the %s in decimal",
			input.Quote(text), noun)
	case err != nil || !plainNumber().MatchString(text) || int(n) < low || int(n) > high:
		err = fmt.Errorf("a %s is a whole number from %d to %d, and %s is not", noun, low, high, input.Quote(text))
	default:
		return int(n), nil
	}
	return 0, o.place.Errorf("%s: %w", o.key, err)
}

// items splits a list. OpenSM skips one character after each number, and takes a second separator for a number 0.
func (o option) items() ([]string, error) {
	if at := straySeparator().FindStringIndex(o.value); at != nil {
		return nil, o.place.Errorf("%s: OpenSM misreads the list from %s on; a comma or a colon must follow "+
			"a number directly", o.key, input.Quote(o.value[at[0]:]))
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(",; \t", r) }
	return strings.FieldsFunc(spacedColon().ReplaceAllString(o.value, ":"), isSeparator), nil
}
