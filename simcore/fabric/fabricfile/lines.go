package fabricfile

import (
	"iter"
	"strings"
)

// lines yields the lines that hold anything but a comment, trimmed, with their numbers.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSpace(line)
			if line != "" && !isComment(line) && !yield(number, line) {
				return
			}
		}
	}
}

func isComment(line string) bool {
	return line[0] == '#' || strings.HasPrefix(line, "//") || line[0] == '%' && !strings.HasPrefix(line, "%%Matrix")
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
