package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/netdse/netdse/reports"
)

// workers alternates between one worker and two, since a shared machine's pace drifts.
func (b bench) workers() (reports.Listing, error) {
	const rounds = 5
	l := reports.Listing{
		Name:   "Exploring the cluster example",
		Header: []string{"round", "1 worker, s", "2 workers, s", "speed-up"},
	}
	var speedUps []float64
	for round := range rounds {
		one, err := b.exploreCluster(round, 1)
		if err != nil {
			return l, err
		}
		two, err := b.exploreCluster(round, 2)
		if err != nil {
			return l, err
		}
		if !bytes.Equal(one.output, two.output) {
			return l, errors.New("the ranking depends on the number of workers")
		}
		speedUp := one.wall.Seconds() / two.wall.Seconds()
		speedUps = append(speedUps, speedUp)
		addRow(&l, fmt.Sprint(round+1), fixed(one.wall.Seconds(), 1), fixed(two.wall.Seconds(), 1), fixed(speedUp, 2))
	}
	addRow(&l, "median", "", "", fixed(middle(speedUps), 2))
	return l, nil
}

// exploreCluster starts from an empty folder.
func (b bench) exploreCluster(round, workers int) (timing, error) {
	out := filepath.Join(b.dir, fmt.Sprint(round, "-", workers))
	return b.once("explore", "--example", "cluster", "--format", "json", "--workers", fmt.Sprint(workers), "--out", out)
}
