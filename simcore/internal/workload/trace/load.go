package trace

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
)

// Source says what to read.
type Source struct {
	// Path is a file; for Chakra also the prefix of its files, or their folder.
	Path string
	// Format is chakra, vef, goal or layers; if empty, the file shows which.
	Format string
	// Groups is the path of a file of communicator groups, or empty.
	Groups string
	// Replicate lets one rank's trace stand for all.
	Replicate bool
	// Custom maps a collective's name to the trace that spells it out.
	Custom map[string]string
}

var textReaders = map[string]func(*lines) (*Trace, error){"vef": readVEF, "goal": readGOAL, "layers": readLayers}

// Load reads a trace. Every error is the input's.
func Load(s Source) (t *Trace, err error) {
	if s.Format == "" {
		if s.Format, err = formatOf(s.Path); err != nil {
			return nil, err
		}
	}
	place := input.Place{Source: s.Path}
	switch read := textReaders[s.Format]; {
	case s.Format == "chakra":
		t, err = loadChakra(s)
	case read == nil:
		return nil, place.Errorf("unknown format %s", input.Quote(s.Format))
	case s.Groups != "" || len(s.Custom) > 0:
		return nil, place.Errorf("groups and custom go with a Chakra trace, and this one's format is %s", s.Format)
	case s.Format == "goal" && tooManyOperations(s.Path):
		return nil, place.Errorf("%w", errTooManySteps)
	default:
		err = withFile(s.Path, func(r *bufio.Reader) (err error) {
			t, err = read(newLines(r, s.Path))
			return err
		})
	}
	switch {
	case err != nil:
		return nil, err
	case s.Replicate && !t.Replicated:
		return nil, place.Errorf("a trace in the format %s holds all its ranks, so it cannot be replicated", s.Format)
	case !slices.ContainsFunc(t.Graph.Ranks, func(own *program.Program) bool { return len(own.Steps) > 0 }):
		return nil, place.Errorf("the trace holds nothing to do")
	}
	return t, nil
}

// formatOf goes by the file's extension, and else by its first word.
func formatOf(path string) (format string, err error) {
	switch extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")); {
	case !isFile(path) || extension == ".et" || extension == ".eg":
		return "chakra", nil
	case extension == ".vef" || extension == ".goal":
		return extension[1:], nil
	}
	err = withFile(path, func(r *bufio.Reader) error {
		head, _ := io.ReadAll(io.LimitReader(input.Text(r), 4096)) // the reader will meet the same error
		switch word := strings.ToLower(strings.TrimSpace(string(head))); {
		case bytes.ContainsFunc(head, func(c rune) bool { return c < '\t' }) || strings.HasPrefix(word, "{"):
			format = "chakra"
		case strings.HasPrefix(word, "vef"):
			format = "vef"
		case strings.Contains(word, "num_ranks"):
			format = "goal"
		case layerTable().MatchString(word):
			format = "layers"
		default:
			return input.Place{Source: path}.Errorf("this does not start as a Chakra, VEF or GOAL trace or a layer table does; if it is one, give its format")
		}
		return nil
	})
	return format, err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

var errTooLarge = fmt.Errorf("the file holds more than the limit of %d GiB", maxFileBytes>>30)

const bufferBytes = 64 << 10

// isGzip looks at three bytes, so that a first record of 31 bytes does not pass for gzip.
func isGzip(r *bufio.Reader) bool {
	magic, _ := r.Peek(3)
	return string(magic) == "\x1f\x8b\x08"
}

// withFile passes a file's bytes to read, decompressed if they are gzip.
func withFile(path string, read func(*bufio.Reader) error) error {
	place := input.Place{Source: path}
	file, err := os.Open(path)
	if err != nil {
		return unreadable(place, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return place.Errorf("%w", errTooLarge)
	}
	r := bufio.NewReaderSize(&limited{file, maxFileBytes}, bufferBytes)
	if isGzip(r) {
		inflated, err := gzip.NewReader(r)
		if err != nil {
			return unreadable(place, err)
		}
		r = bufio.NewReaderSize(&limited{inflated, maxFileBytes}, bufferBytes)
	}
	return read(r)
}

func unreadable(place input.Place, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	switch {
	case errors.Is(err, errTooLarge):
		return place.Errorf("%w", err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return place.Errorf("the file is cut short")
	}
	return place.Errorf("cannot read the file: %w", err)
}

// limited fails once it has read too much, where io.LimitReader would pass off the start of a file as the whole.
type limited struct {
	io.Reader
	left int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	l.left -= int64(n)
	if l.left < 0 {
		return 0, errTooLarge
	}
	return n, err
}
