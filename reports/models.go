package reports

import (
	"fmt"
	"math"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// modelFinding says which model simulated some designs.
func modelFinding(designs ...eval.Result) string {
	var names []string
	picked := ""
	for _, d := range designs {
		if d.Model == "" {
			continue
		}
		names = append(names, d.Models()...)
		if d.Design != nil && d.Design.Simulation.Model == model.Auto {
			picked = ", picked by auto"
		}
	}
	if names == nil {
		return ""
	}
	return "Model: " + listed(distinct(names)) + picked + "." + seedsFinding(designs)
}

// seedsOf returns the number of seeds of which a result is the mean; 0 if it was not simulated.
func seedsOf(d eval.Result) int {
	if !d.Simulated || d.Design == nil {
		return 0
	}
	return d.Design.Simulation.Replicates
}

func seedsFinding(designs []eval.Result) string {
	fewest := math.MaxInt
	most := 0
	for _, d := range designs {
		if seeds := seedsOf(d); seeds > 0 {
			fewest = min(fewest, seeds)
			most = max(most, seeds)
		}
	}
	switch {
	case most <= 1:
		return ""
	case fewest == most:
		return fmt.Sprintf(" Means of %d seeds.", most)
	}
	return fmt.Sprintf(" Means of %d to %d seeds.", fewest, most)
}
