package document

import (
	"slices"
	"strings"
)

// layout records how a text was indented before its tabs, which YAML forbids there, became spaces.
type layout struct {
	// tabs counts those of each line, from line 1; nil if the text has none.
	tabs []int32
	// unclear lists the lines whose depth against the line above depends on the width of a tab.
	unclear []int
}

// respace returns a text in which lines are indented by spaces. A tab becomes two, so that it lines up with "- ".
func respace(text string) (string, layout) {
	var l layout
	if !strings.Contains(text, "\t") {
		return text, l
	}
	var out strings.Builder
	var above string
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t")
		indent := line[:len(line)-len(content)]
		l.tabs = append(l.tabs, int32(strings.Count(indent, "\t")))
		if content != "" && content[0] != '\n' && content[0] != '#' {
			if !strings.HasPrefix(indent, above) && !strings.HasPrefix(above, indent) {
				l.unclear = append(l.unclear, len(l.tabs))
			}
			above = indent
		}
		if strings.HasPrefix(content, "-\t") {
			content = "- " + content[2:]
		}
		out.WriteString(strings.ReplaceAll(indent, "\t", "  "))
		out.WriteString(content)
	}
	return out.String(), l
}

// mixed reports whether a line's depth is unclear.
func (l layout) mixed(line int) bool {
	_, found := slices.BinarySearch(l.unclear, line)
	return found
}

// column returns a column as it was in the text with its tabs.
func (l layout) column(line, column int) int {
	if line < 1 || line > len(l.tabs) {
		return column
	}
	return max(1, column-int(l.tabs[line-1]))
}
