package cli

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/cmd/internal/slurm"
	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/spaces"
)

// runFlags is what explore and sweep share.
type runFlags struct {
	out     string
	workers countFlag
}

func (f *runFlags) add(command *cobra.Command, outHelp string) {
	command.Flags().StringVar(&f.out, "out", "", outHelp)
	command.Flags().Var(&f.workers, "workers", "designs to evaluate at once; by default one for each processor")
}

const resumeAdvice = "The finished simulations are kept in %s; run the same command to resume."

// inFolder runs work with a progress display and, if a folder is named, with its journal.
func (a *app) inFolder(ctx context.Context, f runFlags, study *spaces.Study, work func(dse.Options) error) (err error) {
	options := dse.Options{Workers: int(f.workers)}
	if f.out != "" {
		if options.Folder, err = dse.OpenFolder(f.out); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, options.Folder.Close()) }()
		a.warn(options.Folder.Warnings())
		if err := options.Folder.WriteStudy(study); err != nil {
			return err
		}
	}
	display := a.newProgress()
	options.Progress = display.show
	err = work(options)
	display.end()
	if ctx.Err() != nil && f.out != "" {
		a.sayf(resumeAdvice, f.out)
	}
	return err
}

func defaultFolder(name string) string {
	const longest = 50
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) && !strings.ContainsRune("._-", r) })
	runes := []rune(strings.Trim(strings.Join(words, "-"), ".-"))
	if len(runes) == 0 {
		return "study.results"
	}
	return string(runes[:min(len(runes), longest)]) + ".results"
}

func (a *app) explore() *cobra.Command {
	command := &cobra.Command{
		Use:     "explore STUDY [--slurm [-- SBATCH_OPTION...]]",
		Short:   "Search a space of designs and rank them; run again, it resumes",
		Example: "  netdse explore --example cluster\n  netdse explore mine.yaml --slurm -- --nodes=4 --exclusive --time=2:00:00",
	}
	source := a.studyFlags(command)
	var flags runFlags
	var shown rankingFlags
	flags.add(command, "the results folder `DIR`; by default the study's name with .results")
	shown.add(command)
	dryRun := command.Flags().Bool("dry-run", false, "check the study, and print the size of its space and the time to expect")
	cluster := addSlurmFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		study, err := cluster.load(source, args)
		if err != nil {
			return err
		}
		if *dryRun {
			plan, err := dse.Expect(command.Context(), study, dse.Options{Workers: int(flags.workers)})
			if err != nil {
				return err
			}
			return reports.Plan(a.stdout, plan, reports.Options{Format: a.format.Format})
		}
		plan, err := dse.NewPlan(study)
		if err != nil {
			return err
		}
		if flags.out == "" {
			flags.out = defaultFolder(study.Name)
		}
		switch ctx := command.Context(); {
		case !cluster.wanted:
			return a.runExploration(ctx, study, flags, shown, dse.Run)
		case slurm.Allocation() == "":
			return a.submit(ctx, cluster, flags)
		default:
			run, err := a.inAllocation(ctx, cluster, plan)
			if err != nil {
				return err
			}
			return a.runExploration(ctx, study, flags, shown, run)
		}
	}
	return command
}

// explorer is dse.Run, here or on a cluster.
type explorer func(context.Context, *spaces.Study, dse.Options) (*dse.Ranking, error)

func (a *app) runExploration(ctx context.Context, study *spaces.Study, flags runFlags, shown rankingFlags, run explorer) error {
	start := time.Now()
	var ranking *dse.Ranking
	err := a.inFolder(ctx, flags, study, func(o dse.Options) (err error) {
		if ranking, err = run(ctx, study, o); err != nil {
			return err
		}
		return errors.Join(o.Folder.Save(ranking),
			o.Folder.Write("report.html", func(w io.Writer) error { return reports.HTML(w, ranking) }),
			o.Folder.Write("designs.csv", func(w io.Writer) error { return reports.Designs(w, slices.Concat(ranking.Designs, ranking.Dismissed)) }),
			o.Folder.Write("front.csv", func(w io.Writer) error { return reports.Designs(w, ranking.Front()) }))
	})
	if err != nil {
		return err
	}
	// Nothing is known of a design that is too large, so the study cannot be said to have none that is feasible.
	if i := slices.IndexFunc(ranking.Dismissed, beyondLimits); i >= 0 && len(ranking.Designs) == 0 {
		return input.Errorf("no design can be simulated; for %s, %s", ranking.Dismissed[i].Label, ranking.Dismissed[i].Reason)
	}
	designs := map[bool]string{true: "design", false: "designs"}[ranking.Simulations == 1]
	a.sayf("Simulated %d %s in %s; open %s to explore the results.", ranking.Simulations, designs, time.Since(start).Round(time.Second/10), filepath.Join(flags.out, "report.html"))
	return a.printRanking(ranking, shown)
}
