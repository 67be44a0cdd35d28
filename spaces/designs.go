package spaces

import (
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/spaces/internal/document"
)

// mostLookedAt is how many designs of a space are read, beside its sample, to learn what holds for all of them.
const mostLookedAt = 1000

// recipe is what makes one design of a study: the tree of its space or of its baseline, and the choices.
type recipe struct {
	study  *Study
	root   *document.Node
	genome search.Genome
}

func (r recipe) newDecoder() *decoder { return r.study.newDecoder(r.genome) }

// newDecoderWithPlaces returns a decoder that notes where each key was written, for messages.
func (r recipe) newDecoderWithPlaces() *decoder {
	d := r.newDecoder()
	d.places = map[string]input.Place{"": r.root.Place}
	return d
}

// Together returns copies of studies that are compared with each other, as the steps of a sweep are. What must hold for
// all designs of a study, such as equal pairs of ranks, or for some, such as that a key has an effect, then spans them
// all.
func Together(studies []*Study) []*Study {
	peers := make([]*Study, len(studies))
	for i, study := range studies {
		peers[i] = new(*study)
		peers[i].peers = peers
	}
	if len(peers) > 0 {
		pairs := peers[0].newPairing()
		for _, peer := range peers {
			peer.adopt(pairs)
		}
	}
	return peers
}

// Designs yields the sample and the baseline, and then every design of a small space or a fixed selection from a large
// one. A design may come more than once.
func (s *Study) Designs() iter.Seq[*Design] {
	return func(yield func(*Design) bool) {
		for r := range s.recipes() {
			if design, err := r.newDecoder().design(r.root); err == nil && !yield(s.pairs.settle(design)) {
				return
			}
		}
	}
}

// recipes yields the recipes of Designs, and some that make no design.
func (s *Study) recipes() iter.Seq[recipe] {
	return func(yield func(recipe) bool) {
		for _, peer := range s.peers {
			for _, r := range peer.findings.recipes {
				if !yield(r) {
					return
				}
			}
		}
		for _, peer := range s.peers {
			for genome := range peer.genomes(mostLookedAt / len(s.peers)) {
				if !yield(recipe{study: peer, root: peer.root, genome: genome}) {
					return
				}
			}
		}
	}
}

// genomes yields all ways to make the choices or, if there are more, so many at random. Without a choice it yields
// none.
func (s *Study) genomes(most int) iter.Seq[search.Genome] {
	return func(yield func(search.Genome) bool) {
		genome := make(search.Genome, len(s.decisions))
		if s.Size() <= float64(most) {
			for more := s.Size() > 1; more && yield(slices.Clone(genome)); {
				more = s.advance(genome)
			}
			return
		}
		rng := rand.New(rand.NewPCG(1, 2))
		for range most {
			for i, d := range s.decisions {
				genome[i] = rng.IntN(d.Size)
			}
			if !yield(slices.Clone(genome)) {
				return
			}
		}
	}
}

// advance turns a genome into the next, counting only in the choices that have a say. It reports whether there is one.
func (s *Study) advance(genome search.Genome) bool {
	d := s.newDecoder(genome)
	_, _ = d.design(s.root) // even a failure shows which choices led to it
	for _, gene := range slices.Backward(d.active) {
		genome[gene]++
		if genome[gene] < s.decisions[gene].Size {
			return true
		}
		genome[gene] = 0
	}
	return false
}

// Sample returns designs among which each option of each choice occurs, long ranges aside.
func (s *Study) Sample() []*Design {
	sample := make([]*Design, len(s.findings.sample))
	for i, design := range s.findings.sample {
		sample[i] = s.pairs.settle(design)
	}
	return sample
}

func (s *Study) sampleOfPeers() (sample []*Design) {
	for _, peer := range s.peers {
		sample = append(sample, peer.findings.sample...)
	}
	return sample
}
