package reports_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore/model"
)

const hostile = "=SUM(A1)|<b>\x1b[2J\n*x*"

func written(format reports.Format) *bytes.Buffer {
	var out bytes.Buffer
	ranking := &dse.Ranking{Origin: dse.Origin{Name: hostile}, Objectives: []string{"latency_ns"}, Designs: []eval.Result{{
		Label: hostile, Rank: 1, Front: 1, Status: model.OK,
		Metrics: eval.Values{"latency_ns": 12345.678}, Intervals: eval.Values{"latency_ns": 21.5},
	}}}
	testkit.Must(0, reports.Ranking(&out, ranking, reports.Options{Format: format}))
	return &out
}

func TestTablesRoundFiguresAndKeepTextInert(t *testing.T) {
	for format, banned := range map[reports.Format][]string{
		reports.Table:    {"\x1b"},
		reports.Markdown: {"\x1b", "<b>", ")|", " *x*"},
	} {
		text := written(format).String()
		has := func(part string) bool { return strings.Contains(text, part) }
		if !has("12.35 ± 0.02") || slices.ContainsFunc(banned, has) {
			t.Errorf("%s:\n%s", format, text)
		}
	}
}

func TestCSVKeepsFiguresWholeAndRunsNoFormula(t *testing.T) {
	rows := testkit.Must(csv.NewReader(written(reports.CSV)).ReadAll())
	for column, want := range map[string]string{
		"label":           "'" + hostile,
		"latency_ns":      "12345.678",
		"latency_ns_ci95": "21.5",
	} {
		if got := rows[1][slices.Index(rows[0], column)]; got != want {
			t.Errorf("%s = %q, want %q", column, got, want)
		}
	}
}

func TestJSONReadsBack(t *testing.T) {
	var ranking dse.Ranking
	testkit.Must(0, json.Unmarshal(written(reports.JSON).Bytes(), &ranking))
	if got := ranking.Designs[0]; got.Label != hostile || got.Metrics["latency_ns"] != 12345.678 {
		t.Errorf("got %+v", got)
	}
}
