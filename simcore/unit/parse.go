package unit

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/netdse/netdse/internal/input"
)

// numberPrefix matches a decimal number, with commas or underscores between thousands, at the start of a text.
var numberPrefix = input.Pattern(`^[+-]?(?:(?:[1-9]\d{0,2}(?:[,_]\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?`)

var thousands = strings.NewReplacer(",", "", "_", "")

// Split separates a quantity such as "1,024 KiB" into its number and its unit, which may be empty.
// Numbers are always decimal: "010" is ten.
func Split(text string) (number float64, unit string, err error) {
	text = strings.TrimSpace(text)
	digits := strings.TrimRightFunc(text, unicode.IsLetter)
	if rest := strings.Trim(digits, "0123456789"); rest != "" && rest != "." { // most numbers need no pattern
		digits = numberPrefix().FindString(text)
	}
	unit = strings.TrimSpace(text[len(digits):])
	if strings.HasPrefix(unit, ",") {
		return 0, "", fmt.Errorf("%s is not a number; the decimal mark is a point", input.Quote(text))
	}
	number, err = strconv.ParseFloat(thousands.Replace(digits), 64)
	if err != nil {
		return 0, "", fmt.Errorf("%s is not a number", input.Quote(text))
	}
	return number, unit, nil
}

// ParseNumber reads a number without a unit, or a percentage as a fraction.
func ParseNumber(text string) (float64, error) {
	number, unit, err := Split(text)
	switch {
	case err != nil || unit == "":
		return number, err
	case unit == "%":
		return number / 100, nil
	}
	return 0, fmt.Errorf("%s is not a plain number", input.Quote(text))
}

// ParseInt reads a whole number, however it is written: "1,024", "1e3" or "8.0".
func ParseInt(text string) (int, error) {
	number, unit, err := Split(text)
	if err != nil || unit != "" || number != math.Trunc(number) {
		return 0, fmt.Errorf("%s is not a whole number", input.Quote(text))
	}
	if math.Abs(number) >= 1<<53 {
		return 0, fmt.Errorf("%s is too large", input.Quote(text))
	}
	return int(number), nil
}

// dimension is a kind of quantity, with the units in which it may be written.
type dimension struct {
	noun    string
	example string
	// multiples lists the spellings in the order in which a message offers them.
	multiples []multiple
	// ambiguous lists lower-cased units whose meaning rests on their letter case.
	ambiguous []string
	largest   float64
}

// multiple is a unit, with its size in picoseconds, bytes or bits a second.
type multiple struct {
	name string
	size float64
}

var (
	times = dimension{
		noun: "time", example: "ns, us, ms or s", largest: 1e15,
		multiples: []multiple{
			{name: "ps", size: 1}, {name: "ns", size: 1e3},
			{name: "us", size: 1e6}, {name: "µs", size: 1e6}, {name: "μs", size: 1e6}, // the micro sign, and mu
			{name: "ms", size: 1e9}, {name: "s", size: 1e12},
		},
	}
	sizes = dimension{
		noun: "size", example: "B, kB, KiB, MB, MiB, GB or GiB", largest: 1 << 50,
		multiples: []multiple{
			{name: "B", size: 1},
			{name: "kB", size: 1e3}, {name: "KiB", size: 1 << 10},
			{name: "MB", size: 1e6}, {name: "MiB", size: 1 << 20},
			{name: "GB", size: 1e9}, {name: "GiB", size: 1 << 30},
			{name: "TB", size: 1e12}, {name: "TiB", size: 1 << 40},
		},
		ambiguous: []string{"b", "kb", "mb", "gb", "tb"},
	}
	rates = dimension{
		noun: "rate", example: "Gbps, Gb/s, GB/s or GiB/s", largest: 1e15,
		multiples: []multiple{
			{name: "Gbps", size: 1e9}, {name: "Mbps", size: 1e6}, {name: "Tbps", size: 1e12},
			{name: "kbps", size: 1e3}, {name: "bps", size: 1},
			{name: "Gbit/s", size: 1e9}, {name: "Mbit/s", size: 1e6}, {name: "Tbit/s", size: 1e12},
			{name: "Gb/s", size: 1e9}, {name: "Mb/s", size: 1e6}, {name: "Tb/s", size: 1e12},
			{name: "GB/s", size: 8e9}, {name: "MB/s", size: 8e6}, {name: "TB/s", size: 8e12},
			{name: "GBps", size: 8e9}, {name: "MBps", size: 8e6}, {name: "TBps", size: 8e12},
			{name: "GiB/s", size: 8 << 30}, {name: "MiB/s", size: 8 << 20},
		},
		ambiguous: []string{"gb/s", "mb/s", "tb/s"},
	}
)

// sizeOf returns the size of the unit in which a text is written. Letter case counts only where it decides the meaning.
func (d dimension) sizeOf(unit, text string) (float64, error) {
	for _, m := range d.multiples {
		if m.name == unit {
			return m.size, nil
		}
	}
	if slices.Contains(d.ambiguous, strings.ToLower(unit)) {
		return 0, fmt.Errorf("the unit of %s is ambiguous (bits or bytes, decimal or binary); write %s",
			input.Quote(text), d.example)
	}
	var names []string
	for _, m := range d.multiples {
		names = append(names, m.name)
	}
	i, err := input.Match("unit of "+d.noun, unit, names)
	return d.multiples[i].size, err
}

func (d dimension) parse(text string) (float64, error) {
	number, unit, err := Split(text)
	if err != nil {
		return 0, fmt.Errorf("%w: a %s is a number followed by %s", err, d.noun, d.example)
	}
	if unit == "" {
		return 0, fmt.Errorf("%s needs a unit of %s: %s", input.Quote(text), d.noun, d.example)
	}
	size, err := d.sizeOf(unit, text)
	if err != nil {
		return 0, err
	}
	switch value := number * size; {
	case value < 0:
		return 0, fmt.Errorf("%s is negative", input.Quote(text))
	case value > d.largest:
		return 0, fmt.Errorf("%s is too large a %s", input.Quote(text), d.noun)
	default:
		return value, nil
	}
}
