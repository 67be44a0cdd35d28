package cli

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore/model"
)

// rankingFlags says how much of a ranking explore and report print.
type rankingFlags struct {
	top countFlag
	all bool
}

func (f *rankingFlags) add(command *cobra.Command) {
	command.Flags().Var(&f.top, "top", "show only the best N designs")
	command.Flags().BoolVar(&f.all, "all", false, "also list the designs that were not simulated")
}

func (a *app) printRanking(ranking *dse.Ranking, f rankingFlags) error {
	if a.format.Format == reports.CSV {
		a.warn(ranking.Notes)
	}
	if err := reports.Ranking(a.stdout, ranking, reports.Options{Format: a.format.Format, Top: int(f.top), All: f.all}); err != nil {
		return err
	}
	if misses := ranking.NearestMisses; len(misses) > 0 {
		if misses[0].Status == model.Deadlocked {
			return outcomeOf(misses[0])
		}
		return exit{exitInfeasible, "no design is feasible; the nearest is " + misses[0].Label + ": " + misses[0].Reason}
	}
	return nil
}

// figureFlag lists the files to draw. A wrong name is refused before any work is done.
type figureFlag []string

func (f *figureFlag) String() string { return "" }
func (f *figureFlag) Type() string   { return "FILE" }

func (f *figureFlag) Set(path string) error {
	*f = append(*f, path)
	_, err := reports.FigureFormat(path)
	return err
}

func drawFigures[T any](paths figureFlag, draw func(io.Writer, string, T) error, subject T) error {
	for _, path := range paths {
		format, _ := reports.FigureFormat(path) // Set has checked it
		if err := output.Replace(path, func(w io.Writer) error { return draw(w, format, subject) }); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) report() *cobra.Command {
	command := &cobra.Command{
		Use: "report DIR", Args: cobra.ExactArgs(1), Short: "Rank the results of a folder again, without simulating",
		Example: "  netdse report cluster.results --objectives latency_p99_ns,cost --weights cost=3\n" +
			"  netdse report cluster.results --where 'cost_usd < 3e6' --figure front.pdf",
	}
	var shown rankingFlags
	var figures figureFlag
	var objectives, weights, where []string
	shown.add(command)
	command.Flags().StringArrayVar(&objectives, "objectives", nil, "rank by these `METRICS`, between commas")
	command.Flags().StringArrayVar(&weights, "weights", nil, "order each front by these `WEIGHTS`: 2,1,1 or cost=3")
	command.Flags().StringArrayVar(&where, "where", nil, "keep only the designs that satisfy the expression `EXPR`; repeatable")
	command.Flags().Var(&figures, "figure", "draw the front, or a sweep's curves, as .svg, .pdf or .png; repeatable")
	html := command.Flags().String("html", "", "write this ranking's web page to `FILE`")
	command.RunE = func(command *cobra.Command, args []string) error {
		query := dse.Query{Objectives: splitList(objectives), Weights: splitList(weights), Where: where, Registry: a.registry}
		if objectives != nil && query.Objectives == nil || weights != nil && query.Weights == nil {
			return input.Errorf("--objectives and --weights need at least one value")
		}
		if *html != "" && !strings.HasPrefix(strings.ToLower(filepath.Ext(*html)), ".htm") {
			return input.Place{Source: *html}.Errorf("a page's name ends in .html")
		}
		if len(slices.Concat(objectives, weights, where)) == 0 && *html == "" {
			if curves, err := dse.OpenCurves(args[0]); err != nil {
				return err
			} else if curves != nil {
				return a.printCurves(curves, figures)
			}
		}
		ranking, err := dse.Open(command.Context(), args[0], a.registry)
		if err == nil {
			ranking, err = ranking.Ask(query)
		}
		if err == nil && *html != "" {
			err = output.Replace(*html, func(w io.Writer) error { return reports.HTML(w, ranking) })
		}
		if err == nil {
			err = a.printRanking(ranking, shown)
		}
		if err != nil {
			return err
		}
		return drawFigures(figures, reports.FrontFigure, ranking)
	}
	return command
}
