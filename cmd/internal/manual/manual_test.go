package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/cmd/internal/manual/declared"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
)

const reference = "../../../docs/reference"

func TestTheGeneratedPartsAreUpToDate(t *testing.T) {
	for _, want := range testkit.Must(generate(reference)) {
		got, err := os.ReadFile(want.path)
		if err != nil || string(got) != want.text {
			t.Errorf("%s is stale or missing; run make docs", want.path)
		}
	}
}

// rowsOf returns the generated text, as it stands in the pages, of the regions that a test accepts.
func rowsOf(accepts func(region) bool) string {
	var rows strings.Builder
	for _, p := range testkit.Must(readPages(reference)) {
		for _, r := range p.regions {
			if accepts(r) {
				rows.WriteString(p.text[r.start:r.end])
			}
		}
	}
	return rows.String()
}

func rowsOfKind(kind string) string { return rowsOf(func(r region) bool { return r.kind == kind }) }

func wantOneRow(t *testing.T, rows, table string, firstCells ...string) {
	t.Helper()
	start := "\n| `" + strings.Join(firstCells, "` | `") + "` |"
	if got := strings.Count(rows, start); got != 1 {
		t.Errorf("%v has %d rows in the tables marked %q, want 1", firstCells, got, "generated: "+table)
	}
}

func TestEveryKeyAndMetricHasOneRow(t *testing.T) {
	keys := rowsOfKind("keys")
	for _, key := range declared.Keys() {
		wantOneRow(t, keys, "keys", key.Name)
	}
	metrics := rowsOfKind("metrics")
	for _, metric := range declared.Metrics() {
		wantOneRow(t, metrics, "metrics", metric.Name)
	}
}

// The keys of an entry stand in a table of its own, which a family must have, or else in that of all such entries.
func TestEveryKeyOfAnEntryHasOneRow(t *testing.T) {
	registry := simcore.Builtin()
	for _, c := range []struct {
		ownKind, commonKind string
		entries             []declared.Entry
	}{
		{ownKind: "family", commonKind: "families", entries: declared.Families(registry)},
		{ownKind: "application", commonKind: "applications", entries: declared.Applications(registry)},
		{commonKind: "patterns", entries: declared.Patterns(registry)},
		{commonKind: "routings", entries: declared.Routings(registry)},
	} {
		common := rowsOfKind(c.commonKind)
		for _, entry := range c.entries {
			own := rowsOf(func(r region) bool { return r.kind == c.ownKind && slices.Contains(r.selectors, entry.Name) })
			for _, key := range entry.Keys {
				if own == "" && c.ownKind != "family" {
					wantOneRow(t, common, c.commonKind, entry.Name, key.Name)
				} else {
					wantOneRow(t, own, c.ownKind+" "+entry.Name, key.Name)
				}
			}
		}
	}
}

func fill(text string) (string, error) {
	p, err := parsePage("page.md", text)
	if err != nil {
		return "", err
	}
	files, err := fillPages([]page{p}, simcore.Builtin())
	if err != nil {
		return "", err
	}
	return files[0].text, nil
}

func marked(words string) string { return "<!-- generated: " + words + " -->\nold\n" + endMark + "\n" }

func TestAKeyStandsInTheRegionThatSelectsItMostClosely(t *testing.T) {
	filled := testkit.Must(fill("before\n" + marked("keys link") + "between\n" + marked("keys link.rate") + "after\n"))
	first, second, _ := strings.Cut(filled, "between\n")
	wantOneRow(t, first, "keys link", "link.latency")
	wantOneRow(t, second, "keys link.rate", "link.rate")
	wantOneRow(t, filled, "keys", "link.rate")
	keepsProse := strings.HasPrefix(first, "before\n") && strings.HasSuffix(second, "after\n")
	if !keepsProse || strings.Contains(filled, "\nold") {
		t.Errorf("got\n%s\nwant the prose kept and the old tables gone", filled)
	}
}

func TestAFaultyMarkIsAnError(t *testing.T) {
	const open = "<!-- generated: metrics -->\nprose\n"
	for name, c := range map[string]struct{ text, want string }{
		"no end":            {text: open, want: "is not closed"},
		"another's end":     {text: open + marked("profiles"), want: "is not closed"},
		"an unknown kind":   {text: marked("colours"), want: "no table of the kind"},
		"an unknown key":    {text: marked("keys link.rat"), want: "no key link.rat"},
		"an unknown family": {text: marked("family cube"), want: "under the name cube"},
		"unlike families":   {text: marked("family torus dragonfly"), want: "different keys"},
	} {
		_, err := fill(c.text)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got the error %v, want one with %q", name, err, c.want)
		}
	}
}

func TestATableDropsEmptyColumnsAndEscapesItsCells(t *testing.T) {
	got := keyTable([]declared.Key{{Name: "n", Range: "a|b", Help: "q*q"}})
	const want = "| Key | Values | Meaning |\n|---|---|---|\n| `n` | a\\|b | q\\*q |\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
