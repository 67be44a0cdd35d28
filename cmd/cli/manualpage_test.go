package cli_test

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/testkit"
)

const checkout = "../.."

var (
	fencedBlock   = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	quotedCommand = regexp.MustCompile("`((?:netdse|make|go) [^`]*)`")
	// placeholder matches a word in capitals, or an ellipsis. A quoted command that has one cannot be run.
	placeholder = regexp.MustCompile(`[ =][A-Z_]+\b|\.\.\. ?($|])`)
	// quickComment holds settings, such as endpoints=64, that make the next block cheap to run.
	quickComment = regexp.MustCompile(`<!-- quick: (.*?) -->`)
	// A block is a file if its first line names it, or if a comment before it does, for formats that have no comments.
	fileHeading = regexp.MustCompile(`^# ([\w.-]+\.\w+)\n`)
	fileComment = regexp.MustCompile(`<!-- file: (\S+) -->`)
	hasTopology = regexp.MustCompile(`(?m)^(topology|variants):`)
)

// manualPages returns the README and every page under docs, as paths from the checkout.
func manualPages() []string {
	pages := []string{"README.md"}
	testkit.Must(0, fs.WalkDir(os.DirFS(checkout), "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return err
	}))
	return pages
}

// readPage returns the text of a page, given its path from the checkout.
func readPage(page string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join(checkout, page))))
}

// block is a fenced block of a page, or a command that a sentence quotes.
type block struct {
	language string
	text     string
	offset   int // in the page, in bytes
	line     int
	file     string // the name under which the reader saves the block, if any
	quick    string // the settings of a quickComment before the block
	output   string // the text of an output block that follows it
}

// blocks returns a page's blocks in order. An output block becomes part of the sh block before it.
func blocks(page string) []block {
	found := append(fencedBlocks(page), quotedCommands(page)...)
	slices.SortFunc(found, func(a, b block) int { return a.offset - b.offset })
	var all []block
	previous := 0
	for _, b := range found {
		b.line = 1 + strings.Count(page[:b.offset], "\n")
		before := page[previous:b.offset]
		b.quick = captured(quickComment, before)
		if b.language != "sh" {
			b.file = cmp.Or(captured(fileComment, before), captured(fileHeading, b.text))
		}
		previous = b.offset
		if last := len(all) - 1; b.language == "output" && last >= 0 && all[last].language == "sh" {
			all[last].output += b.text
			continue
		}
		all = append(all, b)
	}
	return all
}

func fencedBlocks(page string) []block {
	var all []block
	for _, m := range fencedBlock.FindAllStringSubmatchIndex(page, -1) {
		all = append(all, block{language: page[m[2]:m[3]], text: page[m[4]:m[5]], offset: m[0]})
	}
	return all
}

func quotedCommands(page string) []block {
	var all []block
	prose := withoutFencedBlocks(page)
	for _, m := range quotedCommand.FindAllStringSubmatchIndex(prose, -1) {
		command := strings.Join(strings.Fields(prose[m[2]:m[3]]), " ")
		if placeholder.MatchString(command) {
			continue
		}
		command = strings.ReplaceAll(command, `\|`, "|") // a table escapes its bars
		all = append(all, block{language: "sh", text: command, offset: m[0]})
	}
	return all
}

// withoutFencedBlocks puts spaces in the place of fenced blocks, so that all else keeps its offset.
func withoutFencedBlocks(page string) string {
	return fencedBlock.ReplaceAllStringFunc(page, func(text string) string { return strings.Repeat(" ", len(text)) })
}

// captured returns the first group of the pattern's first match, or "" if there is none.
func captured(pattern *regexp.Regexp, text string) string {
	if m := pattern.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

// study returns a block of YAML as a study: sections that name no topology get a small one.
func (b block) study() string {
	if hasTopology.MatchString(b.text) {
		return b.text
	}
	return "topology: {family: torus, dims: [4, 4]}\n" + b.text
}
