package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/netdse/netdse/simcore"
)

const endMark = "<!-- end generated -->"

var startMark = regexp.MustCompile(`(?m)^<!-- generated: (\w.*) -->$`)

// region is a generated part of a page.
type region struct {
	kind string
	// selectors are the words after the kind, which say what the table holds.
	selectors []string
	// start and end are the offsets in the page of the text between the two marks.
	start, end int
}

// page is a page of the manual, with its regions in order.
type page struct {
	path, text string
	regions    []region
}

func readPages(dir string) ([]page, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var pages []page
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".md" {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		p, err := parsePage(path, string(text))
		if err != nil {
			return nil, err
		}
		pages = append(pages, p)
	}
	return pages, nil
}

// parsePage refuses a region without an end of its own, since filling it would delete the prose that follows.
func parsePage(path, text string) (page, error) {
	p := page{path: path, text: text}
	for _, at := range startMark.FindAllStringSubmatchIndex(text, -1) {
		start := at[1]
		mark := text[at[0]:start]
		inside, _, ended := strings.Cut(text[start:], endMark)
		if !ended || startMark.MatchString(inside) {
			return page{}, fmt.Errorf("%s: %s is not closed by %s", path, mark, endMark)
		}
		words := strings.Fields(text[at[2]:at[3]])
		r := region{kind: words[0], selectors: words[1:], start: start, end: start + len(inside)}
		p.regions = append(p.regions, r)
	}
	return p, nil
}

// fillPages returns each page with a fresh table in each of its regions.
func fillPages(pages []page, registry simcore.Registry) ([]file, error) {
	all := tables{registry: registry}
	for _, p := range pages {
		all.regions = append(all.regions, p.regions...)
	}
	var files []file
	for _, p := range pages {
		var text strings.Builder
		copied := 0
		for _, r := range p.regions {
			table, err := all.fill(r)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", p.path, err)
			}
			// Blank lines part the table from the marks, which Markdown would otherwise take for rows.
			text.WriteString(p.text[copied:r.start] + "\n\n" + table + "\n")
			copied = r.end
		}
		text.WriteString(p.text[copied:])
		files = append(files, file{path: p.path, text: text.String()})
	}
	return files, nil
}
