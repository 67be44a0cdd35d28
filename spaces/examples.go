package spaces

import (
	"embed"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

//go:embed examples/*.yaml
var examples embed.FS

// Examples returns the names of the built-in studies.
func Examples() (names []string) {
	files, _ := examples.ReadDir("examples") // embedded, so it cannot fail
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	return names
}

// ExampleText returns a built-in study as YAML.
func ExampleText(name string) (string, error) {
	names := Examples()
	i, err := input.Match("example", name, names)
	if err != nil {
		return "", input.Errorf("%w", err)
	}
	text, err := examples.ReadFile("examples/" + names[i] + ".yaml")
	return string(text), err
}

// Example reads a built-in study.
func Example(name string, o Options) (*Study, error) {
	text, err := ExampleText(name)
	if err != nil {
		return nil, err
	}
	return load(text, input.Fold(name)+".yaml", o.Dir, o)
}
