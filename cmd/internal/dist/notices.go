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
	const nameAndFolder = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	modules, err := t.goCommand("list", "-deps", "-f", nameAndFolder, mainPackage)
	if err != nil {
		return nil, err
	}
	root, err := t.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	lines := modules + "Go\t" + root + "Apache ECharts\treports/web/echarts\n"
	var notices bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(lines))) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), "\t")
		files := os.DirFS(dir)
		paths := licenceFiles(files)
		if paths == nil {
			return nil, fmt.Errorf("%s has no licence file", name)
		}
		for _, path := range paths {
			text, err := fs.ReadFile(files, path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&notices, "======== %s: %s ========\n\n%s\n\n", name, path, text)
		}
	}
	return notices.Bytes(), nil
}

// licenceFiles looks in a folder and in those just below it.
func licenceFiles(files fs.FS) (paths []string) {
	top, _ := fs.Glob(files, "*") // the patterns are valid
	below, _ := fs.Glob(files, "*/*")
	for _, path := range slices.Concat(top, below) {
		if info, err := fs.Stat(files, path); err == nil && !info.IsDir() && licenceFile.MatchString(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
