package model

import (
	"fmt"

	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// Routing selects the routing algorithm.
type Routing struct {
	Algorithm string      `json:"algorithm" words:"routings" shorthand:"true" default:"minimal" help:"how routes are chosen"`
	Ties      route.Ties  `json:"ties,omitempty" default:"split" options:"split,positive,parity" help:"which way a route goes round a ring when both ways are equally long"`
	Bias      *unit.Bytes `json:"bias,omitempty" max:"1GiB" help:"the bytes of queue by which UGAL favours the minimal route over a detour; by default two packets"`

	ThresholdOn  *float64  `json:"threshold_on,omitempty" default:"0.5" min:"0" max:"1" help:"POWAR adds a link when those in use are busier than this; it must be at least twice threshold_off"`
	ThresholdOff *float64  `json:"threshold_off,omitempty" default:"0.25" min:"0" max:"1" help:"POWAR drops a link when those in use are less busy than this"`
	Period       unit.Time `json:"period,omitempty" default:"10us" min:"1ns" max:"1000s" help:"how often POWAR decides"`

	// Params holds the algorithm's own keys.
	Params param.Values `json:"-"`
}

// POWAR is the name of the routing algorithm that uses only as many links as the load needs.
const POWAR = "powar"

// Validate reports thresholds with which POWAR would not settle.
func (r Routing) Validate() error {
	if r.Algorithm == POWAR && *r.ThresholdOn < 2**r.ThresholdOff {
		return fmt.Errorf("threshold_on (%g) must be at least twice threshold_off (%g), "+
			"or some loads flip between one link and two for ever", *r.ThresholdOn, *r.ThresholdOff)
	}
	return nil
}

// Canonical leaves out the keys that the algorithm does not read. The family says whether its routes have ties.
func (r Routing) Canonical(algorithm route.Algorithm, hasTies bool) Routing {
	r.Algorithm = algorithm.Name
	if !hasTies || algorithm.Paths.OfTheGraph() {
		r.Ties = ""
	}
	if algorithm.Detour != route.DetourIfCongested {
		r.Bias = nil
	}
	if algorithm.Choice != route.Sparing {
		r = r.withoutSparing()
	}
	if len(algorithm.Params) == 0 {
		r.Params = nil
	} else {
		r.Params = param.WithDefaults(algorithm.Params, r.Params)
	}
	return r
}

func (r Routing) withoutSparing() Routing {
	r.ThresholdOn = nil
	r.ThresholdOff = nil
	r.Period = 0
	return r
}

// MarshalJSON writes the section with the algorithm's keys beside its own.
func (r Routing) MarshalJSON() ([]byte, error) {
	type fixed Routing
	return param.MarshalInline(fixed(r), r.Params)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (r *Routing) UnmarshalJSON(data []byte) error {
	type fixed Routing
	params, err := param.UnmarshalInline(data, (*fixed)(r))
	if len(params) > 0 {
		r.Params = params
	}
	return err
}
