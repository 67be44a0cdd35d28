package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

type sweepFlags struct {
	runFlags
	over          string
	loads, values []string
	figures       figureFlag
}

func (a *app) sweep() *cobra.Command {
	command := &cobra.Command{
		Use:     "sweep STUDY",
		Short:   "Give one curve for each design of a small space: latency against load, or any key against its values",
		Example: "  netdse sweep mine.yaml --loads 0.1,0.2,0.4\n  netdse sweep mine.yaml --over switch.vcs --values 2,4,8",
	}
	source := a.studyFlags(command)
	var flags sweepFlags
	flags.add(command, "keep the journal and the curves in the folder `DIR`")
	command.Flags().StringArrayVar(&flags.loads, "loads", nil, "the `LOADS`, between commas; by default a spread up to saturation")
	command.Flags().StringVar(&flags.over, "over", "", "sweep the key at this `PATH` in place of the load")
	command.Flags().StringArrayVar(&flags.values, "values", nil, "the `VALUES` of that key, between commas")
	command.Flags().Var(&flags.figures, "figure", "draw the curves as .svg, .pdf or .png; repeatable")
	command.RunE = func(command *cobra.Command, args []string) error {
		study, run, err := flags.prepare(source, args)
		if err != nil {
			return err
		}
		if _, err := eval.New(study, eval.Options{}); err != nil {
			return err
		}
		for _, note := range study.Notes() {
			a.sayf("note: %s", note)
		}
		var curves *dse.Curves
		err = a.inFolder(command.Context(), flags.runFlags, study, func(o dse.Options) (err error) {
			if curves, err = run(command.Context(), o); err != nil || o.Folder == nil {
				return err
			}
			return errors.Join(o.Folder.SaveCurves(curves),
				o.Folder.Write("sweep.csv", func(w io.Writer) error { return reports.Curves(w, curves, reports.Options{Format: reports.CSV}) }))
		})
		if err != nil {
			return err
		}
		return a.printCurves(curves, flags.figures)
	}
	return command
}

func (a *app) printCurves(curves *dse.Curves, figures figureFlag) error {
	if err := cmp.Or(reports.Curves(a.stdout, curves, reports.Options{Format: a.format.Format}), outcomeOfSweep(curves)); err != nil {
		return err
	}
	return drawFigures(figures, reports.CurvesFigure, curves)
}

type sweeper func(context.Context, dse.Options) (*dse.Curves, error)

func (f *sweepFlags) prepare(source *studySource, args []string) (*spaces.Study, sweeper, error) {
	const mostPoints = 1000
	loadTexts := splitList(f.loads)
	values := splitList(f.values)
	switch {
	case (f.over == "") != (len(values) == 0) || f.over != "" && f.loads != nil || f.loads != nil && len(loadTexts) == 0:
		return nil, nil, input.Errorf("give either --loads with its loads, or both --over and --values")
	case len(loadTexts)+len(values) > mostPoints:
		return nil, nil, input.Errorf("a curve has at most %d points", mostPoints)
	case f.over != "":
		studies, err := source.loadSteps(args, f.over, values)
		if err != nil {
			return nil, nil, err
		}
		steps := make([]dse.Step, len(values))
		for i, value := range values {
			steps[i] = dse.Step{Value: value, Study: studies[i]}
		}
		return steps[0].Study, func(ctx context.Context, o dse.Options) (*dse.Curves, error) {
			return dse.SweepKey(ctx, f.over, steps, o)
		}, nil
	}
	var loads []traffic.Load
	for _, text := range loadTexts {
		var load traffic.Load
		if err := load.UnmarshalText([]byte(text)); err != nil {
			return nil, nil, input.Place{Source: "--loads"}.Errorf("%w", err)
		}
		loads = append(loads, load)
	}
	study, err := source.load(args)
	return study, func(ctx context.Context, o dse.Options) (*dse.Curves, error) {
		return dse.SweepLoad(ctx, study, loads, o)
	}, err
}

// splitList cuts at the commas that stand outside brackets.
func splitList(lists []string) (items []string) {
	for _, list := range lists {
		depth, start := 0, 0
		for i, r := range list + "," {
			depth += strings.Count("[{", string(r)) - strings.Count("]}", string(r))
			if r != ',' || depth > 0 && i < len(list) {
				continue
			}
			if item := strings.TrimSpace(list[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}

// outcomeOfSweep is that of its first point, unless some point could be simulated.
func outcomeOfSweep(curves *dse.Curves) error {
	for _, curve := range curves.Curves {
		for _, point := range curve.Points {
			if point.Status == model.OK || point.Status == model.Saturated {
				return nil
			}
		}
	}
	return outcomeOf(curves.Curves[0].Points[0].Result)
}
