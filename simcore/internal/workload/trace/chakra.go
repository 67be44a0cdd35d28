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
	var given groups
	var err error
	if s.Groups != "" {
		if given, err = readGroups(s.Groups); err != nil {
			return nil, err
		}
	}
	files, err := readChakraFiles(s.Path, s.Replicate)
	if err != nil {
		return nil, err
	}
	return joinChakra(files, given, s.Custom)
}

func readChakraFiles(path string, replicate bool) ([]*chakraFile, error) {
	paths, err := chakraPaths(path, replicate)
	if err != nil {
		return nil, err
	}
	records, total := make([]int, len(paths)), 0
	for i, path := range paths {
		records[i] = countRecords(path)
		total += records[i] - 1
		if total > maxSteps { // less the header
			return nil, input.Place{Source: path}.Errorf("%w", errTooManySteps)
		}
	}
	files := make([]*chakraFile, len(paths))
	errs := make([]error, len(paths))
	var spent budget
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range paths {
		rank := int32(i)
		if replicate {
			rank = none
		}
		readers.Go(func() error {
			errs[i] = withFile(path, func(r *bufio.Reader) (err error) {
				files[i], err = readChakra(r, path, rank, records[i], &spent)
				return err
			})
			return errs[i]
		})
	}
	if readers.Wait() != nil {
		return nil, cmp.Or(errs...) // the lowest rank's, whichever came first
	}
	return files, nil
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
			sets = inside
			prefix = found[0]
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
		paths[i] = files[rank]
		if rank != i {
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
