package journal_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse/internal/journal"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

func add(path string, keys ...string) []byte {
	j := testkit.Must(journal.Open(path))
	for _, key := range keys {
		testkit.Must(0, j.Save(key, "design", model.Counters{Status: model.OK}))
	}
	testkit.Must(0, j.Close())
	return testkit.Must(os.ReadFile(path))
}

// held returns those of the keys a to c that the journal answers for, and its damaged lines.
func held(path string) (keys string, damaged []int) {
	j := testkit.Must(journal.Read(path))
	for _, key := range []string{"a", "b", "c"} {
		if _, ok := j.Load(key); ok {
			keys += key
		}
	}
	return keys, j.Damaged
}

func TestAJournalCutAtAnyByteKeepsItsWholeLinesAndGoesOn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "journal.jsonl")
	whole := add(path, "a", "b")
	for cut := range len(whole) {
		testkit.Must(0, os.WriteFile(path, whole[:cut], 0o666))
		add(path, "c")
		lines := bytes.Count(whole[:cut+1], []byte("\n")) // one that lacks only its line feed is whole
		if got, damaged := held(path); got != "ab"[:max(0, lines-1)]+"c" || damaged != nil {
			t.Fatalf("cut after %q: it holds %q, with the damaged lines %v", whole[:cut], got, damaged)
		}
	}
}

func TestDamageCostsOnlyItsOwnLine(t *testing.T) {
	whole := string(add(filepath.Join(t.TempDir(), "journal.jsonl"), "a", "b"))
	lines := strings.SplitAfter(whole, "\n")
	for name, c := range map[string]struct {
		text, want string
		damaged    []int
	}{
		"zeros, as after a power cut": {lines[0] + strings.Repeat("\x00", 40) + "\n" + lines[2], "bc", []int{2}},
		"zeros at the end":            {whole + strings.Repeat("\x00", 5000), "abc", nil},
		"CRLF":                        {strings.ReplaceAll(whole, "\n", "\r\n"), "abc", nil},
		"two journals joined":         {lines[0] + lines[1] + lines[0] + lines[2], "abc", nil},
	} {
		path := testkit.File(t, "journal.jsonl", c.text)
		add(path, "c")
		if got, damaged := held(path); got != c.want || !slices.Equal(damaged, c.damaged) {
			t.Errorf("%s: it holds %q with the damaged lines %v, want %q and %v", name, got, damaged, c.want, c.damaged)
		}
	}
}

func TestAnotherProgramsFileIsLeftAsItIs(t *testing.T) {
	for _, text := range []string{"{\"event\": 1}\n", `{"event": 1}`, "notes", "{\"netdse_journal\":999}\ntorn"} {
		path := testkit.File(t, "journal.jsonl", text)
		if _, err := journal.Open(path); !input.IsError(err) || string(testkit.Must(os.ReadFile(path))) != text {
			t.Errorf("%q: got %v, want bad input and the file unchanged", text, err)
		}
	}
}
