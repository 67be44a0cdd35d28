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
	rows := func(number func(float64) string) grid {
		g := grid{header: []string{"stage", "chip0", "crossings", "worst", "mean", "down_vs_up", "paths", "internal_load", "own_split_busiest"}}
		for _, s := range r.Stages {
			g.add(strconv.Itoa(s.Stage), strings.Trim(fmt.Sprint(s.Chip0), "[]"), number(s.Crossings), number(s.Worst), number(s.Mean),
				number(s.DownVsUp), number(s.Paths), number(s.InternalLoad), number(s.OwnSplit))
		}
		return g
	}
	return write(w, o.Format, r, func() grid { return rows(exact) }, func(p *page) {
		p.paragraph(fmt.Sprintf("%d-ary %d-tree of twin switches, traffic %s (%s). Ports 0 to %d lead down and %d to %d up; stage 0 holds the leaves.",
			r.K, r.N, r.Traffic, r.Method, r.K-1, r.K, 2*r.K-1))
		p.paragraph("Paths between the chips of one switch:")
		g := rows(rounded)
		p.table(g)
		var splits []string
		for _, row := range g.rows {
			splits = append(splits, row[1])
		}
		p.paragraph("For a study:")
		p.drawing([]string{"switch: {architecture: twin, split: " + strings.Join(splits, " / ") + "}"})
	})
}
