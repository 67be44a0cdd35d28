// Package cli is the netdse command line. A program that adds its own families or patterns to a registry gets the
// whole tool by calling Main.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/version"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore"
)

// The exit codes.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitInfeasible  = 3
	exitInterrupted = 130
)

// Main runs the command that the program's arguments give, and exits.
func Main(registry simcore.Registry) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second interrupt ends the program at once
	a := &app{registry: registry, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	os.Exit(a.run(ctx, os.Args[1:]))
}

type app struct {
	registry       simcore.Registry
	stdin          io.Reader
	stdout, stderr io.Writer
	format         formatFlag
	// args is the command line. In a job that explore has submitted, submitted is the study as it was then.
	args      []string
	submitted *studyCopy
}

// exit is an outcome that has its own exit code. It has no message if that has been said.
type exit struct {
	code    int
	message string
}

func (e exit) Error() string { return e.message }

func (a *app) run(ctx context.Context, args []string) int {
	started := false
	root := &cobra.Command{
		Use:   "netdse",
		Short: "Find the interconnection networks that are best on latency, energy and cost",
		Example: "  netdse explore --example cluster\n  netdse example cluster > mine.yaml\n" +
			"  netdse explore mine.yaml --set endpoints=2048",
		Version:       version.Program(),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(*cobra.Command, []string) { started = true },
	}
	root.PersistentFlags().Var(&a.format, "format", "table, json, csv or markdown")
	root.AddCommand(a.explore(), a.simulate(), a.sweep(), a.inspect(), a.report(), a.export(), a.ports(), a.importer(), a.example(), a.list())
	root.AddCommand(a.schema(), a.version())
	root.AddCommand(a.slurmJob(), a.slurmWorker())
	a.complete(root)
	a.args = args
	root.SetArgs(args)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	command, err := root.ExecuteContextC(ctx)
	outcome := exit{code: exitFailed}
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		a.sayf("netdse: interrupted")
		return exitInterrupted
	case !started:
		a.sayf("netdse: %s; see %s --help", strings.Join(strings.Fields(err.Error()), " "), command.CommandPath())
		return exitBadInput
	case input.IsError(err):
		outcome.code = exitBadInput
	default:
		errors.As(err, &outcome)
	}
	if err.Error() != "" {
		a.sayf("netdse: %s", err)
	}
	return outcome.code
}

// sayf writes a line to standard error.
func (a *app) sayf(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, reports.Plain(fmt.Sprintf(format, args...))) // there is nowhere to report a failure
}

func (a *app) warn(warnings []string) {
	for _, warning := range warnings {
		a.sayf("warning: %s", warning)
	}
}

type formatFlag struct{ reports.Format }

func (f *formatFlag) String() string { return string(f.Format) }
func (f *formatFlag) Type() string   { return "FORMAT" }

func (f *formatFlag) Set(name string) (err error) {
	f.Format, err = reports.ParseFormat(name)
	return err
}
