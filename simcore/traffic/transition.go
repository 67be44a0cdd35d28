package traffic

import (
	"encoding/json"

	"github.com/netdse/netdse/simcore/internal/workload/apps"
	"github.com/netdse/netdse/simcore/internal/workload/trace"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
)

// Layout is program.Layout.
type Layout = program.Layout

// ApplicationLayout returns the layout of a built-in application.
func ApplicationLayout(application string) *Layout {
	app, _ := Job{Program: Program{Application: application}}.App(apps.Builtin())
	return app.Layout
}

// LoadTrace reads the trace at a path.
func (r Replay) LoadTrace(path string) (*Trace, error) {
	source := trace.Source{Path: path, Format: r.Format, Groups: string(r.Groups), Replicate: r.Replicate, Custom: map[string]string{}}
	for collective, path := range r.Custom {
		source.Custom[collective] = string(path)
	}
	read, err := trace.Load(source)
	if err != nil {
		return nil, err
	}
	return NewTrace(path, &read.Graph, read.Replicated), nil
}

func (j Job) appParams() param.Values {
	data, _ := param.MarshalInline(struct {
		Program
		Parallelism
	}{j.Program, j.Parallelism}, j.Params)
	var values param.Values
	_ = json.Unmarshal(data, &values)
	return values
}

// Accelerated reports whether the job's application runs on accelerators.
func (j Job) Accelerated() bool { return j.Application == "transformer" }

// Speed returns the TFLOP/s of a rank.
func (j Job) Speed() float64 { return j.TFLOPS }

// WithSpeed returns the job at another Speed.
func (j Job) WithSpeed(tflops float64) Job {
	j.TFLOPS = tflops
	return j
}
