package dse

import (
	"encoding/binary"
	"slices"

	"github.com/netdse/netdse/dse/internal/screen"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// design is one distinct design of the space. A million of them must fit in memory, so most have no result.
type design struct {
	screen.Prospect
	id, family string
	// verdict is nil until the design has been estimated or evaluated.
	*verdict
	distance float64 // from feasible
	result   *eval.Result
	// candidate is kept from the design's first mention to its first verdict.
	candidate *eval.Candidate
	// tried says that it has been sent on to simulation, paid that it needed one, and envoy that it stands for its family.
	tried, paid, envoy bool
}

// verdict is shared by the designs that are counted together.
type verdict struct {
	status model.Status
	cause  string
	stage  eval.Stage
}

func (d *design) judged() bool { return d.verdict != nil }

func (d *design) simulated() bool { return d.result != nil && d.result.Simulated }

func (d *design) score(objectives []eval.Metric) search.Score {
	const setAside = 1e-15 // nearer than any infeasible design
	switch {
	case !d.judged():
		return search.Score{Violation: 1, Free: true}
	case d.status != model.OK:
		return search.Score{Violation: d.distance, Free: !d.paid}
	case d.paid:
		return search.Score{Objectives: point(*d.result, objectives)}
	}
	return search.Score{Violation: setAside, Free: true}
}

func genomesOf(designs []*design) (genomes []search.Genome) {
	for _, d := range designs {
		genomes = append(genomes, slices.Clone(d.Genome))
	}
	return genomes
}

// census holds the designs that an exploration has met.
type census struct {
	byID map[string]*design
	// designs holds those with a verdict, in order. Those from lastPaid on came after the last one that was simulated.
	designs  []*design
	lastPaid int
	// exhausted says that it holds the whole space.
	exhausted bool

	verdicts map[verdict]*verdict
	actives  map[string][]int
}

func newCensus() census {
	return census{byID: map[string]*design{}, verdicts: map[verdict]*verdict{}, actives: map[string][]int{}}
}

// key spells the values of some genes, or of all.
func key(genome search.Genome, genes []int) string {
	text := make([]byte, 0, 64)
	for _, gene := range genes {
		text = binary.AppendUvarint(binary.AppendUvarint(text, uint64(gene)), uint64(genome[gene]))
	}
	for i := 0; genes == nil && i < len(genome); i++ {
		text = binary.AppendUvarint(text, uint64(genome[i]))
	}
	return string(text)
}

// spelling is a genome that has been decoded.
type spelling struct {
	genome search.Genome
	active []int
	design *spaces.Design
	err    error
}

func (x *exploration) decode(genome search.Genome) spelling {
	s := spelling{genome: slices.Clone(genome)}
	s.design, s.active, s.err = x.study.Design(genome)
	return s
}

func (x *exploration) resolve(s spelling) *eval.Candidate {
	if s.err == nil {
		return x.evaluator.Resolve(s.design)
	}
	var choices []int
	for _, gene := range s.active {
		choices = append(choices, gene, s.genome[gene])
	}
	return eval.Invalid(choices, s.err)
}

func (x *exploration) candidateOf(d *design) *eval.Candidate {
	if d.candidate != nil {
		return d.candidate
	}
	return x.resolve(x.decode(d.Genome))
}

// meet returns the design that a genome stands for, and the genome's active genes.
func (x *exploration) meet(genome search.Genome) (*design, []int) {
	s := x.decode(genome)
	d, _ := x.enrol(s, x.resolve(s))
	return d, s.active
}

// enrol keeps the first spelling of each design.
func (c *census) enrol(s spelling, candidate *eval.Candidate) (d *design, isNew bool) {
	d = c.byID[candidate.ID]
	if d != nil {
		return d, false
	}
	genes := key(s.active, nil)
	if c.actives[genes] == nil {
		c.actives[genes] = s.active
	}
	d = &design{id: candidate.ID, candidate: candidate, Prospect: screen.Prospect{Genome: s.genome, Active: c.actives[genes]}}
	if candidate.Design != nil {
		d.family = candidate.Design.Topology.Family
	}
	c.byID[d.id] = d
	return d, true
}

// record gives a design its latest result. One that is not kept can be worked out again for the report.
func (c *census) record(d *design, r eval.Result, keep bool) {
	if !d.judged() {
		c.designs = append(c.designs, d)
	}
	v := verdict{r.Status, r.Cause, r.Stage}
	if c.verdicts[v] == nil {
		c.verdicts[v] = new(v)
	}
	d.verdict, d.distance, d.candidate, d.result = c.verdicts[v], distance(r), nil, nil
	if keep {
		d.result = new(r)
	}
}

// forgetUnjudged drops what the main search met beyond its end, so that the closing stages depend on its evaluations alone.
// A search that a budget ends has judged nothing after its last simulation, so one that the clock cut forgets that too.
func (c *census) forgetUnjudged(cut bool) {
	if cut {
		for _, d := range c.designs[c.lastPaid:] {
			d.verdict = nil
		}
		c.designs = c.designs[:c.lastPaid]
	}
	for id, d := range c.byID {
		if !d.judged() {
			delete(c.byID, id)
		}
	}
}
