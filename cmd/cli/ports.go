package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/dse/ports"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore/route"
)

func (a *app) ports() *cobra.Command {
	command := &cobra.Command{
		Use: "ports ndt|twin", Short: "Find the best wiring of an nD Twin torus's cards, or of a twin switch's chips", Args: cobra.ArbitraryArgs,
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

func (a *app) portsFlags(command *cobra.Command, o *ports.Options) {
	o.Registry, command.Args = a.registry, cobra.NoArgs
	command.Flags().StringVar(&o.Traffic, "traffic", "uniform", "a `PATTERN`, or a CSV file with a traffic matrix")
	command.Flags().StringArrayVar(&o.Set, "set", nil, "a pattern's keys, link widths or simulation settings, as `path.to.key=VALUE`; repeatable")
	command.Flags().Var((*countFlag)(&o.Workers), "workers", "by default one for each processor")
}

func (a *app) portsTwin() *cobra.Command {
	var q ports.Tree
	command := &cobra.Command{
		Use: "twin --k K --n N", Short: "Find the best split of a twin switch's ports at each stage of a k-ary n-tree",
		RunE: func(command *cobra.Command, _ []string) error {
			if q.K == 0 || q.N == 0 {
				return input.Errorf("give the tree as --k and --n, such as --k 4 --n 3")
			}
			splits, err := q.Split(command.Context())
			if err != nil {
				return err
			}
			return reports.Splits(a.stdout, splits, reports.Options{Format: a.format.Format})
		},
	}
	command.Flags().Var((*countFlag)(&q.K), "k", "a switch's ports down, and as many up")
	command.Flags().Var((*countFlag)(&q.N), "n", "stages")
	a.portsFlags(command, &q.Options)
	return command
}

// ndtFlags is the command line of ports ndt.
type ndtFlags struct {
	ports.NDT
	ports.Mixing
	n, top             countFlag
	k, routing, method string
	perNode            bool
}

func (a *app) portsNDT() *cobra.Command {
	f := &ndtFlags{}
	command := &cobra.Command{
		Use: "ndt --n N --k K", Short: "Rank the wirings of an nD Twin torus by their throughput bound, then by transit",
		Example: "  netdse ports ndt --n 3 --k 4 --simulate\n  netdse ports ndt --k 4x4x8 --traffic complement --per-node",
		RunE:    func(command *cobra.Command, _ []string) error { return a.runPortsNDT(command, f) },
	}
	flags := command.Flags()
	flags.Var(&f.n, "n", "dimensions")
	flags.StringVar(&f.k, "k", "", "nodes in a ring, `K`, or in each, as 4x4x8")
	flags.StringVar((*string)(&f.Ties), "ties", string(route.Split), "the `RULE` where both ways round a ring are equally long: split, positive or parity")
	flags.StringVar(&f.Order, "order", "", "the `DIMENSIONS` in the order in which routes correct them, as 0,2,1, or optimal; by default rising")
	flags.Var(&f.top, "top", "show only the best N wirings; by default 10 in a table, and else all")
	flags.StringVar(&f.method, "method", "auto", "`HOW` to rank: exhaustive, genetic, or auto for the first while that is quick")
	flags.BoolVar(&f.perNode, "per-node", false, "give each node its own wiring")
	flags.Var((*countFlag)(&f.Distinct), "distinct", "as --per-node, with at most N different wirings")
	flags.StringVar(&f.routing, "routing", "dor", "`NAME`: dor, or shortest for the shortest paths between cards, which implies --per-node")
	flags.Var((*countFlag)(&f.Effort), "effort", "let the search for each node's wiring do N times the work")
	flags.IntVar(&f.Seed, "seed", 1, "fixes the searches and the random wiring")
	flags.BoolVar(&f.Simulate, "simulate", false, "run the wirings that could win, and the worst, in the packet engine")
	a.portsFlags(command, &f.Options)
	return command
}

func (a *app) runPortsNDT(command *cobra.Command, f *ndtFlags) error {
	if err := f.resolve(); err != nil {
		return input.Errorf("%w", err)
	}
	if f.Simulate && a.format.Format == reports.CSV {
		return input.Errorf("CSV has no place for what --simulate measures; use another --format")
	}
	endProgress := func() {}
	if f.Simulate {
		display := a.newProgress()
		f.Progress = func(done, total int) { display.show(dse.Progress{Done: done, Total: total, Fresh: done}) }
		endProgress = display.end
	}
	report := reports.Options{Format: a.format.Format}
	warn := func(s ports.Subject) {
		if report.Format == reports.CSV {
			a.warn(s.Notes)
		}
	}
	if f.perNode {
		mixed, err := f.PerNode(command.Context(), f.Mixing)
		endProgress()
		if err != nil {
			return err
		}
		warn(mixed.Subject)
		return reports.MixedWiring(a.stdout, mixed, report)
	}
	if f.top == 0 && report.Format != reports.JSON && report.Format != reports.CSV {
		f.top = 10
	}
	ranking, err := f.Rank(command.Context(), int(f.top), f.method)
	endProgress()
	if err != nil {
		return err
	}
	warn(ranking.Subject)
	return reports.Wirings(a.stdout, ranking, report)
}

func (f *ndtFlags) resolve() error {
	for _, word := range strings.FieldsFunc(f.k, func(r rune) bool { return strings.ContainsRune("xX×*, []", r) }) {
		side, err := strconv.Atoi(word)
		if err != nil {
			return input.Errorf("--k takes a whole number, or several as 4x4x8, not %s", input.Quote(f.k))
		}
		f.Sides = append(f.Sides, side)
	}
	switch n := int(f.n); {
	case len(f.Sides) == 0 || len(f.Sides) == 1 && n == 0:
		return input.Errorf("give the torus as --n and --k, such as --n 3 --k 4, or as --k 4x4x8")
	case n > ports.MaxDimensions:
		return input.Errorf("--n is %d, and the limit is %d", n, ports.MaxDimensions)
	case len(f.Sides) == 1:
		f.Sides = slices.Repeat(f.Sides, n)
	case n > 0 && n != len(f.Sides):
		return input.Errorf("--n is %d, but --k lists %d sides", n, len(f.Sides))
	}
	routing, err := input.Match("routing", f.routing, []string{"shortest", "dor", "dort", "minimal"})
	if err != nil {
		return err
	}
	methods := []string{"auto", ports.Exhaustive, ports.Genetic}
	method, err := input.Match("method", f.method, methods)
	if err != nil {
		return err
	}
	f.Shortest = routing == 0
	f.method = methods[method]
	f.perNode = f.perNode || f.Shortest || f.Distinct > 0
	const mostEffort = 10_000
	switch {
	case f.perNode && (f.top > 0 || method > 0):
		return input.Errorf("--top and --method are for ranking single wirings, and do not go with a wiring for each node")
	case !f.perNode && f.Effort > 0:
		return input.Errorf("--effort is for --distinct and --routing shortest")
	case f.Effort > mostEffort:
		return input.Errorf("--effort is %d, and the limit is %d", f.Effort, mostEffort)
	}
	return nil
}
