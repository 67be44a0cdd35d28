package program

import (
	"fmt"
	"slices"
	"strings"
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
func (b *Builder) After(step, earlier int32) { b.edges = append(b.edges, edge{2*earlier + 1, step}) }

// AfterStart is like After, but waits only for the other to begin.
func (b *Builder) AfterStart(step, earlier int32) { b.edges = append(b.edges, edge{2 * earlier, step}) }

// Build returns the program, or an error that names steps that wait for each other in a cycle.
func (b *Builder) Build() (*Program, error) {
	p := &Program{
		Steps: b.Steps, Name: b.Name, Needs: make([]int32, len(b.Steps)),
		bounds: make([]int32, 2*len(b.Steps)+1), next: make([]int32, len(b.edges)),
	}
	for _, e := range b.edges {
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

// cycle returns steps of which each waits for the next and the last for the first, or nil.
func (p *Program) cycle() []int32 {
	needs := slices.Clone(p.Needs)
	order := make([]int32, 0, len(needs))
	for step, count := range needs {
		if count == 0 {
			order = append(order, int32(step))
		}
	}
	for i := 0; i < len(order); i++ {
		for _, next := range p.followers(order[i]) {
			needs[next]--
			if needs[next] == 0 {
				order = append(order, next)
			}
		}
	}
	if len(order) == len(needs) {
		return nil
	}
	waitsFor := make([]int32, len(needs))
	var stuck int32
	for step := range int32(len(needs)) {
		if needs[step] == 0 {
			continue
		}
		stuck = step
		for _, next := range p.followers(step) {
			waitsFor[next] = step
		}
	}
	for range needs { // enough to leave the steps that only hang on the cycle
		stuck = waitsFor[stuck]
	}
	cycle := []int32{stuck}
	for step := waitsFor[stuck]; step != stuck; step = waitsFor[step] {
		cycle = append(cycle, step)
	}
	return cycle
}

func (p *Program) cycleError(cycle []int32) error {
	const mostNamed = 6
	var names []string
	for _, step := range cycle[:min(len(cycle), mostNamed)] {
		names = append(names, p.Describe(step))
	}
	if len(cycle) > mostNamed {
		names = append(names, fmt.Sprintf("%d more", len(cycle)-mostNamed))
	}
	return fmt.Errorf("the dependencies form a cycle: %s waits for %s", names[0], strings.Join(append(names[1:], names[0]), ", then "))
}
