package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports/export"
	"github.com/netdse/netdse/spaces"
)

// complete tells the shell the values of a command's flags and arguments, and of its subcommands'.
func (a *app) complete(command *cobra.Command) {
	for flag, values := range map[string]func() []string{
		"format":     func() []string { return []string{"table", "json", "csv", "markdown"} },
		"example":    spaces.Examples,
		"to":         export.Formats,
		"over":       a.keyPaths,
		"set":        a.keyPaths,
		"objectives": metricNames,
	} {
		if command.LocalFlags().Lookup(flag) == nil {
			continue
		}
		directive := cobra.ShellCompDirectiveNoFileComp
		if flag == "set" { // "=VALUE" follows
			directive |= cobra.ShellCompDirectiveNoSpace
		}
		_ = command.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return values(), directive
		}) // it fails only for a flag that is missing
	}
	switch command.Name() {
	case "example":
		command.ValidArgsFunction = cobra.FixedCompletions(spaces.Examples(), cobra.ShellCompDirectiveNoFileComp)
	case "report", "export":
		command.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	}
	for _, subcommand := range command.Commands() {
		a.complete(subcommand)
	}
}

func (a *app) keyPaths() (paths []string) {
	for _, key := range slices.Concat(spaces.Keys(), spaces.DeclaredKeys(a.registry)) {
		if !strings.Contains(key.Path, "NAME") {
			paths = append(paths, key.Path)
		}
	}
	return paths
}

func metricNames() []string {
	names := []string{"latency", "energy", "cost", "throughput"}
	for _, m := range eval.Metrics() {
		names = append(names, m.Name)
	}
	return names
}
