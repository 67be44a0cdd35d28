package dse_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore"
)

func FuzzStoredResults(f *testing.F) {
	f.Add(`{"netdse_results":1,"ranking":{"objectives":["cost_usd"],"counts":{"screened":{"x":2}},"designs":[
		{"id":"a","status":"ok","rank":1,"front":1,"simulated":true,"metrics":{"cost_usd":1},
		"design":{"topology":{"family":"torus"},"workload":{}}}]},
		"dismissed":[{"id":"b","status":"infeasible"}],"drawn":{"a":0},"sketches":[{}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		ranking, err := dse.Open(t.Context(), filepath.Dir(testkit.File(t, "results.json", text)), simcore.Builtin())
		if testkit.Refused(t, err) {
			return
		}
		if ranking, err = ranking.Ask(dse.Query{}); !testkit.Refused(t, err) {
			testkit.Must(0, reports.Ranking(io.Discard, ranking, reports.Options{All: true}))
		}
	})
}

func FuzzJournal(f *testing.F) {
	f.Add("{\"netdse_journal\":1}\n{\"key\":\"a\",\"counters\":{\"status\":\"ok\"}}\n{\"key\":")
	f.Fuzz(func(t *testing.T, text string) {
		path := testkit.File(t, "journal.jsonl", text)
		folder, err := dse.OpenFolder(filepath.Dir(path))
		if !testkit.Refused(t, err) {
			testkit.Must(0, folder.Close())
		} else if string(testkit.Must(os.ReadFile(path))) != text {
			t.Error("a file that was refused has changed")
		}
	})
}
