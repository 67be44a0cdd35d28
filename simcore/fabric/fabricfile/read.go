package fabricfile

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// The limits of a file.
const (
	MaxBytes = 256 << 20
	MaxNodes = 1 << 20
	MaxLinks = 1 << 22
)

type format struct {
	name string
	// aliases serve as a file's extension too.
	aliases []string
	// matches reports whether a text looks like the format.
	matches func(text string) bool
	read    func(d *draft, text string) error
}

var formats = []format{
	{"graphml", []string{"xml"}, isGraphML, readGraphML},
	{"ibnetdiscover", []string{"ibnetdiscover-p", "ibsim"}, isInfiniBand, readInfiniBand},
	{"anynet", []string{"booksim"}, isAnynet, readAnynet},
	{"ns3", []string{"ns-3", "simai"}, isNS3, readNS3},
	{"edgelist", []string{"edge-list", "edges", "csv", "tsv"}, func(string) bool { return true }, readEdges},
}

// Formats returns the names of the formats.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

func formatNamed(name string) (format, error) {
	name = input.Fold(name)
	for _, f := range formats {
		if f.name == name || slices.Contains(f.aliases, name) {
			return f, nil
		}
	}
	return format{}, input.Unknown("format", name, Formats())
}

// CheckFormat returns an error unless the name is that of a format, or an alias.
func CheckFormat(name string) error {
	_, err := formatNamed(name)
	return err
}

// Load reads a file. If the format is empty, the file's extension tells it, or else its contents. An error is bad input.
func Load(path, format string) (*Graph, error) {
	text, err := input.ReadFile(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(text, path, format)
}

// Parse is Load for the text of a file.
func Parse(text, source, formatName string) (*Graph, error) {
	d := &draft{source: source, index: map[string]int32{}}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	f, err := formatNamed(formatName)
	if formatName == "" {
		f = formatOf(text, source)
	} else if err != nil {
		return nil, input.Errorf("%w", err)
	}
	d.format = f.name
	if err := f.read(d, text); err != nil {
		return nil, err
	}
	if d.endpoints != marked {
		return d.inferEndpoints()
	}
	return d.finish()
}

func formatOf(text, source string) format {
	if f, err := formatNamed(strings.TrimPrefix(filepath.Ext(source), ".")); err == nil {
		return f
	}
	return formats[slices.IndexFunc(formats, func(f format) bool { return f.matches(text) })]
}

// lines yields the lines that hold anything but a comment, trimmed, with their numbers.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' && !strings.HasPrefix(line, "//") && !yield(number, line) {
				return
			}
		}
	}
}

// firstLines returns at most so many of the lines.
func firstLines(text string, count int) (first []string) {
	for _, line := range lines(text) {
		first = append(first, line)
		if len(first) == count {
			break
		}
	}
	return first
}

// words yields the words of a line up to a comment.
func words(line string) iter.Seq[string] {
	line, _, _ = strings.Cut(line, "#")
	line, _, _ = strings.Cut(line, "//")
	return strings.FieldsSeq(line)
}

// firstWords appends at most so many words of a line to the list.
func firstWords(list []string, line string, count int) []string {
	for word := range words(line) {
		list = append(list, word)
		if len(list) == count {
			break
		}
	}
	return list
}
