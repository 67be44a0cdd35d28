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

type dimension struct {
	noun    string
	example string
	names   []string
	factors []float64
	// ambiguous lists lower-cased units whose meaning rests on their letter case.
	ambiguous []string
	largest   float64
}

var (
	times = dimension{
		noun: "time", example: "ns, us, ms or s", largest: 1e15,
		names:   []string{"ps", "ns", "us", "µs", "μs", "ms", "s"},
		factors: []float64{1, 1e3, 1e6, 1e6, 1e6, 1e9, 1e12},
	}
	sizes = dimension{
		noun: "size", example: "B, kB, KiB, MB, MiB, GB or GiB", largest: 1 << 50,
		names:     []string{"B", "kB", "KiB", "MB", "MiB", "GB", "GiB", "TB", "TiB"},
		factors:   []float64{1, 1e3, 1 << 10, 1e6, 1 << 20, 1e9, 1 << 30, 1e12, 1 << 40},
		ambiguous: []string{"b", "kb", "mb", "gb", "tb"},
	}
	rates = dimension{
		noun: "rate", example: "Gbps, Gb/s, GB/s or GiB/s", largest: 1e15,
		names: []string{
			"Gbps", "Mbps", "Tbps", "kbps", "bps", "Gbit/s", "Mbit/s", "Tbit/s", "Gb/s", "Mb/s", "Tb/s",
			"GB/s", "MB/s", "TB/s", "GBps", "MBps", "TBps", "GiB/s", "MiB/s",
		},
		factors: []float64{
			1e9, 1e6, 1e12, 1e3, 1, 1e9, 1e6, 1e12, 1e9, 1e6, 1e12,
			8e9, 8e6, 8e12, 8e9, 8e6, 8e12, 8 << 30, 8 << 20,
		},
		ambiguous: []string{"gb/s", "mb/s", "tb/s"},
	}
)

func (d dimension) parse(text string) (float64, error) {
	number, unit, err := Split(text)
	if err != nil {
		return 0, fmt.Errorf("%w: a %s is a number followed by %s", err, d.noun, d.example)
	}
	if unit == "" {
		return 0, fmt.Errorf("%s needs a unit of %s: %s", input.Quote(text), d.noun, d.example)
	}
	if !slices.Contains(d.names, unit) && slices.Contains(d.ambiguous, strings.ToLower(unit)) {
		return 0, fmt.Errorf("the unit of %s is ambiguous (bits or bytes, decimal or binary); write %s",
			input.Quote(text), d.example)
	}
	i, err := input.Match("unit of "+d.noun, unit, d.names)
	if err != nil {
		return 0, err
	}
	switch value := number * d.factors[i]; {
	case value < 0:
		return 0, fmt.Errorf("%s is negative", input.Quote(text))
	case value > d.largest:
		return 0, fmt.Errorf("%s is too large a %s", input.Quote(text), d.noun)
	default:
		return value, nil
	}
}

func errNotWholeBytes(text string) error {
	return fmt.Errorf("%s is not a whole number of bytes", input.Quote(text))
}
