package cli

import (
	"github.com/spf13/cobra"

	"github.com/netdse/netdse/dse/ports"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/reports"
)

func (a *app) ports() *cobra.Command {
	command := &cobra.Command{
		Use:                "ports ndt|twin",
		Short:              "Find the best wiring of an nD Twin torus's cards, or of a twin switch's chips",
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return input.Errorf("name the kind: ports ndt --n 3 --k 4, or ports twin --k 4 --n 3")
			}
			return input.Errorf("%w", input.Unknown("kind", args[0], []string{"ndt", "twin"}))
		},
	}
	command.AddCommand(a.portsNDT(), a.portsTwin())
	return command
}

// portsFlags adds the flags that both kinds share.
func (a *app) portsFlags(command *cobra.Command, o *ports.Options) {
	o.Registry = a.registry
	command.Args = cobra.NoArgs
	command.Flags().StringVar(&o.Traffic, "traffic", "uniform", "a `PATTERN`, or a CSV file with a traffic matrix")
	command.Flags().StringArrayVar(&o.Set, "set", nil,
		"a pattern's keys, link widths or simulation settings, as `path.to.key=VALUE`; repeatable")
	command.Flags().Var((*countFlag)(&o.Workers), "workers", "by default one for each processor")
}

func (a *app) portsTwin() *cobra.Command {
	var q ports.Tree
	command := &cobra.Command{
		Use:   "twin --k K --n N",
		Short: "Find the best split of a twin switch's ports at each stage of a k-ary n-tree",
		RunE: func(command *cobra.Command, _ []string) error {
			if q.K == 0 || q.N == 0 {
				return input.Errorf("give the tree as --k and --n, such as --k 4 --n 3")
			}
			splits, err := q.Split(command.Context())
			if err != nil {
				return err
			}
			return reports.Splits(a.stdout, splits, a.reportOptions())
		},
	}
	command.Flags().Var((*countFlag)(&q.K), "k", "a switch's ports down, and as many up")
	command.Flags().Var((*countFlag)(&q.N), "n", "stages")
	a.portsFlags(command, &q.Options)
	return command
}
