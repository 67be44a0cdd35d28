package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/netdse/netdse/reports"
)

func init() {
	tables["workers"] = bench.workers
}

// workers alternates between one worker and two, since a shared machine's pace drifts.
func (b bench) workers() (reports.Listing, error) {
	const rounds = 5
	l := reports.Listing{Name: "Exploring the cluster example", Header: []string{"round", "1 worker, s", "2 workers, s", "speed-up"}}
	var speedUps []float64
	for round := range rounds {
		var runs [2]timing
		for i := range runs {
			var err error
			out := filepath.Join(b.dir, fmt.Sprint(round, "-", i))
			if runs[i], err = timed(b.netdse, "explore", "--example", "cluster", "--format", "json", "--workers", fmt.Sprint(i+1), "--out", out); err != nil {
				return l, err
			}
		}
		if !bytes.Equal(runs[0].output, runs[1].output) {
			return l, errors.New("the ranking depends on the number of workers")
		}
		one := runs[0].wall.Seconds()
		two := runs[1].wall.Seconds()
		speedUps = append(speedUps, one/two)
		l.Rows = append(l.Rows, []string{fmt.Sprint(round + 1), fmt.Sprintf("%.1f", one), fmt.Sprintf("%.1f", two), fmt.Sprintf("%.2f", one/two)})
	}
	slices.Sort(speedUps)
	l.Rows = append(l.Rows, []string{"median", "", "", fmt.Sprintf("%.2f", speedUps[rounds/2])})
	return l, nil
}
