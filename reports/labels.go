package reports

import (
	"cmp"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
)

// labelWord matches a word of a label, or a list in brackets.
var labelWord = input.Pattern(`\S*\[[^\]]*\]\S*|\S+`)

func labelsOf(designs []eval.Result) []string {
	return mapped(designs, func(d eval.Result) string { return d.Label })
}

// distinctions returns the words that all of several labels have, and what is left of each: if nothing, all of it.
func distinctions(labels []string) (shared string, own []string) {
	labelsWith := map[string]int{} // by word
	wordsOf := make([][]string, len(labels))
	for i, label := range labels {
		wordsOf[i] = labelWord().FindAllString(label, -1)
		for _, word := range distinct(wordsOf[i]) {
			labelsWith[word]++
		}
	}
	for i, label := range labels {
		var common, rest []string
		for _, word := range wordsOf[i] {
			if len(labels) > 1 && labelsWith[word] == len(labels) {
				common = append(common, word)
			} else {
				rest = append(rest, unbroken(word))
			}
		}
		shared = strings.Join(common, " ")
		own = append(own, cmp.Or(strings.Join(rest, " "), label))
	}
	return shared, own
}
