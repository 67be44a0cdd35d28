package cli_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// localLink matches a link or an image that stays in the checkout, and captures its path and its anchor.
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	pageHeading = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// anchors returns the anchors that GitHub gives to a page's headings.
func anchors(page string) []string {
	var all []string
	for _, m := range pageHeading.FindAllStringSubmatch(withoutFencedBlocks(readPage(page)), -1) {
		words := strings.ToLower(punctuation.ReplaceAllString(m[1], ""))
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	for _, page := range manualPages() {
		for _, m := range localLink.FindAllStringSubmatch(withoutFencedBlocks(readPage(page)), -1) {
			target := page
			if m[1] != "" {
				target = path.Join(path.Dir(page), m[1])
			}
			anchor := m[2]
			if _, err := os.Stat(filepath.Join(checkout, target)); err != nil {
				t.Errorf("%s: %s leads to no file", page, m[0])
			} else if anchor != "" && !slices.Contains(anchors(target), anchor) {
				t.Errorf("%s: %s leads to no heading", page, m[0])
			}
		}
	}
}
