package journal_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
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
	for _, text := range []string{
		"{\"event\": 1}\n", `{"event": 1}`, "notes", "{\"netdse_journal\":999}\ntorn", "{\n\"a\": 1\n}\n", "\nnotes",
	} {
		path := testkit.File(t, "journal.jsonl", text)
		if _, err := journal.Open(path); !input.IsError(err) || string(testkit.Must(os.ReadFile(path))) != text {
			t.Errorf("%q: got %v, want bad input and the file unchanged", text, err)
		}
	}
}

func TestAJournalThatHasLostItsStartKeepsTheRest(t *testing.T) {
	whole := add(filepath.Join(t.TempDir(), "journal.jsonl"), "a", "b")
	header, _, _ := bytes.Cut(whole, []byte("\n"))
	endOfA := bytes.IndexByte(whole[len(header)+1:], '\n') + len(header) + 1
	path := filepath.Join(t.TempDir(), "journal.jsonl")
	check := func(text []byte, want string) {
		t.Helper()
		testkit.Must(0, os.WriteFile(path, text, 0o666))
		started := testkit.Must(journal.Started(path))
		add(path, "c")
		if got, _ := held(path); got != want || !started {
			t.Fatalf("%q holds %q, want %q; started: %v", text, got, want, started)
		}
	}
	zeros := make([]byte, 5000) // as a power cut leaves
	for cut := range len(header) {
		start := header[:cut]
		check(start, "c")
		check(slices.Concat(start, []byte("\r\n")), "c")
		check(slices.Concat(start, zeros), "c")
		check(slices.Concat(start, whole[len(header):]), "abc")
		check(whole[cut:], "abc")
	}
	check(whole[len(header)+1:], "abc")
	check(whole[len(header)+9:], "bc")
	check(slices.Concat(zeros, whole[endOfA:]), "bc")
}

// NFS grants an exclusive lock only on a file that is open for writing.
func TestTheLockIsOpenForWriting(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this system does not show its open files")
	}
	path := filepath.Join(t.TempDir(), "journal.jsonl")
	j := testkit.Must(journal.Open(path))
	defer func() { testkit.Must(0, j.Close()) }()
	lock := testkit.Must(os.Stat(path + ".lock"))
	for _, descriptor := range testkit.Must(os.ReadDir("/proc/self/fd")) {
		if file, err := os.Stat("/proc/self/fd/" + descriptor.Name()); err != nil || !os.SameFile(file, lock) {
			continue
		}
		_, text, _ := strings.Cut(string(testkit.Must(os.ReadFile("/proc/self/fdinfo/"+descriptor.Name()))), "flags:")
		flags := testkit.Must(strconv.ParseInt(strings.Fields(text)[0], 8, 32))
		if int(flags)&(os.O_WRONLY|os.O_RDWR) == 0 {
			t.Errorf("the lock is open with the flags %o", flags)
		}
		return
	}
	t.Error("the lock is not open")
}

// Whatever a file holds, it is either left alone, or it keeps what it had and takes more.
func FuzzDamage(f *testing.F) {
	whole := add(filepath.Join(f.TempDir(), "journal.jsonl"), "a", "b")
	for _, seed := range [][]byte{whole, whole[:9], whole[9:], whole[:40], []byte("{\n}\n"), {0, 0}} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "journal.jsonl")
	f.Fuzz(func(t *testing.T, data []byte) {
		testkit.Must(0, os.WriteFile(path, data, 0o666))
		if _, err := journal.Read(path); err != nil {
			_, err := journal.Open(path)
			if !input.IsError(err) || !bytes.Equal(testkit.Must(os.ReadFile(path)), data) {
				t.Fatalf("got %v, want bad input and the file unchanged", err)
			}
			return
		}
		before, _ := held(path)
		add(path, "c")
		if after, _ := held(path); after != strings.TrimSuffix(before, "c")+"c" {
			t.Fatalf("it held %q, and with c it holds %q", before, after)
		}
	})
}
