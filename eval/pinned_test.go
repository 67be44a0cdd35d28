package eval_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

var repin = flag.Bool("repin", false, "write the pinned results again, after a change that is meant to alter them")

// pinnedModels is the first line of a study that is pinned in each of several models.
var pinnedModels = regexp.MustCompile(`^# models: (.*)`)

// pin is what must stay the same of one design.
type pin struct {
	Label     string       `json:"label"`
	ID        string       `json:"id"`
	Status    model.Status `json:"status"`
	Reason    string       `json:"reason,omitempty"`
	Metrics   eval.Values  `json:"metrics"`
	Intervals eval.Values  `json:"intervals,omitempty"`
	Counters  recorder     `json:"counters"`
}

// recorder is a store that answers nothing and keeps the counters of each simulation, by its key.
type recorder map[string]model.Counters

func (recorder) Load(string) (model.Counters, bool) { return model.Counters{}, false }

func (r recorder) Save(key, _ string, counters model.Counters) error {
	r[key] = counters
	return nil
}

// TestPinnedStudiesGiveTheSameResults holds every model and feature to its results, bit for bit.
func TestPinnedStudiesGiveTheSameResults(t *testing.T) {
	for _, path := range testkit.Must(filepath.Glob("testdata/pinned/*.yaml")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			if strings.HasSuffix(path, "-long.yaml") {
				testkit.Long(t)
			}
			got := pinsOf(t, path)
			pinned := strings.TrimSuffix(path, ".yaml") + ".jsonl"
			if *repin {
				testkit.Must(0, os.WriteFile(pinned, got, 0o666))
			}
			want := testkit.Must(os.ReadFile(pinned))
			if !bytes.Equal(got, want) {
				reportFirstDifference(t, got, want)
			}
		})
	}
}

// pinsOf returns a line of JSON for each design of a study.
func pinsOf(t *testing.T, path string) []byte {
	models := []string{model.Auto}
	if listed := pinnedModels.FindSubmatch(testkit.Must(os.ReadFile(path))); listed != nil {
		models = strings.Fields(string(listed[1]))
	}
	var lines bytes.Buffer
	for _, name := range models {
		study, err := spaces.Load(path, spaces.Options{Set: []string{"simulation.model=" + name}})
		if err != nil {
			t.Fatal(err)
		}
		seen := map[string]bool{}
		for design := range study.Designs() {
			counters := recorder{}
			evaluator := testkit.Must(eval.New(study, eval.Options{Store: counters, Explain: true}))
			candidate := evaluator.Resolve(design)
			if seen[candidate.ID] {
				continue
			}
			seen[candidate.ID] = true
			r := testkit.Must(evaluator.Evaluate(t.Context(), candidate))
			line := pin{r.Label, r.ID, r.Status, r.Reason, r.Metrics, r.Intervals, counters}
			testkit.Must(0, json.NewEncoder(&lines).Encode(line))
		}
	}
	return lines.Bytes()
}

func reportFirstDifference(t *testing.T, got, want []byte) {
	const context = 70
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	around := func(text []byte) []byte { return text[max(0, at-context):min(len(text), at+context)] }
	line := 1 + bytes.Count(want[:at], []byte("\n"))
	t.Errorf("the design on line %d differs:\n got %s\nwant %s", line, around(got), around(want))
}
