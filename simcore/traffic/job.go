package traffic

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/unit"
)

// Job is steady traffic among a set of ranks, or an application that ends. The tags declare its keys.
type Job struct {
	Name    string  `json:"name,omitempty" help:"a name for reports"`
	Pattern string  `json:"pattern,omitempty" help:"who sends to whom; uniform unless a matrix is given"`
	Matrix  *Matrix `json:"matrix,omitempty" help:"a CSV file of traffic between ranks, in place of a pattern"`
	// Params holds the pattern's own keys, or a stencil's.
	Params    param.Values `json:"-"`
	Load      Load         `json:"load" default:"0.1" help:"what a sending rank offers: a rate, a fraction of its link, or saturate"`
	Packet    Sizes        `json:"packet" default:"4KiB" help:"a size, a list of sizes, or a distribution"`
	Arrivals  string       `json:"arrivals" default:"poisson" options:"poisson,bernoulli,periodic" help:"how packets are spaced in time"`
	Slot      unit.Time    `json:"slot,omitempty" default:"1ns" min:"1ps" help:"the time between the trials of bernoulli arrivals"`
	Burst     *Burst       `json:"burst,omitempty" help:"sources alternate between sending and silence"`
	Self      bool         `json:"self" default:"false" help:"whether a rank may send to itself, through its switch"`
	Ranks     int          `json:"ranks,omitempty" min:"1" max:"16777216" help:"how many endpoints take part; by default all"`
	Placement Placement    `json:"placement" default:"linear" help:"the endpoint of each rank: linear, spread, random, a list, or a Slurm host list"`
	Class     string       `json:"class,omitempty" help:"the job's class in the qos section; by default the first"`
	Start     unit.Time    `json:"start,omitempty" default:"0ns" max:"1000s" help:"the time at which the job begins"`
	Program
	Parallelism
	Collectives
	Replay
}

// Program makes a job an application: rounds of computing and messages, which wait for each other.
type Program struct {
	Application string     `json:"application,omitempty" options:"stencil,all-to-all,all-reduce,oldi,transformer" help:"in place of a pattern: a job that ends"`
	Collective  string     `json:"collective,omitempty" options:"all-reduce,all-gather,reduce-scatter,all-to-all,broadcast,reduce,gather,scatter,barrier" help:"in place of a pattern: one collective over all ranks"`
	Root        int        `json:"root,omitempty" default:"0" min:"0" max:"16777215" help:"the rank at the root of a broadcast, reduce, gather or scatter"`
	Repeat      int        `json:"repeat,omitempty" default:"10" min:"1" max:"1000000" help:"the rounds of a job that ends; 1 for a collective, a transformer or a trace"`
	Compute     *unit.Time `json:"compute,omitempty" default:"100us" max:"10s" help:"how long a rank computes in each round; 0 for a collective"`
	Jitter      float64    `json:"jitter,omitempty" default:"0" min:"0" max:"1" help:"how far each computing time may differ from compute, as a fraction; it is drawn evenly within that range"`
	Size        unit.Bytes `json:"size,omitempty" default:"64KiB" min:"1B" max:"1024GiB" help:"the size of the job's data: a rank's input to a collective, or in an application a halo, a block, the data to reduce or a reply"`
	Fanout      int        `json:"fanout,omitempty" default:"14" min:"1" max:"16777216" help:"in oldi, the leaves that a request goes to, at least"`
	Request     unit.Bytes `json:"request,omitempty" default:"256B" min:"1B" max:"1024GiB" help:"in oldi, the size of a request"`
	Think       *unit.Time `json:"think,omitempty" default:"100us" max:"10s" help:"in oldi, a client's idle time before each request"`
	Transformer
}

// Ends reports whether the job is an application, a collective or a trace, as opposed to steady traffic.
func (j Job) Ends() bool { return j.Application != "" || j.Collective != "" || j.Trace != nil }

// ComputeTime returns the time that a rank computes in each round; 0 for a job without the key compute.
func (j Job) ComputeTime() unit.Time {
	if j.Compute == nil {
		return 0
	}
	return *j.Compute
}

// MarshalJSON writes the job with the pattern's keys beside its own, and an application without those of
// steady traffic.
func (j Job) MarshalJSON() ([]byte, error) {
	type fixed Job
	if j.Ends() {
		return param.MarshalInline(struct {
			fixed
			Load     *Load  `json:"load,omitempty"`
			Arrivals string `json:"arrivals,omitempty"`
			Self     bool   `json:"self,omitempty"`
		}{fixed: fixed(j)}, j.Params)
	}
	return param.MarshalInline(fixed(j), j.Params)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (j *Job) UnmarshalJSON(data []byte) (err error) {
	type fixed Job
	j.Params, err = param.UnmarshalInline(data, (*fixed)(j))
	return err
}

// Burst makes sources send only during part of each period, faster, so that the mean load stays the same.
type Burst struct {
	Active unit.Time `json:"active" required:"true" min:"1ns" help:"how long a burst lasts"`
	Idle   unit.Time `json:"idle" required:"true" help:"the silence between bursts"`
	Phase  string    `json:"phase" default:"aligned" options:"aligned,random" help:"whether all ranks burst together"`
}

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
			return fmt.Errorf("a load without a unit is a fraction of the link, from %g to 1, and %s is not; for a rate write %gGbps",
				lightest, text, max(number, -number))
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
