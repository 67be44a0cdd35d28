package program

import (
	"fmt"
	"slices"
)

// Program is what a rank does in one round. Any number of ranks may share one. It is made by a Builder.
type Program struct {
	Steps []Step
	// Needs counts the dependencies of each step.
	Needs []int32
	// Name, if not nil, names a step in messages as its file does, such as "node 17".
	Name func(step int32) string

	// Step i is followed by next[bounds[2i]:bounds[2i+1]] when it begins, and by the run after that when it ends.
	bounds, next []int32
}

// AfterStart returns the steps that wait for a step to begin.
func (p *Program) AfterStart(step int32) []int32 {
	return p.next[p.bounds[2*step]:p.bounds[2*step+1]]
}

// AfterEnd returns the steps that wait for a step to end.
func (p *Program) AfterEnd(step int32) []int32 {
	return p.next[p.bounds[2*step+1]:p.bounds[2*step+2]]
}

// followers returns the steps that wait for a step in either way.
func (p *Program) followers(step int32) []int32 {
	return p.next[p.bounds[2*step]:p.bounds[2*step+2]]
}

// Describe names a step.
func (p *Program) Describe(step int32) string {
	if p.Name != nil {
		return p.Name(step)
	}
	return fmt.Sprintf("step %d", step)
}

// Builder makes one Program. Its zero value is empty and ready.
type Builder struct {
	// Steps may be grown ahead, and changed, until Build.
	Steps []Step
	// Name becomes the program's.
	Name  func(step int32) string
	edges []edge
}

// edge makes a step wait for an event: 2i is the beginning of step i, and 2i+1 its end.
type edge struct{ event, step int32 }

// Add appends a step that begins when the given ones have ended, and returns its index.
func (b *Builder) Add(step Step, after ...int32) int32 {
	index := int32(len(b.Steps))
	b.Steps = append(b.Steps, step)
	for _, earlier := range after {
		b.After(index, earlier)
	}
	return index
}

// After makes a step wait for the end of another. Both must have been added by Build, in either order. An edge may
// repeat.
func (b *Builder) After(step, earlier int32) {
	b.edges = append(b.edges, edge{event: 2*earlier + 1, step: step})
}

// AfterStart is like After, but waits only for the other to begin.
func (b *Builder) AfterStart(step, earlier int32) {
	b.edges = append(b.edges, edge{event: 2 * earlier, step: step})
}

// Build returns the program. It fails if a dependency names a step that was never added, or if steps wait for each
// other in a cycle, which the error then names.
func (b *Builder) Build() (*Program, error) {
	p := &Program{
		Steps: b.Steps, Name: b.Name, Needs: make([]int32, len(b.Steps)),
		bounds: make([]int32, 2*len(b.Steps)+1), next: make([]int32, len(b.edges)),
	}
	steps := int32(len(b.Steps))
	for _, e := range b.edges {
		if e.step < 0 || e.step >= steps || e.event < 0 || e.event >= 2*steps {
			return nil, fmt.Errorf("step %d waits for step %d, but there are only %d steps", e.step, e.event>>1, steps)
		}
		p.bounds[e.event]++
		p.Needs[e.step]++
	}
	for i := 1; i < len(p.bounds); i++ {
		p.bounds[i] += p.bounds[i-1]
	}
	for _, e := range slices.Backward(b.edges) {
		p.bounds[e.event]--
		p.next[p.bounds[e.event]] = e.step
	}
	if cycle := p.cycle(); cycle != nil {
		return nil, p.cycleError(cycle)
	}
	return p, nil
}
