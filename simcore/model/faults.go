package model

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// Faults says which cables have failed. They are still paid for.
type Faults struct {
	Fraction float64      `json:"fraction,omitempty" shorthand:"true" min:"0" max:"1" help:"the share of the cables between switches that fail, drawn at random"`
	Seed     *int         `json:"seed,omitempty" default:"1" min:"0" help:"fixes which cables are drawn; with one seed, a larger fraction adds to the faults of a smaller one"`
	Links    []FailedLink `json:"links,omitempty" help:"further links that fail, such as s3-s7 for all cables between two switches, or s3-s7:1 for one of them"`
}

// Canonical returns the faults in one spelling, and nil if there are none. They may be nil.
func (f *Faults) Canonical() *Faults {
	if f == nil || f.Fraction == 0 && len(f.Links) == 0 {
		return nil
	}
	resolved := &Faults{Fraction: f.Fraction}
	if f.Fraction > 0 {
		resolved.Seed = cmp.Or(f.Seed, new(1))
	}
	// A link has a row for each direction, so one that is listed twice fails once.
	resolved.Links = slices.Compact(slices.SortedFunc(slices.Values(f.Links), func(a, b FailedLink) int {
		return cmp.Or(
			cmp.Compare(a.from, b.from), cmp.Compare(a.kind, b.kind),
			cmp.Compare(a.to, b.to), cmp.Compare(a.cables, b.cables),
		)
	}))
	return resolved
}

// Validate reports a link that is listed with two numbers of cables.
func (f Faults) Validate() error {
	if len(f.Links) == 0 {
		return nil
	}
	links := f.Canonical().Links
	for i, l := range links[1:] {
		if before := links[i]; before.from == l.from && before.kind == l.kind && before.to == l.to {
			return fmt.Errorf("%s and %s are the same link; list it once", before, l)
		}
	}
	return nil
}

// FailedLink names cables between two switches. It is written as s3-s7, or as s3-s7:1 for only so many of them. A cable
// of a host that has several is s3-e5.
type FailedLink struct {
	from, to, cables int32
	kind             string // the letter of the second end
}

// Ends returns the two chips, the lower first; or a chip and an endpoint, if ToHost says so.
func (l FailedLink) Ends() (from, to int32) { return l.from, l.to }

// ToHost reports whether the second end is an endpoint.
func (l FailedLink) ToHost() bool { return l.kind == "e" }

// Cables returns how many of the cables fail, or 0 if all do.
func (l FailedLink) Cables() int32 { return l.cables }

func (l FailedLink) String() string {
	if l.cables == 0 {
		return fmt.Sprintf("s%d-%s%d", l.from, l.kind, l.to)
	}
	return fmt.Sprintf("s%d-%s%d:%d", l.from, l.kind, l.to, l.cables)
}

// MarshalText writes what UnmarshalText reads.
func (l FailedLink) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

var failedLink = input.Pattern(
	`(?i)^\s*([se])(\d{1,9})\s*(?:-|–|>|->|<->|,|\s)\s*([se])(\d{1,9})\s*(?::\s*(\d{1,9})\s*)?$`)

// UnmarshalText also takes the ways in which reports join the two names.
func (l *FailedLink) UnmarshalText(text []byte) error {
	parts := failedLink().FindStringSubmatch(strings.ToLower(string(text)))
	if parts == nil || parts[1] == "e" && parts[3] == "e" {
		return fmt.Errorf("%s is no link between two switches; write it as s3-s7, "+
			"with the names that simulate --links gives", input.Quote(string(text)))
	}
	number := func(digits string) int32 {
		n, _ := strconv.Atoi(digits) // the pattern allows only numbers that fit, or none
		return int32(n)
	}
	*l = FailedLink{from: number(parts[2]), to: number(parts[4]), kind: parts[3], cables: number(parts[5])}
	if parts[1] == "e" || !l.ToHost() && l.from > l.to {
		l.from, l.to = l.to, l.from
		l.kind = parts[1]
	}
	switch {
	case l.from == l.to && !l.ToHost():
		return fmt.Errorf("%s joins a switch to itself", input.Quote(string(text)))
	case parts[5] != "" && l.cables == 0:
		return fmt.Errorf("%s fails no cable", input.Quote(string(text)))
	}
	return nil
}
