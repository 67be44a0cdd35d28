package input

import "strings"

var paddedSeparator = Pattern(`\s*([|,])\s*`)

// Separator returns what separates the cells in a line of a table: a semicolon, a tab, a bar or a comma, in that order
// of preference, since a comma may also stand in a number or a name. A line with none of them gives a space. A tab that
// only pads the line, a bar or a comma does not count.
func Separator(line string) rune {
	line = paddedSeparator().ReplaceAllString(strings.TrimSpace(line), "$1")
	for _, separator := range ";\t|," {
		if strings.ContainsRune(line, separator) {
			return separator
		}
	}
	return ' '
}
