package dse

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/spaces"
)

// space turns the genomes of a study into candidates for its evaluator.
type space struct {
	study     *spaces.Study
	evaluator *eval.Evaluator
}

// decoded is a genome with the design that it stands for, or the reason why there is none.
type decoded struct {
	genome search.Genome
	// active lists the genes that had a say in it.
	active []int
	design *spaces.Design
	err    error
}

func (s space) decode(genome search.Genome) decoded {
	d := decoded{genome: slices.Clone(genome)}
	d.design, d.active, d.err = s.study.Design(genome)
	return d
}

func (s space) resolve(d decoded) *eval.Candidate {
	if d.err == nil {
		return s.evaluator.Resolve(d.design)
	}
	var choices []int
	for _, gene := range d.active {
		choices = append(choices, gene, d.genome[gene])
	}
	return eval.Invalid(choices, d.err)
}

func (s space) candidateOf(d *design) *eval.Candidate {
	if d.candidate != nil {
		return d.candidate
	}
	return s.resolve(s.decode(d.prospect.Genome))
}

// candidatesOver returns those of some designs, with their figures to be taken over so many seeds.
func (s space) candidatesOver(designs []*design, seeds int) []*eval.Candidate {
	candidates := make([]*eval.Candidate, len(designs))
	for i, d := range designs {
		candidates[i] = s.candidateOf(d).Over(seeds)
	}
	return candidates
}

func (s space) evaluateBaseline(ctx context.Context, seeds int) (eval.Result, error) {
	r, err := s.evaluator.Reference(ctx, s.evaluator.Resolve(s.labelledBaseline()).Over(seeds))
	r.Baseline = true
	return r, err
}

// labelledBaseline returns the baseline with the keys marked that tell it from the designs of the space, in which it
// may not lie.
func (s space) labelledBaseline() *spaces.Design {
	baseline := *s.study.Baseline
	own := eval.Settings(s.study.Baseline)
	paths := slices.Clone(baseline.Varied)
	shared := map[string]bool{}
	for _, design := range s.study.Sample() {
		paths = append(paths, design.Varied...)
		for path, setting := range eval.Settings(design) {
			shared[path] = shared[path] || setting.String() == own[path].String()
		}
	}
	for path := range own {
		if same, known := shared[path]; known && !same {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	baseline.Varied = slices.Compact(paths)
	return &baseline
}

// usualKeyLength spares most keys a second allocation.
const usualKeyLength = 64

// keyOf spells a list of numbers, such as a genome, for use in a map.
func keyOf(numbers []int) string {
	text := make([]byte, 0, usualKeyLength)
	for _, n := range numbers {
		text = binary.AppendUvarint(text, uint64(n))
	}
	return string(text)
}

// activeKey is equal for genomes that differ only in genes without a say.
func (d decoded) activeKey() string {
	if d.active == nil {
		return keyOf(d.genome)
	}
	text := make([]byte, 0, usualKeyLength)
	for _, gene := range d.active {
		text = binary.AppendUvarint(text, uint64(gene))
		text = binary.AppendUvarint(text, uint64(d.genome[gene]))
	}
	return string(text)
}
