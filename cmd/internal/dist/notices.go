package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^([\w-]*licen[sc]es?|copying|notice|patents)([._/-][^/]*)?$`)

// notices gathers the licences of all that is in a binary: Go, the modules, and the script of the web page.
func (t target) notices() ([]byte, error) {
	modules, err := t.goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	root, err := t.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	parts := slices.Compact(slices.Sorted(strings.Lines(modules + "Go\t" + root + "Apache ECharts\treports/web/echarts\n")))
	var notices bytes.Buffer
	for _, part := range parts {
		name, dir, _ := strings.Cut(strings.TrimSpace(part), "\t")
		files, before := os.DirFS(dir), notices.Len()
		top, _ := fs.Glob(files, "*") // the patterns are valid
		below, _ := fs.Glob(files, "*/*")
		for _, path := range slices.Concat(top, below) {
			if info, err := fs.Stat(files, path); err != nil || info.IsDir() || !licenceFile.MatchString(path) {
				continue
			}
			text, err := fs.ReadFile(files, path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&notices, "======== %s: %s ========\n\n%s\n\n", name, path, text)
		}
		if notices.Len() == before {
			return nil, fmt.Errorf("%s has no licence file", name)
		}
	}
	return notices.Bytes(), nil
}
