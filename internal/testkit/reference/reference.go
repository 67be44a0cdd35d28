// Package reference holds BookSim 2's measurements, for the tests and the benchmark. They were taken with commit
// 28f4329 and seed 1. A run is common.cfg, its case's settings and its own overrides; zero_load comes from
// enumerating every route.
package reference

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/csv"
	"strconv"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/importers/booksim"
)

var (
	// Common is the configuration that all runs start from.
	//go:embed common.cfg
	Common string
	//go:embed cases.csv
	cases string
	//go:embed curves.csv
	curves string
)

// Run is one run of BookSim.
type Run struct {
	Case string
	// Use says what the run is good for: zero, latency, near_knee, saturated, adaptive or overload.
	Use              string
	Endpoints, Flits int
	// Latency and ZeroLoad are in cycles; Hops counts links between routers.
	Offered, Accepted, Latency, ZeroLoad, Hops float64
	// Settings holds what it adds to Common, as key=value.
	Settings []string
}

func rows(text string) [][]string {
	all, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		panic(err)
	}
	return all[1:]
}

func number(text string) float64 {
	x, err := strconv.ParseFloat(cmp.Or(text, "0"), 64)
	if err != nil {
		panic(err)
	}
	return x
}

// Runs returns all runs, case by case.
func Runs() (runs []Run) {
	byName := map[string][]string{}
	for _, row := range rows(cases) {
		byName[row[0]] = row
	}
	for _, row := range rows(curves) {
		itsCase := byName[row[0]]
		runs = append(runs, Run{
			Case:      row[0],
			Use:       row[1],
			Endpoints: int(number(row[2])),
			Flits:     int(number(row[3])),
			Offered:   number(row[4]),
			Latency:   number(row[5]),
			Accepted:  number(row[6]),
			Hops:      number(row[7]) - 1, // BookSim counts routers
			ZeroLoad:  number(itsCase[1]),
			Settings:  strings.Fields(itsCase[2] + " " + row[8]),
		})
	}
	return runs
}

// Simulate imports Common with the given settings, applies the assignments, and evaluates the study.
func Simulate(ctx context.Context, settings, assignments []string, o eval.Options) (eval.Result, error) {
	imported, err := booksim.Import(strings.NewReader(Common), "common.cfg", settings)
	if err != nil {
		return eval.Result{}, err
	}
	return Evaluate(ctx, imported.Study, assignments, o)
}

// Evaluate evaluates the one design of a study's text.
func Evaluate(ctx context.Context, text string, assignments []string, o eval.Options) (eval.Result, error) {
	study, err := spaces.Read(strings.NewReader(text), "study", spaces.Options{Set: assignments})
	if err != nil {
		return eval.Result{}, err
	}
	design, err := study.Only()
	if err != nil {
		return eval.Result{}, err
	}
	evaluator, err := eval.New(study, o)
	if err != nil {
		return eval.Result{}, err
	}
	return evaluator.Evaluate(ctx, evaluator.Resolve(design))
}
