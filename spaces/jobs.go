package spaces

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

const mostJobs = 64

// workload reads one job, a list of jobs, or such a list under the key jobs.
func (d *decoder) workload(n *document.Node, w *traffic.Workload, path string) error {
	list := n.Get("jobs")
	switch {
	case n.Kind == document.List:
		list = n
	case list == nil:
		return d.section(n.Without(func(e document.Entry) bool { return schema.Same(e.Key, "jobs") }), reflect.ValueOf(&w.Job).Elem(), path)
	}
	for _, e := range n.Entries {
		if e.Value != list && e.Value.Kind != document.Null {
			return e.Place.Errorf("%s stands beside jobs; give it in each job", input.Quote(e.Key))
		}
	}
	if err := d.decode(list, reflect.ValueOf(&w.Jobs).Elem(), schema.Field{Name: "jobs"}, path+".jobs"); err != nil {
		return err
	}
	if len(w.Jobs) == 0 || len(w.Jobs) > mostJobs {
		return fmt.Errorf("there are %d jobs, and there must be 1 to %d", len(w.Jobs), mostJobs)
	}
	for i := range w.Jobs {
		job := &w.Jobs[i]
		if job.Name == "" {
			job.Name = "job" + strconv.Itoa(i+1)
		}
		if slices.ContainsFunc(w.Jobs[:i], func(other traffic.Job) bool { return input.Fold(other.Name) == input.Fold(job.Name) }) {
			return fmt.Errorf("two jobs are named %s", input.Quote(job.Name))
		}
	}
	return nil
}

func (d *decoder) finishJob(n *document.Node, job *traffic.Job, prefix string) (err error) {
	if !gives(n, "tflops") {
		job.TFLOPS = 0 // it follows the accelerator; see equipHosts
	}
	if err := d.finishTrace(n, job); err != nil {
		return err
	}
	if job.Ends() {
		if err := d.finishLayout(n, job, prefix); err != nil {
			return err
		}
		return finishApplication(n, job)
	}
	for _, keys := range [][]string{keysOf[traffic.Program](), keysOf[traffic.Parallelism](), keysOf[traffic.Collectives]()} {
		if err := refuseKeys(n, keys, "a job that ends, and this one names no application, collective or trace"); err != nil {
			return err
		}
	}
	job.Program, job.Parallelism, job.Collectives = traffic.Program{}, traffic.Parallelism{}, traffic.Collectives{}
	if job.Arrivals != "bernoulli" {
		job.Slot = 0
	}
	switch {
	case job.Matrix != nil && job.Pattern != "":
		return errors.New("give either a pattern or a matrix")
	case job.Matrix != nil:
		return nil
	case job.Pattern == "":
		job.Pattern = "uniform"
	}
	job.Pattern, job.Params, err = d.parameters(n, reflect.TypeFor[traffic.Job](), job.Pattern, prefix)
	return err
}

// finishLayout reads the keys that arrange the ranks of an application, and refuses those that it does not have.
func (d *decoder) finishLayout(n *document.Node, job *traffic.Job, prefix string) (err error) {
	if job.Pattern != "" { // which is refused in its own words
		return nil
	}
	owner := strings.TrimSuffix(prefix, ".")
	jobType := reflect.TypeFor[traffic.Job]()
	layout := traffic.ApplicationLayout(job.Application)
	if layout == nil {
		_, err = d.declared(n, jobType, nil, owner, prefix)
		return err
	}
	job.Params, err = d.declared(n, jobType, layout.Params(), owner, prefix)
	return err
}

func (d *decoder) checkJobs(design *Design, root *document.Node) error {
	scenarios := root.Get("scenarios")
	switch {
	case design.Scenarios == nil && design.Workload == nil:
		design.Combine = ""
		design.Workload = new(traffic.Workload)
		return d.workload(&document.Node{Kind: document.Map}, design.Workload, "workload")
	case design.Scenarios == nil:
		design.Combine = ""
	case design.Workload != nil || len(design.Scenarios) == 0:
		return scenarios.Place.Errorf("give either a workload or a list of one or more scenarios")
	}
	if design.Endpoints == 0 {
		design.Endpoints = tracedEndpoints(design)
	}
	for i, s := range design.Jobs() {
		for _, earlier := range design.Jobs()[:i] {
			if earlier.Name == s.Name {
				return scenarios.Place.Errorf("two scenarios are named %s", input.Quote(s.Name))
			}
		}
		for n, job := range s.Workload.All() {
			if _, err := design.QoS.Find(job.Class); err != nil {
				return combination{d.place(jobPath(design, i, n)+".class").Errorf("%w", err)}
			}
		}
	}
	if design.Simulation.Duration > 0 && !slices.ContainsFunc(design.Jobs(), func(s traffic.Scenario) bool { return !s.Workload.Ends() }) {
		return d.place("simulation.duration").Errorf("an application runs to its end, so simulation.duration has no use; set its repeat")
	}
	return nil
}

func jobPath(design *Design, scenario, job int) string {
	path := "workload"
	if design.Workload == nil {
		path = fmt.Sprintf("scenarios.%d.workload", scenario)
	}
	if design.Jobs()[scenario].Workload.Jobs != nil {
		path += ".jobs." + strconv.Itoa(job)
	}
	return path
}

// layoutOf returns the layout of a job's pattern or application; nil if it has none.
func layoutOf(registry simcore.Registry, job traffic.Job) *program.Layout {
	if job.Pattern != "" {
		kind, _ := registry.Pattern(job.Pattern) // the decoder has found it
		return kind.Layout
	}
	return traffic.ApplicationLayout(job.Application)
}

// keyOfUnequalWork returns a key other than the load by which two jobs differ in their work, or "".
func keyOfUnequalWork(_ simcore.Registry, a, b traffic.Job) string {
	switch {
	case (a.Trace == nil) != (b.Trace == nil) || a.Trace != nil && a.Trace.Digest() != b.Trace.Digest():
		return "trace"
	case a.Ranks != b.Ranks:
		return "ranks"
	case a.Start != b.Start:
		return "start"
	}
	for _, f := range schema.Fields(reflect.TypeFor[traffic.Program]()) {
		if !reflect.DeepEqual(reflect.ValueOf(a.Program).FieldByIndex(f.Index).Interface(), reflect.ValueOf(b.Program).FieldByIndex(f.Index).Interface()) {
			return f.Name
		}
	}
	return ""
}
