package trace

import (
	"bufio"
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/netdse/netdse/internal/input"
)

func loadChakra(s Source) (*Trace, error) {
	paths, err := chakraPaths(s.Path, s.Replicate)
	if err != nil {
		return nil, err
	}
	var given groups
	if s.Groups != "" {
		if given, err = readGroups(s.Groups); err != nil {
			return nil, err
		}
	}
	files, errs := make([]*chakraFile, len(paths)), make([]error, len(paths))
	var spent budget
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		rank := int32(i)
		if s.Replicate {
			rank = none
		}
		readers.Go(func() error {
			errs[i] = withFile(path, func(r *bufio.Reader) (err error) {
				files[i], err = readChakra(r, path, rank, &spent)
				return err
			})
			return errs[i]
		})
	}
	if readers.Wait() != nil {
		return nil, cmp.Or(errs...) // the lowest rank's, whichever came first
	}
	return joinChakra(files, given, s.Replicate)
}

var rankFile = input.Pattern(`(?i)^(.*)\.(\d{1,9})\.e[tg](?:\.gz)?$`)

// chakraPaths returns the file of each rank, given their prefix, their folder or one of them.
func chakraPaths(path string, one bool) ([]string, error) {
	place := input.Place{Source: path}
	dir, prefix := filepath.Split(path)
	if parts := rankFile().FindStringSubmatch(prefix); isFile(path) && (one || parts == nil) {
		return []string{path}, nil
	} else if isFile(path) {
		prefix = parts[1]
	}
	sets := rankFiles(dir)
	if sets[prefix] == nil {
		inside := rankFiles(path)
		found := slices.Sorted(maps.Keys(inside))
		switch {
		case len(found) > 1:
			return nil, place.Errorf("the folder holds %d traces, such as %s and %s; add the prefix of one", len(found), input.Quote(found[0]), input.Quote(found[1]))
		case len(found) == 1:
			sets, prefix = inside, found[0]
		case len(sets) > 0:
			return nil, place.Errorf("there is no such file, and no %s.0.et: %w", prefix, input.Unknown("prefix", prefix, slices.Sorted(maps.Keys(sets))))
		default:
			return nil, place.Errorf("there is no such file, no %s.0.et, and no folder of Chakra traces", prefix)
		}
	}
	files := sets[prefix]
	ranks := slices.Sorted(maps.Keys(files))
	if one {
		return []string{files[ranks[0]]}, nil
	}
	paths := make([]string, len(ranks))
	for i, rank := range ranks {
		if paths[i] = files[rank]; rank != i {
			return nil, place.Errorf("%s.%d.et is missing, though there is a file of rank %d; to let one rank stand for all, set replicate", prefix, i, rank)
		}
	}
	return paths, nil
}

// rankFiles returns the paths of the Chakra traces in a folder, by prefix and rank.
func rankFiles(dir string) map[string]map[int]string {
	entries, _ := os.ReadDir(cmp.Or(dir, ".")) // what cannot be listed holds none
	sets := map[string]map[int]string{}
	for _, entry := range entries {
		parts := rankFile().FindStringSubmatch(entry.Name())
		if parts == nil {
			continue
		}
		if sets[parts[1]] == nil {
			sets[parts[1]] = map[int]string{}
		}
		rank, _ := strconv.Atoi(parts[2])
		if known := sets[parts[1]][rank]; !strings.HasSuffix(known, ".et") { // that goes before a copy of it
			sets[parts[1]][rank] = filepath.Join(dir, entry.Name())
		}
	}
	return sets
}

func joinChakra(files []*chakraFile, given groups, replicated bool) (*Trace, error) {
	t := &Trace{Replicated: replicated, Groups: [][]int32{nil}}
	var ignored int
	for _, f := range files {
		t.Ranks, ignored = append(t.Ranks, f.Rank), ignored+f.ignored
	}
	if len(files) == 1 && !replicated {
		if i := slices.IndexFunc(files[0].Ops, func(op Op) bool { return op.Kind == Collective }); i >= 0 {
			return nil, files[0].errorf(int32(i), "this is a collective, and no other rank has a file; to let this rank stand for all, set replicate: true")
		}
	}
	if err := t.resolveGroups(files, given); err != nil {
		return nil, err
	}
	if err := t.matchCollectives(); err != nil {
		return nil, err
	}
	if err := t.matchMessages(true); err != nil {
		return nil, err
	}
	switch {
	case ignored > 0 && files[0].byData:
		t.warnf("%d ctrl_deps of the trace are ignored: its data_deps give the order", ignored)
	case ignored > 0:
		t.warnf("%d ctrl_deps of the trace name no node, and are ignored", ignored)
	}
	if files[0].fromTextTable {
		t.warnf("Chakra's text converter wrote this trace. It copies nanoseconds into a field of microseconds, " +
			"so computing may last 1000 times too long; the layer table itself can be the trace")
	}
	if unawaited := t.unawaited(); unawaited > 0 {
		t.warnf("nothing waits for %d of the trace's collectives, so they overlap all the computing that follows", unawaited)
	}
	return t, nil
}

// unawaited counts the collectives that no operation needs, though computing follows them.
func (t *Trace) unawaited() int {
	needed, followed := make([]bool, len(t.Calls)), make([]bool, len(t.Calls))
	for r := range t.Ranks {
		rank, computes := &t.Ranks[r], false
		for _, i := range rank.needs {
			if op := &rank.Ops[i]; op.Kind == Collective {
				needed[op.Match] = true
			}
		}
		for _, i := range slices.Backward(rank.Order) {
			op := &rank.Ops[i]
			if computes = computes || op.Kind == Compute; computes && op.Kind == Collective {
				followed[op.Match] = true
			}
		}
	}
	var count int
	for call := range t.Calls {
		if followed[call] && !needed[call] {
			count++
		}
	}
	return count
}
