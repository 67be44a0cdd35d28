package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces/booksim"
)

func (a *app) importer() *cobra.Command {
	command := &cobra.Command{
		Use: "import TOOL", Short: "Print the study that equals another tool's configuration", Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			return input.Errorf("%w", input.Unknown("tool", args[0], []string{"booksim"}))
		},
	}
	command.AddCommand(&cobra.Command{
		Use:   "booksim CONFIG [key=value ...]",
		Short: "Print the study that equals a BookSim 2 configuration: one cycle is 1 ns, one flit is 64 bytes",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			config, source := a.stdin, "stdin"
			if args[0] != "-" {
				text, err := input.ReadFile(args[0], booksim.MaxBytes)
				if err != nil {
					return err
				}
				config, source = strings.NewReader(text), args[0]
			}
			imported, err := booksim.Import(config, source, args[1:])
			if err != nil {
				return err
			}
			a.warn(imported.Warnings)
			_, err = io.WriteString(a.stdout, imported.Study)
			return err
		},
	})
	return command
}
