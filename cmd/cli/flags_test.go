package cli

import (
	"slices"
	"strings"
	"testing"
)

func TestAListIsCutAtTheCommasOutsideBrackets(t *testing.T) {
	for _, c := range []struct{ lists, want []string }{
		{lists: []string{"a, b", "c"}, want: []string{"a", "b", "c"}},
		{lists: []string{"[4, 4],{p: [1, 2], q: 3}"}, want: []string{"[4, 4]", "{p: [1, 2], q: 3}"}},
		{lists: []string{"[4, 4", "a],b"}, want: []string{"[4, 4", "a]", "b"}},
		{lists: []string{" , ", ""}},
	} {
		if got := splitList(c.lists); !slices.Equal(got, c.want) {
			t.Errorf("%q gives %q, want %q", c.lists, got, c.want)
		}
	}
}

func TestTheDefaultFolderStaysInTheWorkingOne(t *testing.T) {
	for name, want := range map[string]string{
		"cluster":               "cluster.results",
		"../my study/2":         "my-study-2.results",
		"..":                    "study.results",
		strings.Repeat("網", 80): strings.Repeat("網", 50) + ".results",
	} {
		if got := defaultFolder(name); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}
