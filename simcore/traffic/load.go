package traffic

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/unit"
)

// Load is what one sending rank offers, averaged over bursts. Exactly one field is set.
type Load struct {
	Rate unit.Rate
	// Fraction is a share of the endpoint's link.
	Fraction float64
	// Saturate keeps a packet waiting at every source.
	Saturate bool
}

// Of returns the load as a rate, for an endpoint whose link has the given rate.
func (l Load) Of(link unit.Rate) unit.Rate {
	if l.Saturate {
		return link
	}
	return l.Rate + unit.Rate(l.Fraction)*link
}

// String writes the load as a study may.
func (l Load) String() string {
	switch {
	case l.Saturate:
		return "saturate"
	case l.Rate > 0:
		return l.Rate.String()
	}
	return param.Float(l.Fraction).String()
}

// UnmarshalText reads "10Gbps", "0.3", "30%" or "saturate".
func (l *Load) UnmarshalText(text []byte) error {
	const lightest = 1e-6
	*l = Load{}
	number, suffix, err := unit.Split(string(text))
	switch {
	case err != nil:
		if _, unknown := input.Match("load", string(text), []string{"saturate"}); unknown != nil {
			return fmt.Errorf("%w: a load is a rate, a fraction of the link, or saturate", err)
		}
		l.Saturate = true
	case suffix == "" || suffix == "%":
		l.Fraction, err = unit.ParseNumber(string(text))
		if l.Fraction < lightest || l.Fraction > 1 {
			return fmt.Errorf("a load without a unit is a fraction of the link, from %g to 1, and %s is not; "+
				"for a rate write %gGbps", lightest, text, max(number, -number))
		}
		return err
	default:
		if err := l.Rate.UnmarshalText(text); err != nil {
			return err
		}
		if l.Rate < 1000 {
			return fmt.Errorf("%s is below the lightest load, 1kbps", text)
		}
	}
	return nil
}

// MarshalJSON writes a fraction as a number and anything else as text.
func (l Load) MarshalJSON() ([]byte, error) {
	if l.Fraction > 0 {
		return json.Marshal(l.Fraction)
	}
	return json.Marshal(l.String())
}

// UnmarshalJSON reads what MarshalJSON writes.
func (l *Load) UnmarshalJSON(data []byte) error {
	return l.UnmarshalText([]byte(strings.Trim(string(data), `"`)))
}

// Burst makes sources send only during part of each period, faster, so that the mean load stays the same.
type Burst struct {
	Active unit.Time `json:"active" required:"true" min:"1ns" help:"how long a burst lasts"`
	Idle   unit.Time `json:"idle" required:"true" help:"the silence between bursts"`
	Phase  string    `json:"phase" default:"aligned" options:"aligned,random" help:"whether all ranks burst together"`
}

// Staggered reports whether each rank bursts at times of its own, and not together with the others.
func (b *Burst) Staggered() bool { return b.Phase == "random" }

// Period returns the time from the start of one burst to the next; 0 if b is nil.
func (b *Burst) Period() unit.Time {
	if b == nil {
		return 0
	}
	return b.Active + b.Idle
}

// Peak returns the rate during a burst as a multiple of the mean; 1 if b is nil.
func (b *Burst) Peak() float64 {
	if b == nil {
		return 1
	}
	return float64(b.Period()) / float64(b.Active)
}
