// Package unit holds the quantities of a study (times, sizes and rates) and reads and writes them with
// their units.
package unit

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// Time is a simulated instant or duration in picoseconds.
type Time int64

// Units of time.
const (
	Picosecond  Time = 1
	Nanosecond       = 1000 * Picosecond
	Microsecond      = 1000 * Nanosecond
	Millisecond      = 1000 * Microsecond
	Second           = 1000 * Millisecond
)

// Never is a time that no run reaches. It leaves room to add another time to it.
const Never Time = math.MaxInt64 / 2

// Nanoseconds returns t in nanoseconds.
func (t Time) Nanoseconds() float64 { return float64(t) / float64(Nanosecond) }

// String writes t exactly, in the largest unit that is not above it.
func (t Time) String() string {
	for _, u := range []struct {
		size Time
		name string
	}{{size: Second, name: "s"}, {size: Millisecond, name: "ms"}, {size: Microsecond, name: "us"}} {
		if t >= u.size {
			return decimal(float64(t)/float64(u.size)) + u.name
		}
	}
	return decimal(t.Nanoseconds()) + "ns"
}

// MarshalText writes t with its unit.
func (t Time) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a time such as "100ns" or "4.48 us", of at most 1000 s.
func (t *Time) UnmarshalText(text []byte) error {
	ps, err := times.parse(string(text))
	*t = Time(math.Round(ps))
	return err
}

// Bytes is a size.
type Bytes int64

// Units of size.
const (
	KiB Bytes = 1 << 10
	MiB Bytes = 1 << 20
	GiB Bytes = 1 << 30
)

// String writes b exactly, in the largest binary unit that divides it.
func (b Bytes) String() string {
	for _, u := range []struct {
		size Bytes
		name string
	}{{size: GiB, name: "GiB"}, {size: MiB, name: "MiB"}, {size: KiB, name: "KiB"}} {
		if b != 0 && b%u.size == 0 {
			return strconv.FormatInt(int64(b/u.size), 10) + u.name
		}
	}
	return strconv.FormatInt(int64(b), 10) + "B"
}

// MarshalText writes b with its unit.
func (b Bytes) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads a size such as "4KiB" or "1.5 kB", which must be a whole number of bytes.
func (b *Bytes) UnmarshalText(text []byte) error {
	n, err := sizes.parse(string(text))
	if err == nil && math.Abs(n-math.Round(n)) > 1e-6 {
		return fmt.Errorf("%s is not a whole number of bytes", input.Quote(string(text)))
	}
	*b = Bytes(math.Round(n))
	return err
}

// Rate is a data rate in bits per second.
type Rate float64

// Gbps is 10^9 bits per second.
const Gbps Rate = 1e9

// PicosecondsPerByte returns how long one byte takes at this rate.
func (r Rate) PicosecondsPerByte() float64 { return 8 * float64(Second) / float64(r) }

// CountsBytes reports whether a unit of rate, such as GB/s, is in bytes a second.
func CountsBytes(name string) bool {
	return strings.HasSuffix(name, "B/s") || strings.HasSuffix(name, "Bps")
}

// String writes r exactly, in Gbps.
func (r Rate) String() string { return decimal(float64(r/Gbps)) + "Gbps" }

// MarshalText writes r with its unit.
func (r Rate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a rate such as "400Gbps" or "50 GB/s".
func (r *Rate) UnmarshalText(text []byte) error {
	bps, err := rates.parse(string(text))
	*r = Rate(math.Round(bps)) // whole bits per second, so that equal spellings compare equal
	return err
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
