package spaces

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/traffic"
)

// CheckFair returns a bad-input error if the designs of the space are not given equal work, or not measured and
// priced alike. Such a space can be swept, but a ranking of it would reward the design that does least.
func (s *Study) CheckFair() error {
	if s.findings.unequal != nil {
		return s.findings.unequal
	}
	return s.checkEqualRanks()
}

// noteWork compares a design with the first, and keeps the first difference that makes a ranking unfair.
func (f *findings) noteWork(design *Design, d *decoder) {
	if f.first == nil {
		f.first = design
	}
	if f.unequal == nil {
		f.unequal = d.checkEqualConditions(design, f.first)
	}
	for i := 0; f.unequal == nil && i < len(design.Jobs()); i++ {
		f.unequal = d.checkEqualJobs(design, f.first, i)
	}
}

// The reasons for which a key may not differ between designs.
const (
	workIsNoChoice = "the amount of work is not a design choice, since the design given least would win"
	allRunTheSame  = "every design must run the same ones"
)

func (d *decoder) differs(path, why string) error {
	return d.place(path).Errorf("%s differs between designs: %s; use netdse sweep, or scenarios", path, why)
}

// checkEqualConditions compares all but the jobs.
func (d *decoder) checkEqualConditions(design, first *Design) error {
	sameScenario := func(a, b traffic.Scenario) bool { return a.Name == b.Name && a.Weight == b.Weight }
	switch {
	case design.Endpoints != first.Endpoints:
		return d.differs("endpoints", workIsNoChoice)
	case !slices.EqualFunc(design.Jobs(), first.Jobs(), sameScenario) || design.Combine != first.Combine:
		return d.differs("scenarios", allRunTheSame)
	case text(design.Simulation) != text(first.Simulation):
		return d.differs("simulation", "every design must be measured alike")
	case text(design.Faults.Canonical()) != text(first.Faults.Canonical()):
		return d.place("faults").Errorf("faults differs between designs, and the design with the fewest would win; " +
			"use netdse sweep --over faults.fraction")
	case text(design.Catalogue) != text(first.Catalogue):
		return d.differs("catalogue", "every design must be priced alike")
	}
	return nil
}

// checkEqualJobs compares the jobs of one scenario.
func (d *decoder) checkEqualJobs(design, first *Design, scenario int) error {
	jobs := design.Jobs()[scenario].Workload.All()
	firstJobs := first.Jobs()[scenario].Workload.All()
	sameName := func(a, b traffic.Job) bool { return len(jobs) == 1 || a.Name == b.Name }
	if !slices.EqualFunc(jobs, firstJobs, sameName) {
		return d.differs(strings.TrimSuffix(jobPath(design, scenario, 0), ".0"), allRunTheSame)
	}
	link := d.study.endpointRate(design)
	firstLink := d.study.endpointRate(first)
	for n, job := range jobs {
		firstJob := firstJobs[n]
		path := jobPath(design, scenario, n)
		if design.Accelerator() != first.Accelerator() { // whose price pays for its speed
			job = job.WithSpeed(firstJob.Speed())
		}
		if key := keyOfUnequalWork(d.study.Registry, job, firstJob); key != "" {
			return d.differs(path+"."+key, workIsNoChoice)
		}
		switch {
		case job.Load.Saturate && firstJob.Load.Saturate:
		case job.Load.Saturate == firstJob.Load.Saturate && job.Load.Of(link) == firstJob.Load.Of(firstLink):
		case job.Load != firstJob.Load:
			return d.differs(path+".load", workIsNoChoice)
		default:
			return d.place(path+".load").Errorf("the load is a fraction of the endpoint's link, "+
				"whose rate differs between designs, so they would carry unequal work; "+
				"give %s.load as a rate, such as %s", path, job.Load.Of(min(link, firstLink)))
		}
	}
	return nil
}

// text returns a value's JSON, by which parts of designs are compared.
func text[T any](value T) string {
	data, _ := json.Marshal(value) // a design holds nothing that JSON refuses
	return string(data)
}
