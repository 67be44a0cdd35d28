package reports

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/netdse/netdse/dse/ports"
)

// Splits writes the best split of a twin switch at each stage of a tree.
func Splits(w io.Writer, r *ports.Splits, o Options) error {
	return write(w, o.Format, r, func() grid { return stageRows(r.Stages, exact) }, func(d *document) {
		d.paragraph(fmt.Sprintf("%d-ary %d-tree of twin switches, traffic %s (%s). "+
			"Ports 0 to %d lead down and %d to %d up; stage 0 holds the leaves.",
			r.K, r.N, r.Traffic, r.Method, r.K-1, r.K, 2*r.K-1))
		d.paragraph("Paths between the chips of one switch:")
		d.table(stageRows(r.Stages, rounded))
		splits := mapped(r.Stages, func(s ports.Stage) string { return spaced(s.Chip0) })
		d.paragraph("For a study:")
		d.drawing([]string{"switch: {architecture: twin, split: " + strings.Join(splits, " / ") + "}"})
	})
}

func stageRows(stages []ports.Stage, number func(float64) string) grid {
	g := grid{header: []string{
		"stage", "chip0", "crossings", "worst", "mean",
		"down_vs_up", "paths", "internal_load", "own_split_busiest",
	}}
	for _, s := range stages {
		g.add(strconv.Itoa(s.Stage), spaced(s.Chip0), number(s.Crossings), number(s.Worst), number(s.Mean),
			number(s.DownVsUp), number(s.Paths), number(s.InternalLoad), number(s.OwnSplit))
	}
	return g
}
