package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/netdse/netdse/reports"
)

func (b bench) workers() (reports.Listing, error) {
	l := reports.Listing{Name: "Exploring the cluster example", Header: []string{"workers", "wall s", "CPU s", "speed-up"}}
	var alone timing
	for _, workers := range []string{"1", "2"} {
		t, err := timed(b.netdse, "explore", "--example", "cluster", "--format", "json", "--workers", workers, "--out", filepath.Join(b.dir, workers))
		if err != nil {
			return l, err
		}
		if alone.output == nil {
			alone = t
		} else if !bytes.Equal(t.output, alone.output) {
			return l, errors.New("the ranking depends on the number of workers")
		}
		l.Rows = append(l.Rows, []string{
			workers, fmt.Sprintf("%.1f", t.wall.Seconds()), fmt.Sprintf("%.1f", t.cpu.Seconds()), fmt.Sprintf("%.2f", alone.wall.Seconds()/t.wall.Seconds()),
		})
	}
	return l, nil
}
