package spaces

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// CheckFair returns a bad-input error if the designs of the space are not given equal work, or not measured and
// priced alike. Such a space can be swept, but a ranking of it would reward the design that does least.
func (s *Study) CheckFair() error {
	if s.survey.unequal != nil {
		return s.survey.unequal
	}
	return s.checkEqualRanks()
}

func (v *survey) noteWork(design *Design, d *decoder) {
	if v.first == nil {
		v.first = design
	}
	if v.unequal != nil {
		return
	}
	const work = "the amount of work is not a design choice, since the design given least would win"
	first := v.first
	refuse := func(path, why string) {
		v.unequal = d.place(path).Errorf("%s differs between designs: %s; use netdse sweep, or scenarios", path, why)
	}
	sameScenario := func(a, b traffic.Scenario) bool { return a.Name == b.Name && a.Weight == b.Weight }
	switch {
	case design.Endpoints != first.Endpoints:
		refuse("endpoints", work)
	case !slices.EqualFunc(design.Jobs(), first.Jobs(), sameScenario) || design.Combine != first.Combine:
		refuse("scenarios", "every design must run the same ones")
	case text(design.Simulation) != text(first.Simulation):
		refuse("simulation", "every design must be measured alike")
	case text(design.Faults.Resolved()) != text(first.Faults.Resolved()):
		v.unequal = d.place("faults").Errorf("faults differs between designs, and the design with the fewest would win; use netdse sweep --over faults.fraction")
	case text(design.Catalogue) != text(first.Catalogue):
		refuse("catalogue", "every design must be priced alike")
	}
	link := d.study.endpointRate(design)
	firstLink := d.study.endpointRate(first)
	for i := 0; v.unequal == nil && i < len(design.Jobs()); i++ {
		jobs := design.Jobs()[i].Workload.All()
		firstJobs := first.Jobs()[i].Workload.All()
		if !slices.EqualFunc(jobs, firstJobs, func(a, b traffic.Job) bool { return len(jobs) == 1 || a.Name == b.Name }) {
			refuse(strings.TrimSuffix(jobPath(design, i, 0), ".0"), "every design must run the same ones")
		}
		for n := 0; v.unequal == nil && n < len(jobs); n++ {
			job := jobs[n]
			firstJob := firstJobs[n]
			path := jobPath(design, i, n)
			if design.Accelerator() != first.Accelerator() { // whose price pays for its speed
				job.TFLOPS = firstJob.TFLOPS
			}
			switch key := differingWork(job, firstJob); {
			case key != "":
				refuse(path+"."+key, work)
			case job.Load.Saturate && firstJob.Load.Saturate:
			case job.Load.Saturate == firstJob.Load.Saturate && job.Load.Of(link) == firstJob.Load.Of(firstLink):
			case job.Load != firstJob.Load:
				refuse(path+".load", work)
			default:
				v.unequal = d.place(path+".load").Errorf("the load is a fraction of the endpoint's link, whose rate differs between designs, "+
					"so they would carry unequal work; give %s.load as a rate, such as %s", path, job.Load.Of(min(link, firstLink)))
			}
		}
	}
}

// differingWork returns a key other than the load by which two jobs differ in their work, or "".
func differingWork(a, b traffic.Job) string {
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

func text[T any](value T) string {
	data, _ := json.Marshal(value) // a design holds nothing that JSON refuses
	return string(data)
}

// spell writes a design with the settings that have no effect left out.
func (s *Study) spell(design *Design) string {
	resolved := *design
	if blueprint, _ := s.Registry.Fit(design.Network, design.Jobs(), design.Simulation.Memory); blueprint != nil {
		resolved.Network = blueprint.Network
	}
	return text(resolved)
}
