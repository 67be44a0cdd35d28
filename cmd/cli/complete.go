package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/reports/export"
	"github.com/netdse/netdse/spaces"
)

// completeFolders completes an argument that is a results folder.
var completeFolders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

// completeFlags tells the shell the values of a command's flags, and of its subcommands'.
func (a *app) completeFlags(command *cobra.Command) {
	const word = cobra.ShellCompDirectiveNoFileComp
	for flag, complete := range map[string]cobra.CompletionFunc{
		"format":     among(reports.Formats, word),
		"example":    among(spaces.Examples, word),
		"to":         among(export.Formats, word),
		"over":       among(a.keyPaths, word),
		"set":        among(a.keyPaths, word|cobra.ShellCompDirectiveNoSpace), // "=VALUE" follows
		"objectives": among(objectiveNames, word),
	} {
		if command.LocalFlags().Lookup(flag) != nil {
			_ = command.RegisterFlagCompletionFunc(flag, complete) // it fails only for a flag that is missing
		}
	}
	for _, subcommand := range command.Commands() {
		a.completeFlags(subcommand)
	}
}

// among lists the values only when the shell asks for them.
func among(values func() []string, directive cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), directive
	}
}

// keyPaths leaves out the keys whose path holds a name of the user's.
func (a *app) keyPaths() (paths []string) {
	for _, key := range slices.Concat(spaces.Keys(), spaces.DeclaredKeys(a.registry)) {
		if !strings.Contains(key.Path, "NAME") {
			paths = append(paths, key.Path)
		}
	}
	return paths
}

func objectiveNames() (names []string) {
	for _, word := range metric.Words() {
		names = append(names, word.Text)
	}
	for _, m := range metric.All() {
		names = append(names, m.Name)
	}
	return names
}
