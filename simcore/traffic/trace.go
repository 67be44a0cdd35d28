package traffic

import (
	"github.com/netdse/netdse/simcore/internal/workload/trace"
	"github.com/netdse/netdse/simcore/unit"
)

// Replay makes a job the replay of a trace.
type Replay struct {
	Trace     *Trace          `json:"trace,omitempty" help:"in place of a pattern: a trace's file, or the prefix or the folder of Chakra's files"`
	Format    string          `json:"format,omitempty" options:"chakra,vef,goal,layers" help:"the trace's format; by default the file shows it"`
	Groups    Path            `json:"groups,omitempty" help:"a JSON file of the communicator groups that a Chakra trace names"`
	Custom    map[string]Path `json:"custom,omitempty" help:"for a collective, such as all-reduce: a Chakra trace that spells it out, in place of algorithm"`
	Replicate bool            `json:"replicate,omitempty" default:"false" help:"whether one rank's Chakra trace stands for all ranks of a data-parallel job"`

	Roofline     *Roofline     `json:"roofline,omitempty" help:"times a trace's compute nodes by their operations and bytes, in place of their recorded durations"`
	RemoteMemory *RemoteMemory `json:"remote_memory,omitempty" help:"what a trace's memory nodes reach, outside the network"`
}

// Path names a file. In a study it is relative to the study's.
type Path string

// Roofline is a rank's processor.
type Roofline struct {
	TFLOPS    float64   `json:"tflops" shorthand:"true" required:"true" min:"0.001" max:"1000000000" help:"the processor's peak, in TFLOP/s"`
	Bandwidth unit.Rate `json:"bandwidth,omitempty" min:"1Mbps" help:"the bandwidth of the processor's memory; by default the job's memory_bandwidth, or no limit"`
}

// RemoteMemory serves the loads and stores of a trace.
type RemoteMemory struct {
	Bandwidth unit.Rate `json:"bandwidth" required:"true" min:"1Mbps" help:"of one access"`
	Latency   unit.Time `json:"latency,omitempty" default:"0ns" max:"1s" help:"of one access"`
	SharedBy  int       `json:"shared_by,omitempty" min:"1" max:"16777216" help:"the neighbouring ranks whose accesses one memory serves in turn; by default each has its own"`
}

// Trace is a recorded workload. It is immutable.
type Trace struct {
	path string
	contents
}

type contents = trace.Handle

// LoadTrace reads the trace at a path, with the Format, Groups, Custom and Replicate of r. An error is bad input.
func (r Replay) LoadTrace(path string) (*Trace, error) {
	source := trace.Source{Path: path, Format: r.Format, Groups: string(r.Groups), Replicate: r.Replicate, Custom: map[string]string{}}
	for collective, path := range r.Custom {
		source.Custom[collective] = string(path)
	}
	read, err := trace.Load(source)
	if err != nil {
		return nil, err
	}
	return &Trace{path, read.Handle()}, nil
}

// Ranks returns the number of ranks; 0 if one stands for any number, or if the trace has not been read.
func (t *Trace) Ranks() int { return trace.Of(t).Ranks() }

// Collectives returns the names of those that the trace does over all its ranks, as opposed to a smaller group.
func (t *Trace) Collectives() []string { return trace.Of(t).Collectives() }

// Digest identifies the contents, with those of the groups and the custom collectives, whatever the files' names. It is
// empty if the trace has not been read.
func (t *Trace) Digest() string { return trace.Of(t).Digest() }

// MarshalText writes the path.
func (t *Trace) MarshalText() ([]byte, error) { return []byte(t.path), nil }

// UnmarshalText reads the path alone. Such a trace names its file and cannot be simulated.
func (t *Trace) UnmarshalText(path []byte) error {
	*t = Trace{path: string(path)}
	return nil
}
