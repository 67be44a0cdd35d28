// Package layers holds the test of the order of imports, which docs/develop/architecture.md states.
package layers

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
)

const module = "github.com/netdse/netdse/"

// row matches a row of the page's table of packages. Its first cell lists folders, and "/..." takes in their
// subfolders.
var row = regexp.MustCompile("(?m)^\\| ((?:`[\\w/.]+`(?:, )?)+) \\|")

// readOrder returns the number of the row that lists each pattern.
func readOrder(t *testing.T) map[string]int {
	page := string(testkit.Must(os.ReadFile("../../docs/develop/architecture.md")))
	_, section, found := strings.Cut(page, "\n## Packages\n")
	if !found {
		t.Fatal("the page has no section of packages")
	}
	section, _, _ = strings.Cut(section, "\n## ")
	order := map[string]int{}
	for number, cells := range row.FindAllStringSubmatch(section, -1) {
		for pattern := range strings.SplitSeq(cells[1], ", ") {
			order[strings.Trim(pattern, "`")] = number
		}
	}
	return order
}

// patternOf returns the most particular pattern that takes in a package, or "".
func patternOf(order map[string]int, path string) string {
	if _, listed := order[path]; listed {
		return path
	}
	for {
		if _, listed := order[path+"/..."]; listed {
			return path + "/..."
		}
		slash := strings.LastIndex(path, "/")
		if slash < 0 {
			return ""
		}
		path = path[:slash]
	}
}

func TestAPackageImportsOnlyItsOwnRowAndThoseAbove(t *testing.T) {
	order := readOrder(t)
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")
	listing := testkit.Must(list.Output())
	used := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], module)
		pattern := patternOf(order, importer)
		if pattern == "" {
			t.Errorf("%s is in no row", importer)
			continue
		}
		used[pattern] = true
		for _, path := range paths[1:] {
			imported, own := strings.CutPrefix(path, module)
			if own && order[patternOf(order, imported)] > order[pattern] {
				t.Errorf("%s imports %s, which is below it", importer, imported)
			}
		}
	}
	for pattern := range order {
		if !used[pattern] {
			t.Errorf("the page lists %s, which has no package", pattern)
		}
	}
}
