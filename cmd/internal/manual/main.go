// Command manual rewrites the generated parts of the manual: the tables of keys, metrics and the like, and the drawings
// of the families. Run it from the root of the repository.
//
// A table stands between two comments in a page of docs/reference:
//
//	<!-- generated: keys switch link -->
//	<!-- end generated -->
//
// The first word says what kind of table it is, and any further words select its rows. See tables.go for the kinds.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/netdse/netdse/cmd/internal/manual/drawing"
	"github.com/netdse/netdse/simcore"
)

// file is what one file of the manual should hold.
type file struct{ path, text string }

func main() {
	if err := rewrite(filepath.Join("docs", "reference")); err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}

func rewrite(dir string) error {
	files, err := generate(dir)
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := os.WriteFile(f.path, []byte(f.text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the pages of a folder with their tables filled in, and the drawings that belong beside them.
func generate(dir string) ([]file, error) {
	pages, err := readPages(dir)
	if err != nil {
		return nil, err
	}
	files, err := fillPages(pages, simcore.Builtin())
	if err != nil {
		return nil, err
	}
	for _, figure := range drawing.Figures() {
		svg, err := figure.SVG()
		if err != nil {
			return nil, err
		}
		files = append(files, file{path: filepath.Join(dir, "families", figure.Family+".svg"), text: svg})
	}
	return files, nil
}
