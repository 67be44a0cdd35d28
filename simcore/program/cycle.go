package program

import (
	"fmt"
	"slices"
	"strings"
)

// cycle returns steps of which each waits for the next and the last for the first, or nil.
func (p *Program) cycle() []int32 {
	needs := p.unmetNeeds()
	if !slices.ContainsFunc(needs, func(count int32) bool { return count > 0 }) {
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

// unmetNeeds runs every step that can run, and returns how many dependencies each still waits for.
func (p *Program) unmetNeeds() []int32 {
	needs := slices.Clone(p.Needs)
	ready := make([]int32, 0, len(needs))
	for step, count := range needs {
		if count == 0 {
			ready = append(ready, int32(step))
		}
	}
	for i := 0; i < len(ready); i++ {
		for _, next := range p.followers(ready[i]) {
			needs[next]--
			if needs[next] == 0 {
				ready = append(ready, next)
			}
		}
	}
	return needs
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
	awaited := strings.Join(append(names[1:], names[0]), ", then ")
	return fmt.Errorf("the dependencies form a cycle: %s waits for %s", names[0], awaited)
}
