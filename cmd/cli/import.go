package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces/booksim"
	"github.com/netdse/netdse/spaces/opensm"
)

// conversion reads another tool's file, and returns YAML and warnings.
type conversion func(file io.Reader, source string, args []string) (string, []string, error)

func (a *app) importer() *cobra.Command {
	command := &cobra.Command{
		Use: "import TOOL", Short: "Print the study that equals another tool's configuration", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return input.Errorf("%w", input.Unknown("tool", args[0], []string{"booksim", "opensm"}))
		},
	}
	command.AddCommand(&cobra.Command{
		Use: "booksim CONFIG [key=value ...]", Args: cobra.MinimumNArgs(1),
		Short: "Print the study that equals a BookSim 2 configuration: one cycle is 1 ns, one flit is 64 bytes",
		RunE: a.convert(booksim.MaxBytes, func(file io.Reader, source string, overrides []string) (string, []string, error) {
			imported, err := booksim.Import(file, source, overrides)
			return imported.Study, imported.Warnings, err
		}),
	}, &cobra.Command{
		Use: "opensm FILE", Args: cobra.ExactArgs(1), Short: "Print the qos section that equals an OpenSM options file",
		RunE: a.convert(opensm.MaxBytes, func(file io.Reader, source string, _ []string) (string, []string, error) {
			imported, err := opensm.Import(file, source)
			return imported.Section, imported.Warnings, err
		}),
	})
	return command
}

func (a *app) convert(limit int64, read conversion) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		file, source := a.stdin, "stdin"
		if args[0] != "-" {
			text, err := input.ReadFile(args[0], limit)
			if err != nil {
				return err
			}
			file, source = strings.NewReader(text), args[0]
		}
		yaml, warnings, err := read(file, source, args[1:])
		if err != nil {
			return err
		}
		a.warn(warnings)
		_, err = io.WriteString(a.stdout, yaml)
		return err
	}
}
