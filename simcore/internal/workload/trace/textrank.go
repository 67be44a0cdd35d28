package trace

import (
	"fmt"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
)

// textRank builds the program of one rank of a text file.
type textRank struct {
	builder program.Builder
	// lines holds the line of each step.
	lines []int32
}

// add appends a step that stands on a line.
func (r *textRank) add(line int, step program.Step, after ...int32) int32 {
	r.lines = append(r.lines, int32(line))
	r.builder.Steps = grown(r.builder.Steps)
	return r.builder.Add(step, after...)
}

// build returns the programs of the ranks. A nil rank does nothing.
func build(source string, ranks []*textRank) ([]*program.Program, error) {
	idle, err := new(program.Builder).Build()
	if err != nil {
		return nil, err
	}
	programs := make([]*program.Program, len(ranks))
	for i, r := range ranks {
		if r == nil {
			programs[i] = idle
			continue
		}
		lines := r.lines // so that the program does not keep the builder alive
		r.builder.Name = func(step int32) string { return fmt.Sprint("line ", lines[step]) }
		programs[i], err = r.builder.Build()
		if err != nil {
			return nil, input.Place{Source: source}.Errorf("rank %d: %w", i, err)
		}
	}
	return programs, nil
}
