package fabricfile

import (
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

// format is one way of writing a network down.
type format struct {
	name string
	// aliases are other names for it. They and the name serve as a file's extension too.
	aliases []string
	// matches reports whether a text looks like the format.
	matches func(text string) bool
	// read adds the nodes and the links of a text to the draft. Its errors are those of draft.errorf.
	read func(d *draft, text string) error
}

// formats lists the readers. A text is given to the first that matches it, so the list of edges, which matches any,
// comes last.
func formats() []format {
	return []format{
		{name: "graphml", aliases: []string{"xml"}, matches: isGraphML, read: readGraphML},
		{
			name: "ibnetdiscover", aliases: []string{"ibnetdiscover-p", "ibsim"},
			matches: isInfiniBand, read: readInfiniBand,
		},
		{name: "anynet", aliases: []string{"booksim"}, matches: isAnynet, read: readAnynet},
		{name: "ns3", aliases: []string{"ns-3", "simai"}, matches: isNS3, read: readNS3},
		{name: "edgelist", aliases: []string{"edge-list", "edges", "csv", "tsv"}, matches: isEdgeList, read: readEdges},
	}
}

// Formats returns the names of the formats.
func Formats() (names []string) {
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

func formatNamed(name string) (format, error) {
	name = input.Fold(name)
	for _, f := range formats() {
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

// Load reads a file. If the format is empty, the file's extension tells it, or else its contents. An error is bad
// input.
func Load(path, format string) (*Graph, error) {
	text, err := input.ReadFile(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(text, path, format)
}

// Parse is Load for the text of a file, as input.Read returns it. The source names it in messages.
func Parse(text, source, formatName string) (*Graph, error) {
	d := &draft{source: source, index: map[string]int32{}}
	text = input.PlainSpaces(text) // no format holds a path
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
	all := formats()
	return all[slices.IndexFunc(all, func(f format) bool { return f.matches(text) })]
}
