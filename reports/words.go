package reports

import (
	"fmt"
	"slices"
	"strings"
)

func mapped[T any](cells []T, change func(T) string) []string {
	out := make([]string, len(cells))
	for i, cell := range cells {
		out[i] = change(cell)
	}
	return out
}

func nonEmpty(texts []string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// distinct returns each text once, in order.
func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// spaced writes numbers as a study lists ports.
func spaced[T int | uint64](numbers []T) string { return strings.Trim(fmt.Sprint(numbers), "[]") }

// counted writes "1 design" or "2 designs".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return whole(n) + " " + noun + "s"
}

// listed writes "a, b and c".
func listed(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
