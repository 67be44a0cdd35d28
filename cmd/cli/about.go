package cli

import (
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/internal/version"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// versions is what the version command prints.
type versions struct {
	Version string `json:"version"`
	Go      string `json:"go"`
	Model   int    `json:"model"`
	Study   int    `json:"study_format"`
	Journal int    `json:"journal_format"`
	Results int    `json:"results_format"`
}

func (a *app) version() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of the program, of its simulator and of its files",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.printVersions() },
	}
}

func (a *app) printVersions() error {
	v := versions{
		Version: version.Program(),
		Go:      fmt.Sprintf("%s %s/%s", runtime.Version(), runtime.GOOS, runtime.GOARCH),
		Model:   model.Version,
		Study:   version.Study,
		Journal: version.Journal,
		Results: version.Results,
	}
	if a.format.Format == reports.JSON {
		return json.NewEncoder(a.stdout).Encode(v)
	}
	_, err := fmt.Fprintf(a.stdout, "netdse %s (%s)\nsimulator %d; formats: study %d, journal %d, results %d\n",
		v.Version, v.Go, v.Model, v.Study, v.Journal, v.Results)
	return err
}

func (a *app) schema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a study file, for an editor",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			text, err := spaces.JSONSchema(a.registry)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(a.stdout, "%s\n", text)
			return err
		},
	}
}
