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

// formats lists the readers. A text is given to the first that matches it, so those that are told by the least come
// last.
func formats() []format {
	return []format{
		{name: "graphml", aliases: []string{"xml"}, matches: isGraphML, read: readGraphML},
		{name: "dot", aliases: []string{"gv", "graphviz"}, matches: isDOT, read: readDOT},
		{
			name: "ibnetdiscover", aliases: []string{"ibnetdiscover-p", "ibsim"},
			matches: isInfiniBand, read: readInfiniBand,
		},
		{name: "iblinkinfo", matches: isLinkInfo, read: readLinkInfo},
		{name: "slurm", aliases: []string{"topology.conf"}, matches: isSlurm, read: readSlurm},
		{name: "htsim", matches: isHTSim, read: readHTSim},
		{name: "anynet", aliases: []string{"booksim"}, matches: isAnynet, read: readAnynet},
		{name: "adjlist", aliases: []string{"adj", "adjacency", "metis"}, matches: isAdjacency, read: readAdjacency},
		{name: "ns3", aliases: []string{"ns-3", "simai"}, matches: isNS3, read: readNS3},
		{name: edgeList, aliases: []string{"edge-list", "edges", "csv", "tsv"}, matches: isEdgeList, read: readEdges},
	}
}

const edgeList = "edgelist"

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
	if len(text) > len("sep=;") && strings.HasPrefix(text, "sep=") && text[len("sep=;")] == '\n' {
		text = text[len("sep=;"):] // a hint for Excel
	}
	f, err := chooseFormat(text, source, formatName)
	if err != nil {
		return nil, err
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

func chooseFormat(text, source, name string) (format, error) {
	if name != "" {
		f, err := formatNamed(name)
		if err != nil {
			return f, input.Errorf("%w", err)
		}
		return f, nil
	}
	// Any table may be saved as CSV, so that extension does not decide.
	byExtension, err := formatNamed(strings.TrimPrefix(filepath.Ext(source), "."))
	if err == nil && byExtension.name != edgeList {
		return byExtension, nil
	}
	for _, f := range formats() {
		if f.name == edgeList || f.name == "ns3" { // which other files of names and numbers resemble
			if what := foreignKind(text); what != "" {
				return f, input.Place{Source: source}.Errorf("this is %s; %s", what, formatsRead())
			}
		}
		if f.matches(text) {
			return f, nil
		}
	}
	for number, line := range lines(text) {
		return format{}, input.Place{Source: source, Line: number}.Errorf(
			"the file is in no format that netdse knows: it starts with %s; %s", input.Quote(line), formatsRead())
	}
	return format{}, input.Place{Source: source}.Errorf("the file is empty, or holds only comments")
}

func formatsRead() string { return "the formats that are read are " + strings.Join(Formats(), ", ") }
