package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/reports/export"
)

func (a *app) export() *cobra.Command {
	var to, id string
	var rank int
	formats := strings.Join(export.Formats(), ", ")
	command := &cobra.Command{
		Use: "export DIR --to FORMAT", Short: "Print one design of a results folder in another tool's format", Args: cobra.ExactArgs(1),
		Example: "  netdse export cluster.results --to cables > cables.csv\n  netdse export cluster.results --to study --rank 3 > third.yaml",
	}
	flags := command.Flags()
	flags.StringVar(&to, "to", "", "the `FORMAT`: "+formats)
	flags.IntVar(&rank, "rank", 1, "the design's place `N` in the ranking")
	flags.StringVar(&id, "id", "", "in place of --rank: the `ID` of any stored design, or the start of it")
	command.RunE = func(command *cobra.Command, args []string) error {
		switch _, unknown := input.Match("export format", to, export.Formats()); {
		case to == "":
			return input.Errorf("--to is missing; use one of: %s", formats)
		case unknown != nil:
			return input.Errorf("%w", unknown)
		case flags.Changed("rank") && flags.Changed("id"):
			return input.Errorf("give --rank or --id, not both")
		case flags.Changed("format"):
			return input.Errorf("export takes no --format; --to names the format")
		}
		ranking, err := dse.Open(command.Context(), args[0], a.registry)
		if err != nil {
			return err
		}
		// The ranks are those that report shows, also for results that were stored under another rule.
		if ranking, err = ranking.Ask(dse.Query{Registry: a.registry}); err != nil {
			return err
		}
		source := export.Source{Name: ranking.Name, Objectives: ranking.Objectives, Registry: a.registry}
		if flags.Changed("id") {
			source.Result, err = designWithID(ranking, id)
		} else {
			source.Result, err = designAtRank(ranking, rank)
		}
		if err != nil {
			return err
		}
		warnings, err := export.Write(command.Context(), a.stdout, to, source)
		a.warn(slices.Concat(ranking.Notes, warnings))
		return err
	}
	return command
}

func designAtRank(ranking *dse.Ranking, rank int) (eval.Result, error) {
	ranked := 0
	for _, d := range ranking.Designs {
		ranked = max(ranked, d.Rank)
		if d.Rank == rank && rank > 0 {
			return d, nil
		}
	}
	if ranked == 0 {
		return eval.Result{}, exit{exitInfeasible, "no design is feasible, so none has a rank; --id exports any stored design"}
	}
	return eval.Result{}, input.Errorf("no design has the rank %d; the ranks are 1 to %d", rank, ranked)
}

func designWithID(ranking *dse.Ranking, prefix string) (found eval.Result, _ error) {
	start := strings.ToLower(strings.TrimSpace(prefix))
	for _, d := range slices.Concat(ranking.Designs, ranking.Dismissed) {
		if start == "" || !strings.HasPrefix(d.ID, start) || d.ID == found.ID {
			continue
		}
		if found.ID != "" {
			return found, input.Errorf("several ids start with %s, such as %s and %s; give more of it", input.Quote(prefix), found.ID, d.ID)
		}
		found = d
	}
	if found.ID == "" {
		return found, input.Errorf("no stored design has the id %s; designs.csv lists them", input.Quote(prefix))
	}
	return found, nil
}
