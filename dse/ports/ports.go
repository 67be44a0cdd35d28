// Package ports finds the best way to share ports between two joined halves: the cards of an nD Twin torus node,
// or the chips of a twin switch.
package ports

import (
	"cmp"
	"runtime"

	"github.com/netdse/netdse/simcore"
)

// Options is what all questions about ports share. The zero value works.
type Options struct {
	// Traffic names a pattern or a matrix file; uniform by default.
	Traffic string
	// Set lists assignments "path.to.key=VALUE" to the study that the question stands for: a pattern's keys, the
	// width of links, and the settings of a simulation.
	Set []string
	// Registry is simcore.Builtin by default.
	Registry simcore.Registry
	// Seed fixes the searches and the random baseline.
	Seed int
	// Workers is by default one for each processor. It changes no result.
	Workers int
}

func (o Options) workers() int { return cmp.Or(max(0, o.Workers), runtime.GOMAXPROCS(0)) }

// The ways in which an answer is found.
const (
	Exhaustive = "exhaustive"
	Genetic    = "genetic"
	// Exact solves each node by itself, which is the optimum where nodes do not affect each other.
	Exact = "exact"
	// Local improves several random starts by moving ports.
	Local = "local search"
)
