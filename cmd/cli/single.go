package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/reports"
)

func (a *app) simulate() *cobra.Command {
	command := &cobra.Command{Use: "simulate STUDY", Short: "Simulate one design and report on it in depth"}
	options := &eval.Options{Parts: true, Explain: true, Unranked: true}
	command.Flags().BoolVar(&options.Links, "links", false, "add a row for each directed link")
	return a.single(command, options, (*eval.Evaluator).Evaluate)
}

func (a *app) inspect() *cobra.Command {
	command := &cobra.Command{
		Use:   "inspect STUDY",
		Short: "Report one design's size, distances, bound, parts and deadlock check, without simulating",
	}
	return a.single(command, &eval.Options{Parts: true}, (*eval.Evaluator).Inspect)
}

// evaluation is the method of an evaluator that a command applies to its design.
type evaluation func(*eval.Evaluator, context.Context, *eval.Candidate) (eval.Result, error)

// single completes a command that reports on a study's only design.
func (a *app) single(command *cobra.Command, options *eval.Options, evaluate evaluation) *cobra.Command {
	source := a.studyFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		study, err := source.load(args)
		if err != nil {
			return err
		}
		design, err := study.Only()
		if err != nil {
			return err
		}
		evaluator, err := eval.New(study, *options)
		if err != nil {
			return err
		}
		result, err := evaluate(evaluator, command.Context(), evaluator.Resolve(design))
		if err != nil {
			return err
		}
		if beyondLimits(result) {
			return input.Errorf("the design cannot be simulated: %s", result.Reason)
		}
		if err := reports.Result(a.stdout, result, a.reportOptions()); err != nil {
			return err
		}
		return outcomeOf(result)
	}
	return command
}
