package dse_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/version"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/spaces"
)

func parsed(data []byte) (value any) {
	testkit.Must(0, json.Unmarshal(data, &value))
	return value
}

// keeps fails unless every value that was stored is in what was opened. A later version may add keys.
func keeps(t *testing.T, path string, opened, stored any) {
	t.Helper()
	switch stored := stored.(type) {
	case map[string]any:
		mapping, _ := opened.(map[string]any)
		for key, value := range stored {
			if key != "simulations" && key != "notes" || path != "" { // which tell of this invocation
				keeps(t, path+"."+key, mapping[key], value)
			}
		}
	case []any:
		list, _ := opened.([]any)
		if len(list) != len(stored) {
			t.Fatalf("%s has %d items, want %d", path, len(list), len(stored))
		}
		for i, value := range stored {
			keeps(t, fmt.Sprint(path, ".", i), list[i], value)
		}
	default:
		if opened != stored {
			t.Errorf("%s is %v, want %v", path, opened, stored)
		}
	}
}

// formerDefaults states what the stored studies leave to defaults that have changed since, as CHANGELOG.md gives it.
var formerDefaults = []string{"scenarios.1.workload.algorithm=ring"}

// The folders under testdata were written by releases, and must never be changed. A new format gets a new one.
func TestTheResultsOfEveryFormatOpenWhole(t *testing.T) {
	for format := 1; format <= max(version.Results, version.Journal); format++ {
		dir := t.TempDir()
		testkit.Must(0, os.CopyFS(dir, os.DirFS(fmt.Sprint("testdata/format-", format))))
		stored := func(file, key string) any {
			return parsed(testkit.Must(os.ReadFile(filepath.Join(dir, file)))).(map[string]any)[key]
		}
		explored := filepath.Join(dir, "explored")
		ranking := testkit.Must(dse.Open(t.Context(), explored, simcore.Builtin()))
		keeps(t, "", parsed(testkit.Must(json.Marshal(ranking))), stored("explored/results.json", "ranking"))
		keeps(t, "dismissed", parsed(testkit.Must(json.Marshal(ranking.Dismissed))),
			stored("explored/results.json", "dismissed"))
		testkit.Must(0, reports.HTML(io.Discard, testkit.Must(ranking.Ask(dse.Query{Objectives: []string{"power_w"}}))))
		curves := testkit.Must(dse.OpenCurves(filepath.Join(dir, "swept")))
		keeps(t, "", parsed(testkit.Must(json.Marshal(curves))), stored("swept/sweep.json", "curves"))

		folder := testkit.Must(dse.OpenFolder(explored))
		study := testkit.Must(spaces.Load(filepath.Join(explored, "study.yaml"), spaces.Options{Set: formerDefaults}))
		again := testkit.Must(dse.Run(t.Context(), study, dse.Options{Folder: folder}))
		testkit.Must(0, folder.Close())
		if folder.Warnings() != nil || again.Model == ranking.Model && again.Simulations > 0 {
			t.Errorf("format %d: the journal left %d simulations to do, with the warnings %q",
				format, again.Simulations, folder.Warnings())
		}
		if got, want := again.Baseline().ID, ranking.Baseline().ID; got != want {
			t.Errorf("format %d: the baseline's id is %s, want %s", format, got, want)
		}
	}
}
