package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Sample returns the absolute path of a file or folder in ../shared/samples, beside the module. It skips the test if
// that is absent.
func Sample(t testing.TB, name string) string {
	t.Helper()
	root := Must(os.Getwd())
	for root != filepath.Dir(root) && !exists(filepath.Join(root, "go.mod")) {
		root = filepath.Dir(root)
	}
	path := filepath.Join(root, "..", "shared", "samples", name)
	if !exists(path) {
		t.Skipf("the sample %s is absent", name)
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
