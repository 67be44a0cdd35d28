package formula

import (
	"strconv"
	"strings"

	"github.com/netdse/netdse/simcore/unit"
)

// Quantity is a number as formulas and ranges see it: times in ns, sizes in B and rates in Gbps.
type Quantity struct {
	Value float64
	// Unit is "ns", "B", "Gbps" or empty.
	Unit string
}

// ParseQuantity reads a number, a percentage, a time, a size or a rate.
func ParseQuantity(text string) (Quantity, error) {
	_, suffix, err := unit.Split(text)
	suffix = strings.ToLower(suffix)
	switch {
	case err != nil:
		return Quantity{}, err
	case strings.HasSuffix(suffix, "/s") || strings.HasSuffix(suffix, "bps"):
		var rate unit.Rate
		err = rate.UnmarshalText([]byte(text))
		return Quantity{Value: float64(rate / unit.Gbps), Unit: "Gbps"}, err
	case strings.HasSuffix(suffix, "b"):
		var size unit.Bytes
		err = size.UnmarshalText([]byte(text))
		return Quantity{Value: float64(size), Unit: "B"}, err
	case strings.HasSuffix(suffix, "s"):
		var time unit.Time
		err = time.UnmarshalText([]byte(text))
		return Quantity{Value: time.Nanoseconds(), Unit: "ns"}, err
	}
	number, err := unit.ParseNumber(text)
	return Quantity{Value: number}, err
}

// String writes the quantity without the last digits, where rounding errors gather.
func (q Quantity) String() string { return strconv.FormatFloat(q.Value, 'g', 13, 64) + q.Unit }

// Like is String, except that a rate is written in bytes a second if the example is.
func (q Quantity) Like(example string) string {
	_, suffix, _ := unit.Split(example)
	if !unit.CountsBytes(suffix) {
		return q.String()
	}
	one, err := ParseQuantity("1" + suffix)
	if err != nil || one.Unit != q.Unit {
		return q.String()
	}
	return Quantity{Value: q.Value / one.Value, Unit: suffix}.String()
}
