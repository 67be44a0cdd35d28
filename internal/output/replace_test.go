package output_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/internal/testkit"
)

func writes(text string, then func() error) func(io.Writer) error {
	return func(w io.Writer) error {
		testkit.Must(io.WriteString(w, text))
		return then()
	}
}

func succeed() error { return nil }

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got := string(testkit.Must(os.ReadFile(path))); got != want {
		t.Errorf("%s holds %.20q, want %q", path, got, want)
	}
}

func TestTheOldFileStaysUntilTheNewIsWhole(t *testing.T) {
	path := testkit.File(t, "front.csv", "old")
	full := errors.New("full")
	err := output.Replace(path, writes(strings.Repeat("new", 10_000), func() error {
		holds(t, path, "old")
		return full
	}))
	if files := testkit.Must(os.ReadDir(filepath.Dir(path))); !errors.Is(err, full) || len(files) != 1 {
		t.Errorf("got %v and the files %v, want the writer's error and one file", err, files)
	}
	holds(t, path, "old")
}

func TestTwoWritersDoNotMix(t *testing.T) {
	path := testkit.File(t, "front.csv", "old")
	testkit.Must(0, output.Replace(path, writes("last", func() error {
		return output.Replace(path,
			writes("in between", succeed))
	})))
	holds(t, path, "last")
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	path := testkit.File(t, "private.html", "old")
	link := filepath.Join(t.TempDir(), "link.html")
	if err := errors.Join(os.Chmod(path, 0o600), os.Symlink(path, link)); err != nil {
		t.Skip("this system has no symbolic links: ", err)
	}
	want := testkit.Must(os.Stat(path)).Mode()
	testkit.Must(0, output.Replace(link, writes("new", succeed)))
	holds(t, path, "new")
	if got := testkit.Must(os.Stat(path)).Mode(); got != want {
		t.Errorf("the mode is %v, want %v", got, want)
	}
}

func TestNoOldFileStaysBesideNewOnes(t *testing.T) {
	table := testkit.File(t, "front.csv", "old")
	page := testkit.File(t, "report.html", "old")
	last := testkit.File(t, "last.csv", "old")
	folder := t.TempDir()
	full := errors.New("full")
	err := output.ReplaceTogether([]output.File{
		{Path: table, Write: writes("new", succeed)},
		{Path: page, Write: writes("new", func() error { return full })},
		{Path: folder, Write: writes("new", succeed)},
		{Path: last, Write: writes("new", func() error { // a kill here leaves all the old ones
			holds(t, table, "old")
			holds(t, page, "old")
			return nil
		})},
	})
	holds(t, table, "new")
	holds(t, last, "new")
	if left := testkit.Must(os.ReadDir(filepath.Dir(page))); !errors.Is(err, full) || len(left) > 0 {
		t.Errorf("got %v and the files %v, want the writer's error and no page", err, left)
	}
	if _, err := os.Stat(folder); err != nil {
		t.Errorf("a folder in the way was removed: %v", err)
	}
}

func TestOnlyDraftsAreRemoved(t *testing.T) {
	own := testkit.File(t, "front.csv.part", "the user's")
	dir := filepath.Dir(own)
	_ = output.Replace(filepath.Join(dir, "front.csv"), writes("new", func() error { // as a kill would leave it
		output.RemoveDrafts(dir)
		if files := testkit.Must(os.ReadDir(dir)); len(files) != 1 {
			t.Errorf("the files are %v, want only the user's", files)
		}
		return nil
	}))
	holds(t, own, "the user's")
}
