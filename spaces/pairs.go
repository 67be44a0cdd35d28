package spaces

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
)

// pairing gives the designs of a study the same pairs of ranks, in jobs whose pairs would follow each design's own
// shape. A nil pairing changes nothing.
type pairing struct {
	registry simcore.Registry
	shapes   *shapes
	// agreed holds the value that all designs have of themselves, and contested the arrangements on which they differ.
	agreed    map[arrangement]param.Value
	contested map[arrangement]bool
}

// arrangement is a layout of so many ranks.
type arrangement struct {
	layout *program.Layout
	ranks  int
}

// openJob is a job that leaves its layout to the study.
type openJob struct {
	arrangement   arrangement
	scenario, job int
	// own is the value of the layout's key that the design's own shape gives.
	own param.Value
}

// newPairing compares the shapes of the study's designs. It returns nil if no job depends on them.
func (s *Study) newPairing() *pairing {
	p := &pairing{
		registry: s.Registry, shapes: &shapes{registry: s.Registry},
		agreed: map[arrangement]param.Value{}, contested: map[arrangement]bool{},
	}
	sample := s.sampleOfPeers()
	if len(sample) == 1 || !slices.ContainsFunc(sample, p.hasOpenJob) {
		return nil
	}
	for r := range s.recipes() {
		design, err := r.newDecoder().design(r.root)
		if err != nil {
			continue
		}
		for _, open := range p.openJobs(design) {
			if first, seen := p.agreed[open.arrangement]; !seen {
				p.agreed[open.arrangement] = open.own
			} else if first.String() != open.own.String() {
				p.contested[open.arrangement] = true
			}
		}
	}
	return p
}

// adopt makes the study's designs follow a pairing.
func (s *Study) adopt(p *pairing) {
	s.pairs = p
	if s.findings.baseline != nil {
		s.Baseline = p.settle(s.findings.baseline)
	}
}

// openLayout returns the layout that a job leaves to the study, or nil.
func (p *pairing) openLayout(job traffic.Job) *program.Layout {
	layout := layoutOf(p.registry, job)
	if layout == nil || !layout.Open(job.Params) {
		return nil
	}
	return layout
}

func (p *pairing) hasOpenJob(design *Design) bool {
	return design.hasJob(func(job traffic.Job) bool { return p.openLayout(job) != nil })
}

// openJobs lists none for a design that cannot hold its jobs.
func (p *pairing) openJobs(design *Design) (open []openJob) {
	if !p.hasOpenJob(design) {
		return nil
	}
	blueprint := p.shapes.of(design)
	if blueprint == nil {
		return nil
	}
	for i, scenario := range design.Jobs() {
		all, err := blueprint.Ranks(scenario.Workload)
		if err != nil {
			return nil
		}
		for n, ranks := range all {
			if layout := p.openLayout(scenario.Workload.All()[n]); layout != nil && ranks.Count > 0 {
				arranged := arrangement{layout: layout, ranks: ranks.Count}
				open = append(open, openJob{arrangement: arranged, scenario: i, job: n, own: layout.Own(ranks)})
			}
		}
	}
	return open
}

// settle returns the design with the study's layouts written into its jobs, so that it has the same pairs on its own.
// Where all designs agree it is left as it is.
func (p *pairing) settle(design *Design) *Design {
	if p == nil {
		return design
	}
	for _, open := range p.openJobs(design) {
		value, seen := p.agreed[open.arrangement]
		if !seen || p.contested[open.arrangement] {
			value = open.arrangement.layout.Common(open.arrangement.ranks)
		} else if value.String() == open.own.String() {
			continue
		}
		design = withJobKey(design, open, value)
	}
	return design
}

func withJobKey(design *Design, open openJob, value param.Value) *Design {
	return design.WithWorkloads(func(scenario int, w traffic.Workload) traffic.Workload {
		index := 0
		return w.With(func(job *traffic.Job) {
			if scenario == open.scenario && index == open.job {
				job.Params = job.Params.With(open.arrangement.layout.Key.Name, value)
			}
			index++
		})
	})
}

// Notes says what the study has chosen so that its designs do equal work.
func (s *Study) Notes() (notes []string) {
	if s.pairs == nil {
		return nil
	}
	for a := range s.pairs.contested {
		key := a.layout.Key.Name
		notes = append(notes, fmt.Sprintf("the designs differ in shape, so all get the same pairs of ranks, "+
			"those of %s: %s; give the job its %s for other pairs, or pairs: per-design for each design's own",
			key, a.layout.Common(a.ranks), key))
	}
	return slices.Compact(slices.Sorted(slices.Values(notes)))
}
